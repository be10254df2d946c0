"""The utility model's reading of a passage, as schema-checked JSON."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel

from deepfall.referee.faults import Fault, FaultName
from deepfall.referee.hearing import Hearing
from deepfall.referee.tags import SPECS, Tag, tag
from deepfall.settings import AnyCase
from deepfall.text import one_line
from deepfall.world.draft import Draft

MAX_ENTRIES = 10


class Change(BaseModel):
    sentence: int
    kind: Annotated[Literal["take", "drop", "give", "consume", "craft", "move"], AnyCase]
    item: str = ""
    to: str = ""
    parts: list[str] = []

    def as_tag(self) -> Tag | None:
        spec = SPECS[self.kind]
        given = {"item": self.item, "to": self.to, "from": ", ".join(self.parts)}
        return (
            tag(self.kind, **{a: one_line(given[a], 100) for a in spec.needs})
            if all(map(given.get, spec.needs))
            else None
        )


class Objection(BaseModel):
    sentence: int
    fault: Annotated[FaultName, AnyCase]
    reason: str = ""


class Opinion(BaseModel):
    changes: list[Change]
    faults: list[Objection]


@dataclass(frozen=True, slots=True)
class Question:
    draft: Draft  # with the passage's tags applied
    sentences: list[str]  # numbered from 1 in the answer
    tags: list[Tag]
    doubts: list[tuple[int, str]]


# Returns None when the answer is late or malformed, and then the defaults apply.
Reconciler = Callable[[Question], Opinion | None]


def consult(hearing: Hearing, reconciler: Reconciler) -> None:
    """The opinion takes the place of the doubts. It cannot overrule what is certain, or make a tag legal."""
    doubts, world = hearing.doubts(), hearing.draft.world
    opinion = reconciler(
        Question(
            hearing.draft,
            [line.sentence.text for line in hearing.lines],
            [entry.tag for entry in hearing.ledger.entries],
            [
                (line.position + 1, f"{claim.kind} {world.name_of(claim.about)}".strip())
                for line, claim in doubts
            ],
        )
    )
    if opinion is None:
        hearing.notes.append("No second opinion came, so the defaults applied.")
        return
    for line, claim in doubts:
        line.claims.remove(claim)
    held = {line.position + 1: line for line in hearing.held}
    for change in opinion.changes[:MAX_ENTRIES]:
        if change.sentence in held and (proposed := change.as_tag()):
            held[change.sentence].changes.append(proposed)
    for objection in opinion.faults[:MAX_ENTRIES]:
        reason = one_line(objection.reason, 300)
        if faulty := held.get(objection.sentence):
            faulty.objections.append(Fault(objection.fault, reason, faulty.sentence.text))
        else:
            hearing.notes.append(f"The second opinion faulted a sentence that was not held: {reason}")
