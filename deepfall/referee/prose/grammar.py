"""A shallow parse: where clauses end, which words are asserted, and who does what.

It needs no tagger, since narration is in the second person and the cast is known.
"""

import itertools

from deepfall.language.lexicon import IRREGULAR, base_verb, lemmas
from deepfall.referee.prose.patterns import word_class
from deepfall.referee.prose.tokens import Token
from deepfall.world.state import PLAYER, World

THING = "thing"  # the subject of a clause that is about nobody
_PRONOUNS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
_FRAMING_PAIRS = {("as", "if"), ("as", "though"), ("years", "old"), ("used", "to")}
_HARD_STOPS = frozenset({";", "—", "–", "--", "-", ".", "!", "?", '"', "but"})


class Grammar:
    """Parses the sentences of one passage in order, so that pronouns can look back."""

    def __init__(self, *, reminiscing: bool = False) -> None:
        self._reminiscing = reminiscing
        self._recent: list[str] = []  # people named, latest last
        self._present = 0  # present-tense verbs seen, less past-tense ones

    @property
    def in_present_tense(self) -> bool:
        return self._present >= 0

    def note(self, who: str) -> None:
        self._recent = [*self._recent[-8:], who]

    def parse(self, tokens: list[Token], world: World) -> list[Token]:
        tokens = mark_clauses(tokens)
        self._mark_people(tokens, world)
        _mark_scope(tokens)
        _mark_agents(tokens)
        if self._reminiscing or self._present > 1:
            _mark_recollections(tokens, anyone=self._reminiscing)
        for token in tokens:
            if token.agent or token.word in ("is", "are", "has", "was", "were", "can", "does"):
                self._present += -1 if is_past(token) else int(not token.word.endswith("ing"))
        return tokens

    def _mark_people(self, tokens: list[Token], world: World) -> None:
        for token, after in itertools.pairwise(tokens):
            if token.word in ("you", "your", "yourself"):
                token.ref, token.owner = PLAYER, token.word == "your"
            elif token.word in _PRONOUNS:
                token.ref = self._antecedent(_PRONOUNS[token.word], world)
                token.owner = token.word == "his" or (
                    token.word == "her" and after.plain and after.word != "dead"
                )
                token.keys.add("PRONOUN")
            elif "PERSON" in token.keys:
                if token.ref != PLAYER:
                    self.note(token.ref)
                else:  # the player's name is nearly always a form of address
                    token.keys.discard("PERSON")
                if token.owner:
                    token.keys.discard("PERSON")
            else:
                if token.word in word_class("extras") and not (token.ref or token.owner):
                    self.note("")  # a later "he" may well be this one
                continue
            if token.ref:
                token.keys.add("@'s" if token.owner else "@")
                if token.ref != PLAYER:
                    token.keys.add("THEIR" if token.owner else "THEM")

    def _antecedent(self, pronoun: str, world: World) -> str:
        for who in reversed(self._recent):
            if who not in world.people or world.people[who].pronoun in ("", pronoun):
                return who
        return ""


def is_past(token: Token) -> bool:
    word = token.word
    present = word.endswith(("s", "ing")) or word in ("are", "am")
    return (
        word == "was"
        or (word.endswith("ed") and word not in word_class("not_past"))
        or (word in IRREGULAR and not present)
    )


def mark_clauses(tokens: list[Token]) -> list[Token]:
    tokens = [*tokens, Token(".")]
    clause = 0
    for at, token in enumerate(tokens):
        ends = not token.word[0].isalnum() or token.word in word_class("conjunctions")
        if ends:
            token.keys.add("END")
            clause += 1
        token.clause = clause
        if ends or not token.plain:
            token.keys.add("BREAK")
        if not ends and (at == 0 or "END" in tokens[at - 1].keys or "OPENER" in tokens[at - 1].keys):
            token.keys.add("OPENER" if _is_adverb(token) or token.word == "the" else "START")
    return tokens


def _is_adverb(token: Token) -> bool:
    return token.word in word_class("adverbs") or (
        token.word.endswith("ly") and not token.ref and not base_verb(token.word)
    )


def _mark_scope(tokens: list[Token]) -> None:
    """Marks what is denied, and what is only supposed, remembered, compared or attempted."""
    said = [token.word for token in tokens]
    framed = said[0] in ("if", "unless", "perhaps", "maybe", "should", "suppose") or said[-2:-1] == ["?"]
    unreal = negated = lasting = False
    triggers = word_class("scope")
    for at, token in enumerate(tokens):
        word, after = token.word, said[at + 1] if at + 1 < len(said) else ""
        if "END" in token.keys:
            lasting = lasting and word not in _HARD_STOPS - {"—", "–"}
            unreal = unreal and word not in _HARD_STOPS and _continues(tokens, at)
            negated = negated and word in ("or", "nor")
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
        if (before, word) in _FRAMING_PAIRS or token.keys & word_class("schemes" if noun else "frames"):
            lasting = True
        elif (token.keys & word_class("tries") and after == "to") or supposes:
            unreal = True
        elif word in word_class("negators") and (word, after) not in (("no", "more"), ("not", "only")):
            negated = True
        if word in word_class("long_ago") or (word == "last" and after in word_class("periods")):
            for earlier in tokens[: at + 1]:
                earlier.unreal = earlier.unreal or is_past(earlier) or earlier.clause == token.clause
            lasting = lasting or at < len(tokens) // 2


