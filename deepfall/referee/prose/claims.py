"""What a sentence can claim."""

from dataclasses import dataclass
from typing import Literal

from deepfall.referee.prose.patterns import SURE

Kind = Literal[
    "take", "drop", "give", "consume", "craft", "harm", "heal", "move",  # changes that a tag could make
    "acquire", "hint", "result",
    "undone", "use", "unlock", "descend", "cleared", "beaten", "floor", "death", "acts", "speaks", "stranger",
    "attack", "meddle", "threat", "deal", "surrender", "speech", "statement", "walk_out", "refusal", "dice", "outcome",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Claim:
    kind: Kind
    about: str = ""  # the id of an item, person or room; or the prose's own words for a thing that has none
    other: str = ""  # a receiver, an amount, or the parts of a craft
    weight: int = SURE
    lean: float = 0  # for an outcome: positive for signs of success, negative for signs of failure
