"""Builds a campaign's world from a seed and the theme tables."""

from dataclasses import dataclass, field, replace

from deepfall.floors.contestants import Contestant
from deepfall.floors.layout import lay_out
from deepfall.floors.tables import Aesthetic, BossEntry, CharacterEntry, Condition, ItemEntry, Setting, Themes
from deepfall.show.audience import OPENING_VIEWERS
from deepfall.world import rules
from deepfall.world.dice import choose, shuffled
from deepfall.world.state import LAST_FLOOR, PLAYER, Exit, Floor, Item, Kind, Mode, Person, Room, World


def new_world(seed: int, themes: Themes, contestant: Contestant, difficulty: Mode = "standard") -> World:
    builder = _Builder(seed)
    builder.add_item(contestant.pocket, PLAYER, 1)
    drawn = zip(
        range(1, LAST_FLOOR + 1),
        shuffled(themes.settings, seed, "settings"),
        shuffled(themes.conditions, seed, "conditions"),
        shuffled(themes.aesthetics, seed, "aesthetics"),
        strict=False,
    )
    floors = {theme[0]: builder.add_floor(*theme) for theme in drawn}
    player = replace(contestant.player, room=floors[1].start)
    return World(seed, player, difficulty, viewers=OPENING_VIEWERS, floors=floors, rooms=builder.rooms,
                 items=builder.items, people=builder.people)  # fmt: skip


@dataclass
class _Builder:
    seed: int
    rooms: dict[str, Room] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)

    def add_floor(self, number: int, setting: Setting, condition: Condition, aesthetic: Aesthetic) -> Floor:
        first, *middle, last = setting.rooms
        entries = [first, *shuffled(middle, self.seed, number, "rooms")[: 4 + number // 4], last]
        ids = [f"r{number}.{index}" for index in range(1, len(entries) + 1)]
        layout = lay_out(len(entries), self.seed, number)
        key = setting.lock.key
        for index, entry in enumerate(entries):
            others = [b if a == index else a for a, b in layout.doors if index in (a, b)]
            exits = tuple(Exit(ids[o], True, key.name) if ids[o] == ids[-1] else Exit(ids[o]) for o in others)
            self.rooms[ids[index]] = Room(
                ids[index], number, entry.name, entry.description, exits, entry.scenery
            )
            for item in entry.items:
                self.add_item(item, ids[index], number)

        cast = zip(shuffled(setting.people, self.seed, number, "cast"), layout.homes, strict=False)
        people = [self._add_person(entry, "person", ids[home], number) for entry, home in cast]
        monster = self._add_person(setting.monster, "monster", ids[layout.den], number)
        self._add_person(setting.boss, "boss", ids[-1], number)
        # Never at the start, so that the floor has to be walked.
        holder = choose([people[1], people[1], monster, ids[layout.homes[-1]]], self.seed, number, "key")
        self.add_item(key, holder, number, opens=(key.name,))

        lines = {
            "arrival": (setting.arrival, condition.arrival, aesthetic.arrival),
            "ambience": (*setting.ambience, *condition.ambience, *aesthetic.ambience),
            "aside": aesthetic.asides,
            "mishap": setting.mishaps,
            "shut": (setting.lock.shut,),
            "stairs": (setting.stairs,),
            "cliffhanger": (setting.cliffhanger,),
        }
        return Floor(number, ids[0], ids[-1], setting.name, condition.name, aesthetic.name, aesthetic.colour,
                     condition.harder, condition.easier, lines)  # fmt: skip

    def add_item(self, entry: ItemEntry, place: str, floor: int, opens: tuple[str, ...] = ()) -> None:
        power = rules.power_of(entry.traits, rules.power_cap(floor))
        item = Item(
            f"i{len(self.items) + 1}", entry.name, place, entry.description, entry.traits, power, opens
        )
        self.items[item.id] = item

    def _add_person(self, entry: CharacterEntry, kind: Kind, room: str, floor: int) -> str:
        hp = rules.hit_points(kind, floor)
        person = Person(
            f"p{len(self.people) + 1}", entry.name, room, floor, hp, hp, kind, entry.role, entry.pronoun,
            entry.description, entry.voice, entry.wants, entry.fears, entry.likes,
            secret=entry.secret if isinstance(entry, BossEntry) else "",
            resolve=rules.resolve_of(kind), hostile=kind == "monster",
            lines={str(occasion): pool for occasion, pool in entry.lines.items()},
        )  # fmt: skip
        self.people[person.id] = person
        for item in entry.items:
            self.add_item(item, person.id, floor)
        return person.id
