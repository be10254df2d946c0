"""Rules for doors and stairs."""

from deepfall.referee.faults import Illegal
from deepfall.referee.tags import Tag
from deepfall.text import listed
from deepfall.world import rules
from deepfall.world.draft import Draft
from deepfall.world.events import Descended, Unlocked
from deepfall.world.names import find
from deepfall.world.state import Exit


def move(draft: Draft, tag: Tag) -> Draft:
    way = _way(draft, tag["to"])
    return rules.enter(draft, way) if way else draft


def unlock(draft: Draft, tag: Tag) -> Draft:
    way = _way(draft, tag["to"])
    return draft.do(Unlocked(draft.world.player.room, way.to)) if way and way.locked else draft


def descend(draft: Draft, tag: Tag) -> Draft:
    world = draft.world
    if draft.did(Descended):
        return draft
    if world.boss and not world.cleared:
        raise Illegal("progress", f"The stairs stay shut until {world.boss.name} has been beaten.")
    if not world.stairs_here:
        raise Illegal("progress", "The stairs are not in this room.")
    return rules.descend(draft)


def _way(draft: Draft, name: str) -> Exit | None:
    """The exit to that room if the player can use it, or None if they are there already."""
    world = draft.world
    nearby = [world.rooms[way.to] for way in world.room.exits]
    room = find(name, [*nearby, world.room])
    if room is None:
        exits = listed(room.name for room in nearby) or "nowhere"
        raise Illegal("progress", f"No exit leads from here to {name}. The exits lead to {exits}.")
    way = world.exit_to(room.id)
    if way and way.locked and not world.key_for(way) and not draft.won_roll(way.to):
        raise Illegal("progress", f"The way to {room.name} is locked, and the player has no key to it.")
    return way
