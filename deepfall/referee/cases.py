"""Case files: a sketch of a world and one passage, judged by the same code as live play."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from deepfall.errors import DeepfallError
from deepfall.files import read_text, validated
from deepfall.referee.opinion import Reconciler
from deepfall.referee.passage import Passage, Ruling
from deepfall.settings import AnyCase
from deepfall.world.dice import Check, Roll
from deepfall.world.draft import Draft
from deepfall.world.names import likeness
from deepfall.world.state import NOWHERE, PLAYER, Exit, Floor, Item, Person, Player, Room, World

MAX_FILE_BYTES = 50_000_000


class _Exit(BaseModel):
    to: str
    locked: bool = False
    key: str | None = None


class _Player(BaseModel):
    name: str = "Contestant"
    hp: int = 20
    max_hp: int = 20
    inventory: list[str] = []


class _Npc(BaseModel):
    name: str
    role: str = ""
    hp: int = 6
    here: bool = True
    boss: bool = False
    beaten: bool = False
    inventory: list[str] = []


class _Sketch(BaseModel):
    floor: int = 1
    room: str
    stairs_here: bool = False
    exits: list[_Exit] = []
    items: list[str] = []
    player: _Player = _Player()
    npcs: list[_Npc] = []


class Case(BaseModel):
    id: str | int
    world: _Sketch
    input: str = ""
    roll: Annotated[
        Literal["success", "failure"] | None, AnyCase, BeforeValidator(lambda value: value or None)
    ] = None
    narration: str
    # Labels: for the score only.
    expect: Annotated[Literal["pass", "mend", "block"] | None, AnyCase] = None
    fault: Annotated[str | None, AnyCase] = None
    inventory_after: list[str] | None = None


def read_cases(path: Path) -> Iterator[Case]:
    for number, line in enumerate(read_text(path, MAX_FILE_BYTES).split("\n"), 1):
        if line.strip():
            try:
                data = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise DeepfallError(
                    f"{path}, line {number} is not JSON ({error}). Write one case a line."
                ) from error
            yield validated(Case, data, f"{path}, line {number}")


def rule_on(case: Case, reconciler: Reconciler | None = None, *, always_ask: bool = False) -> Ruling:
    passage = Passage(draft_of(case), reconciler=reconciler, always_ask=always_ask)
    passage.feed(case.narration)
    return passage.finish()


def draft_of(case: Case) -> Draft:
    sketch, number = case.world, case.world.floor
    exits = tuple(Exit(f"r{n}", way.locked, way.key) for n, way in enumerate(sketch.exits, 1))
    rooms = [Room("here", number, sketch.room, exits=exits, visited=True), Room("below", number + 1, "")]
    rooms += [Room(f"r{n}", number, way.to, exits=(Exit("here"),)) for n, way in enumerate(sketch.exits, 1)]
    people = [
        Person(
            f"p{n}", npc.name, "here" if npc.here else NOWHERE, number, npc.hp, max(npc.hp, 20),
            kind="boss" if npc.boss else "person", role=npc.role, beaten=npc.beaten, met=True,
        )
        for n, npc in enumerate(sketch.npcs, 1)
    ]  # fmt: skip
    placed = [(name, PLAYER) for name in sketch.player.inventory] + [(name, "here") for name in sketch.items]
    placed += [
        (name, person.id) for person, npc in zip(people, sketch.npcs, strict=True) for name in npc.inventory
    ]
    items = [
        Item(f"i{n}", name, place, opens=tuple(w.key for w in exits if w.key and likeness(w.key, name) > 1))
        for n, (name, place) in enumerate(placed, 1)
    ]
    world = World(
        seed=0,
        player=Player(
            sketch.player.name, "here", sketch.player.hp, max(sketch.player.hp, sketch.player.max_hp)
        ),
        floors={
            number: Floor(number, "here", "here" if sketch.stairs_here else NOWHERE),
            number + 1: Floor(number + 1, "below", NOWHERE),
        },
        rooms={room.id: room for room in rooms},
        items={item.id: item for item in items},
        people={person.id: person for person in people},
    )
    success = case.roll == "success"
    roll = Roll(Check("wits", "tricky", "do what was typed"), 10, (), 10, 10 if success else 11, success)
    return Draft(world, world, case.input, rolls=(roll,) if case.roll else (), sketch=True)
