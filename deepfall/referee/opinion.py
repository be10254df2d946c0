"""The utility model's reading of a passage, as schema-checked JSON."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from deepfall.referee.faults import FaultName
from deepfall.referee.tags import SPECS, Tag, tag
from deepfall.world.draft import Draft

_Lower = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Change(BaseModel):
    sentence: int
    kind: Annotated[Literal["take", "drop", "give", "consume", "craft", "move"], _Lower]
    item: str = ""
    to: str = ""
    parts: list[str] = []

    def as_tag(self) -> Tag | None:
        spec = SPECS[self.kind]
        given = {"item": self.item, "to": self.to, "from": ", ".join(self.parts)}
        return (
            tag(self.kind, **{a: given[a][:100] for a in spec.needs})
            if all(map(given.get, spec.needs))
            else None
        )


class Objection(BaseModel):
    sentence: int
    fault: Annotated[FaultName, _Lower]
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
