"""When to suggest guided mode."""

from collections.abc import Sequence

from deepfall.store.records import Turn

WINDOW = 5
TROUBLED = 3
OFFER = (
    "This model keeps getting the rules wrong. In guided mode the offline narrator works out what happens and "
    "the model only tells it. Type /guided to switch it on."
)


def repairs_pile_up(recent: Sequence[Turn]) -> bool:
    troubled = (
        any(verdict.narrator != "offline" and verdict.verdict != "pass" for verdict in turn.verdicts)
        for turn in recent[-WINDOW:]
    )
    return sum(troubled) >= TROUBLED