def _continues(tokens: list[Token], at: int) -> bool:
    """Whether the clause after this break is another verb of the same subject: "you could run, hide and wait"."""
    after = next((t for t in tokens[at + 1 : at + 4] if "END" not in t.keys and not _is_adverb(t)), None)
    return (
        after is not None
        and after.plain
        and not after.ref
        and len(lemmas(after.word)) == 1
        and (tokens[at].word in (",", "and", "or"))
    )


def _mark_recollections(tokens: list[Token], *, anyone: bool) -> None:
    """In a story told in the present, what the player *did* is a memory."""
    for at, token in enumerate(tokens):
        perfect = any(earlier.word in ("have", "has", "are", "is") for earlier in tokens[max(0, at - 3) : at])
        finite = token.agent and "START" not in token.keys and not perfect
        if (is_past(token) and finite and (anyone or token.agent == PLAYER)) or (
            anyone and token.word in ("beat", "let", "once", "was", "were")
        ):
            for later in tokens[at:]:
                later.unreal = True
            return


def _mark_agents(tokens: list[Token]) -> None:
    subject = ""  # of the latest clause that had one
    person = ""  # the latest subject who was somebody
    you = False
    dangling: list[Token] = []  # "Bending down, you ...": verbs that wait for their subject
    for at, token in enumerate(tokens):
        you = you and token.word != ":"  # what follows a colon is a list or a plan
        doer = (
            token.word not in ("him", "her", "yourself")
            and "@" in token.keys
            and (
                token.word == "you"
                or "START" in token.keys
                or "PRONOUN" in token.keys
                or _follows_aside(tokens, at)
            )
        )
        verb = _verb_after(tokens, at) if doer else None
        if verb and not (token.word == "you" and _agrees_with_it(verb.word)):
            subject = token.ref
            you, person = you or subject == PLAYER, person if subject == PLAYER else subject
            for waiting in (*dangling, verb):
                _attach(waiting, subject)
            dangling = []
        elif "START" in token.keys and not token.agent and not doer:
            word = token.word
            if word in ("a", "an") and tokens[at - 1].word in ("as", ","):
                continue  # an aside about what has just been named
            if not token.plain or (at and tokens[at - 1].word == "the"):
                has_own = word in word_class("determiners") or word in ("it", "they") or token.plain
                subject, dangling = (THING, []) if has_own else (subject, dangling)
            elif not subject:
                dangling += [token] if word.endswith("ing") else []
            elif word.endswith("ing") or is_past(token):
                _attach(token, subject)
            elif _agrees_with_it(word):
                _attach(token, person if subject == person else THING)
            elif you and not token.text[0].isupper():
                _attach(token, PLAYER)


def _agrees_with_it(verb: str) -> bool:
    return verb.endswith("s") and not verb.endswith(("ss", "us"))


def _follows_aside(tokens: list[Token], at: int) -> bool:
    """ "Across the room Len sighs": a subject after an opening phrase with no comma."""
    clause = [token for token in tokens[:at] if token.clause == tokens[at].clause and "END" not in token.keys]
    return (
        bool(clause)
        and clause[0].word in word_class("places")
        and clause[-1].word not in word_class("places")
    )


def _verb_after(tokens: list[Token], at: int) -> Token | None:
    place, passive = at + 1, False
    if tokens[place].word == "," and tokens[at].word != "you":  # "Len, who has been listening, sighs"
        closing = next((i for i in range(place + 1, len(tokens) - 1) if tokens[i].word == ","), None)
        place = place if closing is None else closing + 1
    first = None
    while place < len(tokens) - 1:
        token, after = tokens[place], tokens[place + 1]
        if token.word in word_class("modals") or token.word == "can":
            return None
        if token.keys & word_class("leads_to_verb") and after.word in ("to", "yourself"):
            place += 1
        elif token.keys & {"be", "have"} and not _is_adverb(token):
            first, passive = first or token, "be" in token.keys
        elif not _is_adverb(token) and token.word not in ("do", "does", "did", "not", "never"):
            helped = (
                token.word.endswith("ing")
                if passive
                else is_past(token) or token.word in ("put", "let", "hit")
            )
            return token if token.plain and (first is None or helped) else first
        place += 1
    return first


def _attach(verb: Token, agent: str) -> None:
    if agent != THING:
        verb.agent = agent
        mark = "!" if agent == PLAYER else "~"
        verb.keys.update([mark + lemma for lemma in (*lemmas(verb.word), "VERB")])
