"""The world as templates see it. These names are a public interface: add to them, never rename."""

from typing import Any

from deepfall.language.lexicon import VERBS
from deepfall.language.mentions import person_named
from deepfall.world import rules
from deepfall.world.draft import Draft
from deepfall.world.names import called
from deepfall.world.state import LAST_FLOOR, Exit, Item, Person, World
from deepfall.world.words import words

Variables = dict[str, Any]

MAX_FACTS = 8
MAX_LISTED = 30


def floor_variables(world: World) -> Variables:
    """Only what holds for a whole floor, since this part of the prompt is cached."""
    floor, player = world.floor, world.player
    cast = [person for person in world.people.values() if person.floor == floor.number and person.lines]
    bosses = [
        person for person in world.people.values() if person.kind == "boss" and person.floor < floor.number
    ]
    return {
        "contestant": {"name": player.name, "job": player.job, "knack": player.knack, "stats": player.stats},
        "floor": {
            "number": floor.number,
            "last": floor.number == LAST_FLOOR,
            "setting": floor.setting,
            "condition": floor.condition,
            "aesthetic": floor.aesthetic,
            **{name: " ".join(floor.lines.get(name, ())) for name in ("arrival", "stairs", "cliffhanger")},
        },
        "rooms": [
            {
                "name": room.name,
                "description": room.description,
                "exits": [world.name_of(way.to) for way in room.exits],
            }
            for room in world.floor_rooms
        ],
        "cast": [_soul(person) for person in cast],
        "earlier_floors": [
            {
                "number": boss.floor,
                "setting": world.floors[boss.floor].setting,
                "boss": boss.name,
                "alive": boss.alive,
            }
            for boss in bosses
        ],
    }


def scene_variables(draft: Draft) -> Variables:
    world = draft.world
    room, player, boss = world.room, world.player, world.boss
    away = [person for person in world.known if person.room != room.id]
    recalled = person_named(draft.typed, [person for person in away if person.met])
    return {
        "turn": world.turn,
        "player": {"hp": player.hp, "max_hp": player.max_hp, "inventory": _items(world.inventory)},
        "room": {
            "name": room.name,
            "description": room.description,
            "scenery": room.scenery,
            "things": _items(world.items_at(room.id)),
            "stairs": world.stairs_here,
            "named_earlier": [
                word
                for word in dict.fromkeys(words(draft.typed))
                if word in room.noticed and word not in VERBS
            ],
        },
        "exits": [_exit(world, way) for way in room.exits],
        "other_rooms": [
            {
                "name": other.name,
                "visited": other.visited,
                "things": [item.name for item in world.items_at(other.id)][:MAX_LISTED],
            }
            for other in world.floor_rooms
            if other is not room
        ],
        "people": [_standing(world, person) for person in world.here],
        "elsewhere": [
            _standing(world, person) for person in away if person.floor == room.floor or person is recalled
        ],
        "keys": [
            {"name": item.name, "opens": world.name_of(way.to), "place": world.name_of(item.place)}
            for way in world.locks
            for item in world.items.values()
            if way.key in item.opens
        ],
        "threats": [
            {"name": called(enemy), "blow": rules.blow_from(world, enemy)} for enemy in rules.threats(draft)
        ],
        "cleared": world.cleared,
        "secret_known": bool(boss and boss.secret_known),
        "finds_left": rules.finds_left(world),
        "viewers": world.viewers,
        "achievements": [award.name for award in world.achievements[-MAX_FACTS:]],
    }


def _soul(person: Person) -> Variables:
    return {
        **{
            name: getattr(person, name)
            for name in ("name", "role", "kind", "pronoun", "description", "voice")
        },
        **{name: getattr(person, name) for name in ("wants", "fears", "likes", "secret")},
        "sample": next(iter(person.lines.get("talk", ())), ""),
    }


def _standing(world: World, person: Person) -> Variables:
    return {
        **_soul(person),
        **{
            name: getattr(person, name)
            for name in ("hp", "max_hp", "alive", "beaten", "met", "regard", "resolve")
        },
        "hostile": person.hostile and not person.fallen,
        "in_cast": bool(person.lines) and person.floor == world.floor.number,
        "room": world.name_of(person.room),
        "floor": person.floor,
        "objection": "" if person.fallen else rules.objection_of(person),
        "arguments_left": person.resolve // rules.RESOLVE_STEP,
        "holds": [item.name for item in world.items_at(person.id)][:MAX_LISTED],
        "facts": person.facts[-MAX_FACTS:],
    }


def _exit(world: World, way: Exit) -> Variables:
    room = world.rooms[way.to]
    return {
        "name": room.name,
        "locked": way.locked,
        "door": " ".join(world.floor.lines.get("shut", ())) if way.locked else "",
        "has_key": world.key_for(way) is not None,
        "description": room.description,
    }


def _items(items: list[Item]) -> list[Variables]:
    # The newest keep their descriptions; a hoard is listed by name alone.
    return [
        {
            "name": item.name,
            "traits": item.traits,
            "description": item.description if len(items) - at <= 8 else "",
        }
        for at, item in enumerate(items)
    ][-4 * MAX_LISTED :]
