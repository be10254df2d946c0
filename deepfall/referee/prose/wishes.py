"""What the player's line asked for, in the world's terms. Prose is read in its light."""

from dataclasses import dataclass, field

from deepfall.language.intents import Intent, acts_named, read_intents
from deepfall.language.mentions import mentioned, person_meant, spellchecked
from deepfall.world.names import words
from deepfall.world.state import World

_PASSIVE = frozenset({"look", "sense", "wait", "rest", "inventory", "search"})
_GAINS = frozenset({"take", "steal", "wear", "trade", "talk", "persuade", "threaten", "say", "search"})
_PARTINGS = {
    "drop": "drop",
    "throw": "drop",
    "trade": "drop",
    "give": "give",
    "consume": "consume",
    "heal": "consume",
}


@dataclass(frozen=True, slots=True)
class Wishes:
    acts: frozenset[str]
    vague: bool  # part of the line could not be read, so it may have asked for anything
    passive: bool  # it only looks, waits or asks
    items: dict[str, str] = field(default_factory=dict)  # item -> take, drop, give or consume
    parts: tuple[str, ...] = ()  # things to be made into something
    person: str = ""
    room: str = ""


def read_wishes(typed: str, world: World) -> Wishes:
    typed = spellchecked(typed, world)
    intents = [intent for intent in read_intents(typed) if not intent.negated]
    acts = acts_named(typed)
    person = person_meant(typed, world.company)
    items: dict[str, str] = {}
    for intent in intents:
        items = _items(intent, acts, world, to_someone=person is not None) | items
    rooms = mentioned(typed, [world.rooms[way.to] for way in world.room.exits])
    parts = mentioned(typed, world.to_hand) if "craft" in acts else []
    return Wishes(
        acts=acts,
        vague=any(
            intent.act == "other" or (intent.act == "say" and not intent.question) for intent in intents
        ),
        passive=all(intent.act in _PASSIVE or intent.question or intent.verb == "ask" for intent in intents),
        items=items,
        parts=tuple(item.id for item in parts),
        person=person.id if person else "",
        room=rooms[0].id
        if rooms and not all(i.act in _PASSIVE - {"look"} or i.question for i in intents)
        else "",
    )


def _items(intent: Intent, acts: frozenset[str], world: World, *, to_someone: bool) -> dict[str, str]:
    about = world.items_at(world.player.room) + world.held_here
    named = mentioned(intent.text, world.inventory + about)
    if intent.act in ("take", "steal", "search") and not named:
        holder = person_meant(intent.text, world.here)
        everything = {"all", "everything"} & set(words(intent.rest))
        named = (
            world.items_at(holder.id) if holder else world.items_at(world.player.room) if everything else []
        )
    # With no verb to go on, any word of the line may say what is wanted.
    meant = [intent.act] if intent.act not in ("other", "say", "use") else sorted(acts)
    wanted = {}
    for item in named:
        parting = next((_PARTINGS[act] for act in meant if act in _PARTINGS), None)
        if item in about and parting != "consume":
            if _GAINS.intersection(meant) or intent.act == "other":
                wanted[item.id] = "take"
        elif parting:
            wanted[item.id] = "give" if to_someone and "trade" in meant else parting
        elif intent.act in ("other", "use"):
            wanted[item.id] = "give" if to_someone and intent.act == "other" else "consume"
    return wanted
