"""A shallow parse: where clauses end, which words are asserted, and who does what.

It needs no tagger, since narration is in the second person and the cast is known.
"""

import itertools

from deepfall.referee.prose.agents import made_active, mark_agents
from deepfall.referee.prose.clauses import is_adverb, is_past, mark_clauses
from deepfall.referee.prose.patterns import word_class
from deepfall.referee.prose.scope import mark_recollections, mark_scope
from deepfall.referee.prose.tokens import Token
from deepfall.world.state import PLAYER, World

_PRONOUNS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}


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
        mark_scope(tokens)
        mark_agents(tokens)
        if self._reminiscing or self._present > 1:
            mark_recollections(tokens, anyone=self._reminiscing)
        for token in tokens:
            if token.agent or token.word in ("is", "are", "has", "was", "were", "can", "does"):
                self._present += -1 if is_past(token) else int(not token.word.endswith("ing"))
        return made_active(tokens)

    def _mark_people(self, tokens: list[Token], world: World) -> None:
        quoted = any("QUOTE" in token.keys for token in tokens)
        outsider = False  # the latest name in this sentence is nobody in the cast
        for token, after in itertools.pairwise(tokens):
            if token.word in ("you", "your", "yourself"):
                token.ref, token.owner = PLAYER, token.word == "your"
            elif token.word in _PRONOUNS:
                token.ref = (
                    "" if outsider else self._antecedent(_PRONOUNS[token.word], world, speaking=quoted)
                )
                token.owner = token.word == "his" or (
                    token.word == "her" and after.plain and after.word != "dead" and not is_adverb(after)
                )
                token.keys.add("PRONOUN")
            elif "PERSON" in token.keys:
                outsider = False
                if token.ref != PLAYER:
                    self.note(token.ref)
                else:  # the player's name is nearly always a form of address
                    token.keys.discard("PERSON")
                if token.owner:
                    token.keys.discard("PERSON")
            else:
                if token.word in word_class("extras") and not (token.ref or token.owner):
                    self.note("")  # a later "he" may well be this one
                named = token.plain and token.text.istitle() and not token.ref and token is not tokens[0]
                outsider = outsider or (named and not any("THEM" in earlier.keys for earlier in tokens))
                continue
            if token.ref:
                token.keys.add("@'s" if token.owner else "@")
                if token.ref != PLAYER:
                    token.keys.add("THEIR" if token.owner else "THEM")

    def _antecedent(self, pronoun: str, world: World, *, speaking: bool) -> str:
        """The latest who fits. Of those who might be speaking, someone who is here comes first."""
        people = world.people
        fitting = [
            who for who in reversed(self._recent) if who not in people or people[who].pronoun in ("", pronoun)
        ]
        here = {person.id for person in world.company} if speaking else set()
        return next((who for who in fitting if who in here), fitting[0] if fitting else "")
