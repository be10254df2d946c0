"""Describing rooms, things and people."""

from deepfall.language.intents import Intent
from deepfall.language.mentions import mentioned, person_named
from deepfall.narrators.base import Telling
from deepfall.narrators.offline.phrasing import noun_in, some_of
from deepfall.narrators.offline.stage import Stage, tables
from deepfall.referee.tags import tag
from deepfall.text import listed
from deepfall.world import rules
from deepfall.world.names import an, called, the
from deepfall.world.routes import route
from deepfall.world.state import Person
from deepfall.world.words import words

_THE_ROOM = frozenset(
    {"", "room", "surrounding", "area", "place", "around", "here", "exit", "everything", "closer"}
)
_ONESELF = frozenset({"me", "myself", "self", "yourself"})
_KIT = frozenset({"pocket", "inventory", "bag", "stuff"})
DOOR_WORDS = frozenset({"door", "lock", "gate", "padlock"})
STAIR_WORDS = frozenset({"stair", "staircase", "downstair"})


def describe_room(stage: Stage, *, newcomers: frozenset[str] = frozenset(), brief: bool = False) -> list[str]:
    world = stage.world
    parts = [] if brief else [world.room.description]
    if items := world.items_at(world.room.id):
        parts.append(stage.line("items_here", things=some_of(items)))
    parts.append(exits(stage))
    for person in world.here:
        parts += (
            ["\n\n", *_introduce(stage, person)] if person.id in newcomers else [_presence(stage, person)]
        )
    return parts


def _introduce(stage: Stage, person: Person) -> list[str]:
    if not person.alive:
        return [_presence(stage, person)]
    stage.beat.notes["them"] = person.id
    return [stage.own(person, "greet"), rules.objection_of(person)]


def _presence(stage: Stage, person: Person) -> str:
    state = (
        "dead" if not person.alive else "beaten" if person.beaten else "hostile" if person.hostile else "calm"
    )
    return stage.line(f"here_{state}", who=called(person))


def exits(stage: Stage) -> str:
    world = stage.world
    open_ways = [world.name_of(way.to) for way in world.room.exits if not way.locked]
    parts = [stage.line("exits", places=listed(open_ways, "or"))] if open_ways else []
    parts += [
        stage.line("exit_locked", place=world.name_of(way.to)) for way in world.room.exits if way.locked
    ]
    if world.stairs_here and world.cleared:
        parts.append(stage.line("stairs_ready"))
    return " ".join(parts)


def look(stage: Stage, intent: Intent) -> Telling:
    world, text = stage.world, intent.rest
    said, noun = set(words(text)), noun_in(text)
    item = stage.thing(text, world.to_hand + world.held_here)
    scenery = stage.scenery(text)
    if scenery and not (item and set(words(item.name)) >= set(words(noun))):
        yield from stage.say(world.room.scenery[scenery], _aside(stage, scenery))
    elif item:
        about = item.description or stage.line("plain_item", thing=the(item.name))
        traits = stage.line("item_traits", traits=listed(item.traits)) if item.traits else ""
        yield from stage.say(about, traits, _aside(stage, item.name))
    elif person := stage.someone(text, world.here):
        yield from stage.say(*_describe_person(stage, person))
    elif said & _ONESELF:
        hurt = world.player.hp * 2 <= world.player.max_hp
        yield from stage.say(stage.line("self_hurt" if hurt else "self_well", job=an(world.player.job)))
    elif said & _KIT:
        yield from inventory(stage, intent)
    elif said & STAIR_WORDS:
        yield from stage.say(
            stage.line("stairs_ready") if world.stairs_here and world.cleared else nudge(stage)
        )
    elif " ".join(words(noun)) in _THE_ROOM or mentioned(text, [world.room]):
        yield from stage.say(*describe_room(stage))
    elif rooms := mentioned(text, [world.rooms[way.to] for way in world.room.exits]):
        way = world.exit_to(rooms[0].id)
        yield from stage.say(
            stage.local("shut") if way and way.locked else stage.line("glimpse", place=rooms[0].name)
        )
    elif said & DOOR_WORDS:
        yield from stage.say(
            stage.local("shut") if any(w.locked for w in world.room.exits) else "", exits(stage)
        )
    elif absent := person_named(text, world.known):
        yield from stage.say(stage.line("person_absent", who=called(absent)))
    elif world.room.has(noun):
        yield from stage.say(stage.line("noticed", thing=the(noun)), _aside(stage, noun))
    else:
        yield from stage.say(stage.line("not_here", thing=noun))


def _aside(stage: Stage, name: str) -> str:
    return stage.local("aside", thing=the(name)) if stage.sometimes(3, "aside") else ""


def _describe_person(stage: Stage, person: Person) -> list[str]:
    about = person.description or stage.line("plain_person", who=called(person))
    parts = [about if person.alive else _presence(stage, person)]
    if held := stage.world.items_at(person.id):
        parts.append(
            stage.line("holding" if person.alive else "loot", who=called(person), things=some_of(held))
        )
    if person.alive and person.hp < person.max_hp:
        parts.append(stage.line("person_hurt", who=called(person)))
    return parts


def inventory(stage: Stage, intent: Intent) -> Telling:
    carried = stage.world.inventory
    yield from stage.say(
        stage.line("inventory", things=some_of(carried)) if carried else stage.line("empty_handed")
    )


def sense(stage: Stage, intent: Intent) -> Telling:
    yield from stage.say(
        stage.line("listen" if "listen" in intent.verb else "smell"), stage.local("ambience")
    )


def search(stage: Stage, intent: Intent) -> Telling:
    world = stage.world
    if stage.someone(intent.rest, world.here) or (
        intent.verb == "look for" and mentioned(intent.rest, world.to_hand)
    ):
        yield from look(stage, intent)
        return
    scenery = stage.scenery(intent.rest)
    seen = world.room.scenery[scenery] if scenery else ""
    if stage.tally(f"searched:{world.room.id}"):
        yield from stage.say(seen, stage.line("searched_already"))
        return
    roll = yield from stage.check(
        f"{stage.line('search')} {seen}", "wits", "tricky", "turn something up", goal="other"
    )
    if roll and roll.success:
        name = stage.pick("oddments", tables()["oddments"])
        yield from stage.say(tag("prop", item=name), stage.line("search_found", thing=an(name)))
        stage.thing(name, stage.world.to_hand)
    elif roll:
        yield from stage.say(stage.line("search_failed"))


def nudge(stage: Stage) -> str:
    """The next useful thing to do, as the floor manager would put it."""
    world = stage.world
    boss = world.boss
    if world.cleared:
        return (
            stage.line("stairs_ready")
            if world.stairs_here
            else stage.line("nudge_stairs", place=world.name_of(world.floor.stairs))
        )
    if boss and boss.room == world.player.room:
        return stage.line("nudge_boss", who=called(boss))
    lock = next(iter(world.locks), None)
    key = next((item for item in world.items.values() if lock and lock.key in item.opens), None)
    if key is None or key in world.inventory:
        return stage.line("nudge_door", place=world.name_of(world.floor.stairs))
    holder = world.people.get(key.place)
    room = holder.room if holder else key.place
    if room not in world.rooms:
        return stage.line("nudge_force", place=world.name_of(world.floor.stairs))
    known = route(world, room) is not None
    return stage.line(
        "nudge_key" if known else "nudge_key_far", thing=the(key.name), place=world.name_of(room)
    )
