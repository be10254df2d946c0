"""Every written line gets past the guardian in the place where it plays."""

from dataclasses import replace

import pytest

from deepfall.floors.contestants import make_contestant
from deepfall.floors.generate import new_world
from deepfall.floors.tables import load_themes
from deepfall.narrators.offline.stage import fill, tables
from deepfall.world.draft import Draft
from deepfall.world.events import HpChanged, PlayerMoved, TurnBegan, Yielded, fold
from tests.support.worlds import hear

THEMES = load_themes()
TYPED = {
    "hurt": "hit {}",
    "death": "hit {}",
    "attack": "wait",
    "idle": "wait",
    "habit": "lick it",
    "greet": "go on",
}


def faults(line, world, typed):
    ruling, _ = hear(fill(line, {"thing": "the spoon"}), start=Draft(world, world, typed), tagging="all")
    return [(fault.name, fault.text) for fault in ruling.faults]


def floors_with(**only):
    """A world whose first floor has the given entry."""
    world = new_world(1, replace(THEMES, **only), make_contestant(1))
    return TurnBegan(1).apply(world)


@pytest.mark.parametrize("setting", THEMES.settings, ids=lambda setting: setting.name)
def test_a_settings_lines(setting):
    world = floors_with(settings=(setting,))
    scenery = [text for room in setting.rooms for text in (room.description, *room.scenery.values())]
    things = [item.description for holder in (*setting.rooms, *setting.people) for item in holder.items]
    anywhere = [setting.arrival, setting.lock.shut, *setting.ambience, *setting.mishaps, *scenery, *things]
    found = [fault for line in anywhere for fault in faults(line, world, "look")]
    for person in world.people.values():
        meeting = PlayerMoved(person.room).apply(world)
        for occasion, lines in (*person.lines.items(), ("idle", [person.description])):
            outcome = {"death": [HpChanged(person.id, 0, 0)], "yield": [Yielded(person.id)]}.get(occasion, [])
            start = Draft(
                meeting, fold(meeting, outcome), TYPED.get(occasion, "talk to {}").format(person.name)
            )
            for line in lines:
                ruling, _ = hear(fill(line, {"thing": "the spoon"}), start=start, tagging="all")
                found += [(fault.name, fault.text) for fault in ruling.faults]
    won = fold(world, [PlayerMoved(world.floor.stairs), Yielded(world.boss.id)])
    found += faults(setting.stairs, won, "argue") + faults(setting.cliffhanger, won, "go down")
    assert found == []


def test_conditions_aesthetics_and_openings():
    world = floors_with()
    lines = [
        line
        for entry in (*THEMES.conditions, *THEMES.aesthetics)
        for line in (entry.arrival, *entry.ambience)
    ]
    lines += [line for entry in THEMES.aesthetics for line in entry.asides]
    found = [fault for line in lines for fault in faults(line, world, "look")]
    for occasion, changes in (
        ("abductions", {"turn": 0}),
        ("welcomes", {"turn": 0}),
        ("victories", {"status": "won"}),
    ):
        typed = "go down" * (occasion == "victories")
        found += [
            fault for line in tables()[occasion] for fault in faults(line, replace(world, **changes), typed)
        ]
    assert found == []
