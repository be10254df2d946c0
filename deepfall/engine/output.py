"""What a front end is told while a turn runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from deepfall.store.records import Part


@dataclass(frozen=True, slots=True)
class Notice:
    level: Literal["info", "warning", "error"]
    text: str


Output = Part | Notice
Listener = Callable[[Output], None]


def ignore(output: Output) -> None:
    pass
