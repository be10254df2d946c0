"""One reply on its way to the screen: released a sentence at a time, held at a claim, cut at a fault."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from deepfall.referee.checks import read_check
from deepfall.referee.evidence import CHANGES, Evidence
from deepfall.referee.faults import Fault, Illegal, NeedsRoll
from deepfall.referee.guardian import Scene, check_agency, judge
from deepfall.referee.ledger import Entry, Ledger
from deepfall.referee.opinion import Opinion, Question, Reconciler
from deepfall.referee.parser import Piece, TagParser
from deepfall.referee.prose.claims import Claim
from deepfall.referee.prose.patterns import MAYBE, SURE
from deepfall.referee.prose.reader import Reader
from deepfall.referee.sentences import Sentence, SentenceSplitter
from deepfall.referee.tags import Tag
from deepfall.referee.validator.people import is_player
from deepfall.text import one_line
from deepfall.world.dice import Check
from deepfall.world.draft import Draft
from deepfall.world.names import words

MAX_TAGS = 60
# No later tag can excuse these, so there is no point in reading on.
_FINAL = frozenset({"refusal", "dice", "attack", "threat", "deal", "surrender", "speech"})
_INTRODUCTIONS = frozenset({"prop", "find", "npc", "arrive"})


@dataclass(frozen=True, slots=True)
class Ruling:
    draft: Draft
    told: str  # what was released, with its accepted and mended tags in place
    faults: tuple[Fault, ...] = ()
    check: Check | None = None
    mends: tuple[Tag, ...] = ()
    doubted: bool = False
    notes: tuple[str, ...] = ()  # dropped tags, and where the two readings disagreed

    @property
    def verdict(self) -> Literal["pass", "mend", "block"]:
        return "block" if self.faults else "mend" if self.mends else "pass"


@dataclass(slots=True)
class _Line:
    position: int
    sentence: Sentence
    claims: list[Claim]
    changes: list[Tag] = field(default_factory=list)  # from the second opinion
    objections: list[Fault] = field(default_factory=list)


class Passage:
    def __init__(
        self,
        draft: Draft,
        release: Callable[[Sentence], None],
        *,
        reconciler: Reconciler | None = None,
        always_ask: bool = False,
        fully_tagged: bool = False,
        already_shown: frozenset[str] = frozenset(),
    ) -> None:
        """`fully_tagged` is for a narrator that never forgets a tag: its prose is checked, but not mended."""
        self._release = release
        self._unread = CHANGES if fully_tagged else frozenset()
        self._reconciler = reconciler
        self._always_ask = always_ask and reconciler is not None
        self._already_shown = already_shown
        self._parser, self._splitter = TagParser(), SentenceSplitter()
        self._reader = Reader(draft)
        self._evidence = Evidence(self._reader.wishes)
        self._ledger = Ledger(draft, draft)
        self._lines: list[_Line] = []
        self._held: deque[_Line] = deque()
        self._tags = 0
        self._illegal: Tag | None = None
        self._faults: list[Fault] = []
        self._check: Check | None = None
        self._notes: list[str] = []
        self._doubted = False
        self.stopped = False

    def feed(self, chunk: str) -> None:
        if not self.stopped:
            self._take(self._parser.feed(chunk))

    def finish(self) -> Ruling:
        """The reply has ended: mend or block whatever is still held."""
        if not self.stopped:
            self._take(self._parser.close())
            self._take_sentences(self._splitter.close())
        if self._illegal and not self.stopped:
            self._cut(self._sentence_of(self._illegal))
        if not self.stopped:
            self._settle()
        return self._ruling()

    def abandon(self) -> Ruling:
        """The reply was cut off: keep what was shown, and its tags, and nothing else."""
        if not self.stopped:
            self._cut(self._held[0].position if self._held else len(self._lines))
        return self._ruling()

    def _take(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            self._take_sentences(self._splitter.feed(piece))

    def _take_sentences(self, groups: list[tuple[Sentence | None, list[Tag]]]) -> None:
        for sentence, tags in groups:
            if self.stopped:
                return
            if self._illegal and sentence:
                self._cut(self._sentence_of(self._illegal, following=sentence))
                return
            if sentence and sentence.text not in self._already_shown:
                self._read(sentence)
            for tag in tags:
                if not (self.stopped or self._illegal):
                    self._accept(tag)
            while (
                self._held
                and not (self.stopped or self._illegal or self._always_ask)
                and self._is_clear(self._held[0])
            ):
                self._release(self._held.popleft().sentence)

    def _read(self, sentence: Sentence) -> None:
        claims = self._reader.read(sentence, self._ledger.draft.world)
        line = _Line(
            len(self._lines), sentence, [claim for claim in claims if claim.kind not in self._unread]
        )
        self._lines.append(line)
        self._held.append(line)
        self._evidence.add_claims(line.claims, line.position)
        final = [claim for claim in line.claims if claim.kind in _FINAL and self._weight(claim, line) == SURE]
        if not all(map(self._holds, final)):
            self._settle(ask=False)

    def _accept(self, tag: Tag) -> None:
        self._tags += 1
        if tag.name == "check":
            self._settle(check=tag)
            return
        if self._tags > MAX_TAGS:
            return
        self._evidence.add_tag(tag, on_player=tag.name == "hp" and is_player(self._ledger.draft, tag["who"]))
        entry = Entry(tag, len(self._lines))
        try:
            before = self._ledger
            try:
                ledger = before.add(entry)
            except Illegal:  # it may rest on a change that the prose told and no tag made
                ledger = self._with_mends().add(entry)
            self._check_choice(tag, changed=ledger.draft is not before.draft)
            self._ledger = ledger
        except Illegal as illegal:
            self._faults.append(Fault(illegal.name, illegal.reason, str(tag)))
            self._illegal = tag  # the next sentence will show whether the tag came before its prose or after
        except NeedsRoll as demand:
            self._cut(self._sentence_of(tag))
            self._check = None if self._faults else demand.check

    def _check_choice(self, tag: Tag, *, changed: bool) -> None:
        wishes = self._reader.wishes
        if changed and not wishes.vague and not self._ledger.draft.rolls:
            if tag.name in ("move", "descend"):
                check_agency("walk_out", wishes)
            elif tag.name == "give" and not (wishes.items or wishes.said.intersection(words(tag["item"]))):
                check_agency("give", wishes)

    def _scene(self, ledger: Ledger | None = None) -> Scene:
        return Scene(
            (ledger or self._ledger).draft, self._reader.wishes, self._reader.remote, self._reader.product
        )

    def _weight(self, claim: Claim, line: _Line) -> int:
        return self._evidence.weight(claim, line.position, self._ledger.draft)

    def _holds(self, claim: Claim) -> bool:
        try:
            return judge(claim, self._scene()) is None
        except Illegal:
            return False

    def _open_claims(self, line: _Line) -> list[Claim]:
        return [claim for claim in line.claims if not self._holds(claim) and self._weight(claim, line)]

    def _is_clear(self, line: _Line) -> bool:
        return not self._open_claims(line)

    def _with_mends(self) -> Ledger:
        ledger = self._ledger
        for line in self._held:
            for claim in line.claims:
                if claim.kind in CHANGES and self._weight(claim, line):
                    try:
                        if tag := judge(claim, self._scene(ledger)):
                            ledger = ledger.mend(Entry(tag, line.position, mended=True))
                    except (Illegal, NeedsRoll):
                        continue
        return ledger

    def _sentence_of(self, tag: Tag, following: Sentence | None = None) -> int:
        """The first held sentence that this tag may belong to."""
        subject = set(words(tag.subject))
        for line in self._held:
            if not self._is_clear(line) or subject.intersection(words(line.sentence.text)):
                return line.position
        if following and (subject.intersection(words(following.text)) or self._tells(following, tag)):
            return len(self._lines)
        # With nothing to tie it to one, any of them may be telling it.
        return self._held[0].position if self._held else len(self._lines)

    def _tells(self, sentence: Sentence, tag: Tag) -> bool:
        return any(claim.kind == tag.name for claim in self._reader.read(sentence, self._ledger.draft.world))

    def _settle(self, *, ask: bool = True, check: Tag | None = None) -> None:
        """Mend what is held, and release it as far as its first fault."""
        if check:  # the attempt is still under way, so a hint that it came off is only a hint
            for line in self._held:
                line.claims = [
                    claim for claim in line.claims if claim.weight == SURE or claim.kind not in CHANGES
                ]
        doubts = [
            (line, claim)
            for line in self._held
            for claim in self._open_claims(line)
            if self._weight(claim, line) == MAYBE
        ]
        self._doubted = ask and bool(doubts)
        if ask and self._reconciler and self._held and (doubts or self._always_ask):
            self._adopt(self._reconciler(self._question(doubts)), doubts)
        first = self._first_fault()
        if first is not None:
            self._cut(first)
            return
        self._release_held()
        self._check = read_check(self._ledger.draft, check) if check else None

    def _question(self, doubts: list[tuple[_Line, Claim]]) -> Question:
        draft = self._ledger.draft
        return Question(
            draft,
            [line.sentence.text for line in self._lines],
            [entry.tag for entry in self._ledger.entries],
            [
                (line.position + 1, f"{claim.kind} {draft.world.name_of(claim.about)}".strip())
                for line, claim in doubts
            ],
        )

    def _adopt(self, opinion: Opinion | None, doubts: list[tuple[_Line, Claim]]) -> None:
        """The opinion replaces the doubts. It cannot overrule what is certain, or make a tag legal."""
        if opinion is None:
            self._notes.append("No second opinion came, so the defaults applied.")
            return
        for line, claim in doubts:
            line.claims.remove(claim)
        held = {line.position + 1: line for line in self._held}
        for change in opinion.changes:
            if tag := change.as_tag():
                held.get(change.sentence, self._held[0]).changes.append(tag)
        for objection in opinion.faults:
            reason = one_line(objection.reason, 300)
            if faulty := held.get(objection.sentence):
                faulty.objections.append(Fault(objection.fault, reason, faulty.sentence.text))
            else:
                self._notes.append(f"The second opinion faulted a sentence that was not held: {reason}")

    def _first_fault(self) -> int | None:
        """Mends each held sentence in turn, noting every fault. Returns where the first one is."""
        first = None
        for line in self._held:
            faults = list(line.objections)
            for tag in line.changes:
                try:
                    self._check_choice(tag, changed=True)
                    self._ledger = self._ledger.mend(Entry(tag, line.position, mended=True))
                except (Illegal, NeedsRoll) as refused:
                    self._notes.append(f"The second opinion read {tag}, which the rules refused: {refused}")
            demanded = False
            for claim in line.claims:
                weight = self._weight(claim, line)
                try:
                    if weight and (missing := judge(claim, self._scene())):
                        self._ledger = self._ledger.mend(Entry(missing, line.position, mended=True))
                except Illegal as illegal:
                    if weight == SURE:
                        faults.append(Fault(illegal.name, illegal.reason, line.sentence.text))
                except NeedsRoll as demand:
                    if weight == SURE and first is None:
                        self._check, demanded = demand.check, True
            if self._check is None or demanded:
                self._faults += [fault for fault in faults if fault not in self._faults]
            if first is None and (faults or demanded):
                first = line.position
        return first

    def _cut(self, position: int) -> None:
        """Discard everything from that sentence on, with the tags that go with it."""
        written = [entry for entry in self._ledger.entries if not entry.mended]
        while True:
            while self._held and self._held[-1].position >= position:
                self._held.pop()
            del self._lines[position:]
            self._ledger = self._ledger.replayed(written, forgiving=True)
            self._ledger = self._ledger.replayed([e for e in written if self._is_told(e)], forgiving=True)
            earlier = self._first_fault()
            if earlier is None:
                break
            position = earlier
        self._release_held()

    def _is_told(self, entry: Entry) -> bool:
        """Whether the tag belongs to a sentence that is being kept."""
        if entry.position < len(self._lines):
            return True
        world, subject = self._ledger.draft.world, set(words(entry.tag.subject))
        if entry.tag.name in _INTRODUCTIONS:
            return any(subject.intersection(words(line.sentence.text)) for line in self._lines)
        if entry.position == len(self._lines) > 0 and not self._faults and self._check is None:
            return True
        return any(
            claim.kind == entry.tag.name
            and (not subject or subject.intersection(words(world.name_of(claim.about))))
            for line in self._lines
            for claim in line.claims
        )

    def _release_held(self) -> None:
        self.stopped = True
        while self._held:
            self._release(self._held.popleft().sentence)

    def _ruling(self) -> Ruling:
        entries = self._ledger.entries
        tags: dict[int, str] = {}
        for entry in entries:
            place = min(entry.position, len(self._lines))
            tags[place] = f"{tags.get(place, '')}{entry.tag} "
        told = "".join(
            f"{line.sentence.gap}{tags.get(line.position, '')}{line.sentence.text}" for line in self._lines
        )
        return Ruling(
            draft=self._ledger.draft,
            told=f"{told} {tags.get(len(self._lines), '')}".strip(),
            faults=tuple(self._faults),
            check=None if self._faults else self._check,
            mends=tuple(entry.tag for entry in entries if entry.mended and entry.tag.name != "npc"),
            doubted=self._doubted,
            notes=(*self._notes, *(f"Dropped {text}" for text in self._parser.dropped)),
        )
