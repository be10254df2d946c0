"""The world. It is immutable: an event makes a new one that shares whatever did not change."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from deepfall.world.words import heads, words

Stat = Literal["brawn", "agility", "wits", "charm", "nerve"]
Status = Literal["playing", "won", "dead"]
Mode = Literal["story", "standard", "brutal"]
Kind = Literal["person", "monster", "boss"]
Trait = Literal[
    "sharp", "heavy", "long", "sticky", "binding", "flammable", "toxic", "edible", "drinkable", "healing",
    "loud", "official", "container", "soft", "wearable", "bright", "electric", "wet", "fragile", "valuable",
    "slippery", "hot", "cold", "paper", "sentimental", "smelly",
]  # fmt: skip

STATS: tuple[Stat, ...] = get_args(Stat)
MODES: tuple[Mode, ...] = get_args(Mode)
TRAITS: tuple[Trait, ...] = get_args(Trait)
LAST_FLOOR = 12

PLAYER = "player"
NOWHERE = "nowhere"  # the place of used-up things, and of people who are off the map

_FABRIC = ("floor", "ground", "wall", "ceiling", "air", "light", "camera", "audience")  # every room has these

Lines = dict[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    name: str
    place: str  # a room, a person, PLAYER or NOWHERE; one field, so it is only ever in one place
    description: str = ""
    traits: tuple[str, ...] = ()
    power: int = 0
    opens: tuple[str, ...] = ()  # the names of the keys that it counts as


@dataclass(frozen=True, slots=True)
class Exit:
    to: str
    locked: bool = False
    key: str | None = None


@dataclass(frozen=True, slots=True)
class Room:
    id: str
    floor: int
    name: str
    description: str = ""
    exits: tuple[Exit, ...] = ()
    scenery: dict[str, str] = field(default_factory=dict)
    visited: bool = False
    noticed: tuple[str, ...] = ()  # words for things that the story has put here

    def has(self, name: str) -> bool:
        """Whether the room's own text, or the story since, has named such a thing."""
        written = " ".join((self.description, *self.scenery, *self.scenery.values()))
        return not heads(name).isdisjoint((*_FABRIC, *self.noticed, *words(written)))


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str
    room: str
    floor: int
    hp: int
    max_hp: int
    kind: Kind = "person"
    role: str = ""
    pronoun: str = ""
    description: str = ""
    voice: str = ""
    wants: str = ""
    fears: str = ""
    likes: str = ""
    secret: str = ""
    secret_known: bool = False
    resolve: int = 0
    regard: int = 0
    hostile: bool = False
    beaten: bool = False
    met: bool = False
    facts: tuple[str, ...] = ()
    lines: Lines = field(default_factory=dict)

    @property
    def alive(self) -> bool:
        return self.hp > 0

    @property
    def fallen(self) -> bool:
        return self.beaten or not self.alive


@dataclass(frozen=True, slots=True)
class Floor:
    number: int
    start: str
    stairs: str
    setting: str = ""
    condition: str = ""
    aesthetic: str = ""
    colour: str = ""
    harder: str = ""
    easier: str = ""
    lines: Lines = field(default_factory=dict)

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (self.setting, self.condition, self.aesthetic)))


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    room: str
    hp: int
    max_hp: int
    job: str = ""
    knack: str = ""
    job_words: tuple[str, ...] = ()
    stats: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Achievement:
    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class World:
    seed: int
    player: Player
    difficulty: Mode = "standard"
    turn: int = 0
    status: Status = "playing"
    viewers: int = 0
    achievements: tuple[Achievement, ...] = ()
    floors: dict[int, Floor] = field(default_factory=dict)
    rooms: dict[str, Room] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)
    tallies: dict[str, int] = field(default_factory=dict)  # how often a line, trick or budget was used

    @property
    def room(self) -> Room:
        return self.rooms[self.player.room]

    @property
    def floor(self) -> Floor:
        return self.floors[self.room.floor]

    @property
    def floor_rooms(self) -> list[Room]:
        number = self.room.floor
        return [room for room in self.rooms.values() if room.floor == number]

    @property
    def locks(self) -> list[Exit]:
        """The ways on this floor that are still locked."""
        return [way for room in self.floor_rooms for way in room.exits if way.locked]

    @property
    def inventory(self) -> list[Item]:
        return self.items_at(PLAYER)

    @property
    def here(self) -> list[Person]:
        """Everyone in the room, living or dead."""
        return self.people_in(self.player.room)

    @property
    def company(self) -> list[Person]:
        return [person for person in self.here if person.alive]

    @property
    def enemies(self) -> list[Person]:
        return [person for person in self.here if person.hostile and not person.fallen]

    @property
    def known(self) -> list[Person]:
        """Everyone whom the story may speak of, nearest first."""
        number, room = self.room.floor, self.player.room
        people = [person for person in self.people.values() if person.floor == number or person.met]
        return sorted(people, key=lambda person: (person.room != room, person.floor != number))

    @property
    def boss(self) -> Person | None:
        number = self.room.floor
        return next((p for p in self.people.values() if p.kind == "boss" and p.floor == number), None)

    @property
    def cleared(self) -> bool:
        boss = self.boss
        return boss is None or boss.fallen

    @property
    def stairs_here(self) -> bool:
        return self.floor.stairs == self.player.room

    @property
    def to_hand(self) -> list[Item]:
        """What the player carries, then what lies in the room."""
        return self.inventory + self.items_at(self.player.room)

    @property
    def held_here(self) -> list[Item]:
        return [item for person in self.here for item in self.items_at(person.id)]

    def items_at(self, place: str) -> list[Item]:
        return [item for item in self.items.values() if item.place == place]

    def people_in(self, room: str) -> list[Person]:
        return [person for person in self.people.values() if person.room == room]

    def exit_to(self, room: str) -> Exit | None:
        return next((way for way in self.room.exits if way.to == room), None)

    def key_for(self, way: Exit) -> Item | None:
        return next((item for item in self.inventory if way.key in item.opens), None)

    def name_of(self, thing: str) -> str:
        found = self.people.get(thing) or self.rooms.get(thing) or self.items.get(thing)
        return found.name if found else thing
