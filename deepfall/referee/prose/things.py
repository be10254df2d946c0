"""Reads a sentence for what happens to things."""

from collections.abc import Iterator

from deepfall.referee.prose.claims import Claim, Kind
from deepfall.referee.prose.patterns import MAYBE, Hit, word_class
from deepfall.referee.prose.tokens import Token
from deepfall.referee.prose.wishes import Wishes

_CHANGES: tuple[Kind, ...] = ("take", "drop", "give", "consume")
Cues = dict[str, list[Hit]]


def changes(tokens: list[Token], cues: Cues, wishes: Wishes, topic: str) -> Iterator[Claim]:
    """`topic` is the thing last named, for "you hand it over"."""
    named = {token.ref for token in tokens if "ITEM" in token.keys}
    receiver = next((t.ref for t in tokens if t.keys & {"THEM", "@'s"} and t.word != "your"), wishes.person)
    for kind in _CHANGES:
        other = receiver if kind == "give" else ""
        for hit in cues.get(kind, ()):
            for item in _objects(tokens, hit) or filter(None, [topic]):
                # Picking a thing up to look at it is not taking it.
                if hit.weight > MAYBE or not wishes.passive:
                    yield Claim(kind, item, other, hit.weight)
        hits = cues.get(f"{kind}_asked", ())
        for item, wanted in wishes.items.items():
            fitting = [hit for hit in hits if item in (_objects(tokens, hit) or [item])]
            if wanted == kind and fitting and (item in named or not named or item == topic):
                yield Claim(kind, item, other, max(hit.weight for hit in fitting))
    if len(wishes.parts) > 1 and "craft_asked" in cues:
        yield Claim("craft", other=",".join(wishes.parts))
    if "undone" in cues:
        yield Claim("undone")


def uses(tokens: list[Token], cues: Cues) -> Iterator[Claim]:
    """Things that the player has in hand, by the prose's account."""
    for hit in cues.get("wield", ()):
        if thing := hit.marked("NOTABLE"):
            yield Claim("use", thing.ref if "ITEM" in thing.keys else _phrase_ending(tokens, thing))
    for hit in cues.get("own_gear", ()):
        thing = next(token for token in hit.tokens if token.keys & word_class("gear") and not token.agent)
        yield Claim("use", thing.ref if "ITEM" in thing.keys else thing.word, weight=hit.weight)
    starts = [hit.at for hit in cues.get("produce", ())] + [hit.end for hit in cues.get("produce_after", ())]
    for start in starts:
        phrase = _phrase_after(tokens, start)
        if known := next((token for token in phrase if "ITEM" in token.keys), None):
            yield Claim("use", known.ref, "kit")
        elif phrase and not any(token.keys & (word_class("trifles") | word_class("kit")) for token in phrase):
            yield Claim("use", " ".join(token.text for token in phrase), "kit")


def _objects(tokens: list[Token], hit: Hit) -> list[str]:
    """The hit's item, and any listed with it: "the brick and the goggles"."""
    first = hit.marked("ITEM")
    if first is None:
        return []
    found = [first.ref]
    at = next(at for at, token in enumerate(tokens) if token is first)
    for token, after in zip(tokens[at + 1 :], tokens[at + 2 :], strict=False):
        if "ITEM" in token.keys and not token.agent and not after.plain:
            found.append(token.ref)
        elif token.word not in (",", "and", "the", "a", "an"):
            break
    return found


def _phrase_ending(tokens: list[Token], last: Token) -> str:
    at = next(at for at, token in enumerate(tokens) if token is last)
    before = tokens[at - 1]
    return f"{before.word} {last.word}" if before.plain and not before.agent else last.word


def _phrase_after(tokens: list[Token], at: int) -> list[Token]:
    """The noun phrase that follows a verb, if it starts with an article."""
    rest = [token for token in tokens[at + 1 : at + 10] if token.word not in ("out", "forth")]
    if not rest or rest[0].word not in word_class("determiners"):
        return []
    phrase: list[Token] = []
    for token in rest[1:]:
        if not token.plain and token.word != "of" and not (token.word == "," and len(phrase) == 1):
            break
        phrase += [token] if token.plain else []
    return phrase
