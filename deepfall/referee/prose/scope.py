"""Which words of a sentence are asserted."""

from deepfall.language.lexicon import lemmas
from deepfall.referee.prose.clauses import is_adverb, is_past
from deepfall.referee.prose.patterns import word_class
from deepfall.referee.prose.tokens import Token
from deepfall.world.state import PLAYER

_FRAMING_PAIRS = {("as", "if"), ("as", "though"), ("years", "old"), ("used", "to")}
_HARD_STOPS = frozenset({";", "—", "–", "--", "-", ".", "!", "?", '"', "but"})


def mark_scope(tokens: list[Token]) -> None:
    """Marks what is denied, and what is only supposed, remembered, compared or attempted."""
    said = [token.word for token in tokens]
    framed = (
        said[0] in ("if", "unless", "perhaps", "maybe", "should", "suppose", "had", "were")
        or "?" in said[-3:]
    )
    framed = framed or (said[0] in ("once", "when", "until", "after") and "will" in said)
    unreal = negated = lasting = False
    triggers = word_class("scope")
    for at, token in enumerate(tokens):
        word, after = token.word, said[at + 1] if at + 1 < len(said) else ""
        if "END" in token.keys:
            lasting = lasting and word not in _HARD_STOPS - {"—", "–"}
            unreal = unreal and word not in _HARD_STOPS and _continues(tokens, at)
            negated = negated and word in ("or", "nor")
        if word == "that" and after in ("you", "he", "she") and "like" in said[max(0, at - 4) : at]:
            unreal = False  # "so like home that you ..."
        if word == "as" and at and "END" not in tokens[at - 1].keys and after in ("a", "an"):
            unreal = True  # "still as a corpse"
        token.unreal, token.negated = framed or lasting or unreal, negated
        before = said[at - 1] if at else ""
        if token.keys.isdisjoint(triggers):
            continue
        noun = not word_class("determiners").isdisjoint(said[max(0, at - 2) : at])
        supposes = (
            word in word_class("modals")
            and before not in word_class("determiners")
            and after not in ("not", "only")
        )
        reported = (
            word == "that"
            and before in ("says", "said", "claims", "insists", "explains")
            and "you" not in said[max(0, at - 2) : at]
        )
        if (
            reported
            or (before, word) in _FRAMING_PAIRS
            or token.keys & word_class("schemes" if noun else "frames")
        ):
            lasting = True
        elif (token.keys & word_class("tries") and after == "to" and before != "your") or supposes:
            unreal = True
        elif (word in word_class("negators") or (word == "from" and before in ("far", "way"))) and (
            word,
            after,
        ) not in (
            ("no", "more"),
            ("not", "only"),
        ):
            negated = True
        if word in word_class("long_ago") or (word == "last" and after in word_class("periods")):
            told = {earlier.clause for earlier in tokens[:at] if is_past(earlier)}
            for earlier in tokens[: at + 1]:
                if not earlier.unreal and (
                    is_past(earlier) or (earlier.clause in told and earlier.clause == token.clause)
                ):
                    earlier.unreal = earlier.recalled = True
            lasting = lasting or at < len(tokens) // 2


def _continues(tokens: list[Token], at: int) -> bool:
    """Whether the clause after this break is another verb of the same subject: "you could run, hide and wait"."""
    after = next((t for t in tokens[at + 1 : at + 4] if "END" not in t.keys and not is_adverb(t)), None)
    if after is not None and tokens[at].word == "and" and after.word in word_class("places"):
        return True
    return (
        after is not None
        and after.plain
        and not after.ref
        and len(lemmas(after.word)) == 1
        and (tokens[at].word in (",", "and", "or"))
    )


def mark_recollections(tokens: list[Token], *, anyone: bool) -> None:
    """In a story told in the present, what the player *did* is a memory."""
    for at, token in enumerate(tokens):
        if not (token.agent or anyone):
            continue
        perfect = any(earlier.word in ("have", "has", "are", "is") for earlier in tokens[max(0, at - 3) : at])
        finite = token.agent and "START" not in token.keys and not perfect
        if (is_past(token) and token.word != "did" and finite and (anyone or token.agent == PLAYER)) or (
            anyone and token.word in ("beat", "let", "once", "was", "were")
        ):
            for later in tokens[at:]:
                if later.word in (":", ";", "but", "now") and not anyone:
                    break
                later.unreal = True
