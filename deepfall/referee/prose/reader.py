"""Reads the sentences of one passage, in order, into claims."""

import itertools
from collections.abc import Iterator

from deepfall.language.mentions import person_meant
from deepfall.referee.prose import cast, things
from deepfall.referee.prose.claims import Claim, Kind
from deepfall.referee.prose.grammar import Grammar
from deepfall.referee.prose.patterns import MAYBE, find_cues
from deepfall.referee.prose.things import Cues
from deepfall.referee.prose.tokens import Names, Token, split_words, tokenise
from deepfall.referee.prose.wishes import read_wishes
from deepfall.referee.sentences import Sentence
from deepfall.world.draft import Draft
from deepfall.world.state import PLAYER, World

_CARDINALS = (
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
             "eleventh", "twelfth")  # fmt: skip
_PLAIN: dict[str, Kind] = {"descend": "descend", "cleared": "cleared", "dice_talk": "dice"}
_WEIGHED: tuple[Kind, ...] = ("refusal", "success", "failure")


class Reader:
    def __init__(self, draft: Draft) -> None:
        self.wishes = read_wishes(draft.typed, draft.start)
        self._start = draft.start
        self._grammar = Grammar()
        self._names: tuple[tuple[object, ...], Names] | None = None
        self._topic = ""
        self._latest = ""
        self._remote_before = False
        # Whether anything so far has put a voice at a distance: a radio, a tannoy, the next room.
        self.remote = "remote" in find_cues(split_words(draft.typed))
        if addressed := person_meant(draft.typed, draft.world.here):
            self._grammar.note(addressed.id)
            self._latest = addressed.id

    def read(self, sentence: Sentence, world: World) -> list[Claim]:
        tokens = self._grammar.parse(self._names_in(world).link(tokenise(sentence)), world)
        cues = find_cues(tokens)
        claims = [
            *things.changes(tokens, cues, self.wishes, self._topic),
            *things.uses(tokens, cues),
            *self._travel(tokens, cues, world),
            *cast.fates(tokens, cues, self._latest),
            *cast.deeds(tokens, cues),
            *_health(cues),
            *(Claim(kind) for cue, kind in _PLAIN.items() if cue in cues),
            *(Claim(kind, weight=hit.weight) for kind in _WEIGHED for hit in cues.get(kind, ())),
        ]
        remote = "remote" in cues
        for claim in cast.presences(tokens, cues, world, present_tense=self._grammar.in_present_tense):
            if (claim.other == "near" and not remote) or not (remote or self._remote_before):
                claims.append(claim)
        self._remote_before, self.remote = remote, self.remote or remote
        for token in tokens:
            self._topic = token.ref if "ITEM" in token.keys else self._topic
            self._latest = token.ref if "THEM" in token.keys else self._latest
        return list(dict.fromkeys(claims))

    def _names_in(self, world: World) -> Names:
        version = (world.player.room, len(world.items), len(world.people))
        if self._names is None or self._names[0] != version:
            self._names = version, Names(world, self._start)
        return self._names[1]

    def _travel(self, tokens: list[Token], cues: Cues, world: World) -> Iterator[Claim]:
        for hit in cues.get("enter", ()):
            if room := hit.marked("ROOM"):
                yield Claim("move", room.ref)
        if asked := self.wishes.room:
            way = self._start.exit_to(asked)
            for hit in cues.get("enter_asked", ()):
                # Walking up to a locked door is not going through it.
                if hit.weight > MAYBE or not (way and way.locked):
                    yield Claim("move", asked, weight=hit.weight)
            if "unlock" in cues:
                yield Claim("unlock", asked)
        if "this_floor" in cues:
            for token, after in itertools.pairwise(tokens):
                if token.asserted and (number := _floor_number(token, after)):
                    yield Claim("floor", str(number))


def _floor_number(token: Token, after: Token) -> int | None:
    if token.word in ("floor", "level") and after.word in _CARDINALS:
        return _CARDINALS.index(after.word) + 1
    if token.word in ("floor", "level") and "NUMBER" in after.keys:
        return int(after.word[:6])
    return _ORDINALS.index(token.word) + 1 if token.word in _ORDINALS and after.word == "floor" else None


def _health(cues: Cues) -> Iterator[Claim]:
    kinds: tuple[Kind, ...] = ("harm", "heal")
    for kind in kinds:
        for hit in cues.get(kind, ()):
            amount = hit.marked("NUMBER")
            yield Claim(kind, PLAYER, amount.word if amount else "1", hit.weight)
