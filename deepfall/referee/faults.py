"""The seven faults, and the two ways in which a rule can stop a passage."""

from dataclasses import dataclass
from typing import Literal

from deepfall.world.dice import Check

FaultName = Literal["phantom_item", "agency", "refusal", "death", "absent_npc", "progress", "dice"]


@dataclass(frozen=True, slots=True)
class Fault:
    name: FaultName
    reason: str  # written for the narrator, who is asked to try again
    text: str = ""  # the sentence or tag at fault


class Illegal(Exception):
    def __init__(self, name: FaultName, reason: str) -> None:
        super().__init__(reason)
        self.name = name
        self.reason = reason


class NeedsRoll(Exception):
    """The tag claims something that only the dice can give."""

    def __init__(self, check: Check) -> None:
        super().__init__(check.purpose)
        self.check = check
