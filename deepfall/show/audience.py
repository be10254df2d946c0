"""Viewers rise with novelty and nerve, and drift off at repetition."""

from collections.abc import Sequence

from deepfall.world.dice import draw
from deepfall.world.draft import Draft
from deepfall.world.events import ItemMade, ViewersChanged

OPENING_VIEWERS = 300
# In thousandths of the audience that this floor can expect.
_EXCITEMENT = {"killed": 60, "yielded": 90, "swayed": 25, "wounded": 15, "mishap": 25, "struck": 10,
               "unlocked": 20, "descended": 150, "died": 200, "won": 400}  # fmt: skip


def react(draft: Draft, recent_inputs: Sequence[str]) -> Draft:
    world = draft.world
    expected = 1000 * 5**world.floor.number // 2**world.floor.number
    thrill = sum(_EXCITEMENT.get(fact.kind, 0) for fact in draft.facts)
    thrill += 40 * len(draft.did(ItemMade)) + 50 * sum(roll.die in (1, 20) for roll in draft.rolls)
    if not thrill and draft.typed.casefold() in map(str.casefold, recent_inputs):
        change = -(world.viewers // 40)
    else:
        change = expected * (thrill + 2 + draw(8, world.seed, world.turn, "viewers")) // 1000
    return draft.do(ViewersChanged(change, world.viewers + change)) if change else draft
