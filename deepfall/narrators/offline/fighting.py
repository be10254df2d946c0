"""Hitting people, and throwing things at them."""

from deepfall.language.intents import Intent
from deepfall.language.lexicon import notable
from deepfall.language.mentions import person_named
from deepfall.narrators.base import Telling
from deepfall.narrators.offline import improvising, moving
from deepfall.narrators.offline.phrasing import noun_in
from deepfall.narrators.offline.stage import Stage
from deepfall.referee.tags import tag
from deepfall.world.names import called, the
from deepfall.world.state import Item, Person

_UNARMED = frozenset({"punch", "kick", "slap", "headbutt", "nut", "bite", "tackle", "strangle", "throttle", "choke",
                      "shove", "trip", "wrestle", "elbow"})  # fmt: skip


def attack(stage: Stage, intent: Intent) -> Telling:
    world = stage.world
    aimed_at, using = intent.split("with", "using", "w")
    if intent.verb == "swing" and not using:
        using, aimed_at = intent.split("at")
    foe = stage.someone(aimed_at, world.here)
    if foe is None and not noun_in(aimed_at):
        # Never a bystander on a guess.
        foe = next(
            iter(world.enemies or [p for p in world.company if p.kind == "boss" and not p.beaten]), None
        )
    if foe is None:
        if moving.is_about_a_lock(stage, Intent("force", "force", aimed_at)):
            yield from moving.force(stage, Intent("force", "force", aimed_at))
        elif absent := person_named(aimed_at, world.known):
            yield from stage.say(stage.line("person_absent", who=called(absent)))
        else:
            yield from (
                improvising.attempt(stage, intent)
                if noun_in(aimed_at)
                else stage.say(stage.line("no_target"))
            )
        return
    weapon = stage.thing(using, world.to_hand)
    claimed = noun_in(using) if notable(noun_in(using)) else "gun" if intent.verb == "shoot" else ""
    if weapon is None and claimed:
        yield from improvising.missing(stage, claimed)
    elif weapon is None and not using and intent.verb not in _UNARMED:
        best = max(world.inventory, key=lambda item: item.power, default=None)
        weapon = best if best and best.power else None
    lead = stage.line(
        "attack_armed" if weapon else "attack_unarmed",
        who=called(foe),
        thing=the(weapon.name) if weapon else "",
    )
    yield from _blow(stage, foe, weapon, lead, "brawn")


def throw(stage: Stage, intent: Intent) -> Telling:
    world = stage.world
    thrown, aimed_at = intent.split("at", "to", "towards", "over")
    item = stage.thing(thrown, world.to_hand)
    if item is None:
        yield from improvising.missing(stage, thrown)
        return
    flight = f"{tag('take', item=item.name)} {tag('drop', item=item.name)}" if item in world.inventory else ""
    if foe := stage.someone(aimed_at, world.here):
        lead = stage.line("throw_at", who=called(foe), thing=the(item.name))
        yield from _blow(stage, foe, item, f"{flight} {lead}", "agility")
    else:
        yield from stage.say(flight, stage.line("throw", thing=the(item.name)))
        yield from improvising.reaction(stage, the(item.name))


def _blow(stage: Stage, foe: Person, weapon: Item | None, lead: str, stat: str) -> Telling:
    if not foe.alive:
        yield from stage.say(stage.line("hit_the_dead", who=called(foe)))
        return
    stats = stage.world.player.stats
    # A blade rewards speed as well as strength.
    if weapon and "sharp" in weapon.traits and stats.get("agility", 0) > stats.get(stat, 0):
        stat = "agility"
    difficulty = "easy" if foe.kind == "person" else "tricky"
    tool = weapon.name if weapon else ""
    roll = yield from stage.check(
        lead, stat, difficulty, f"hit {called(foe)}", goal="attack", target=foe.name, with_=tool
    )
    if roll:
        stage.occasion = "hit" if roll.success else "fumble"
        outcome = {20: "hit_perfectly", 1: "miss_badly"}.get(roll.die, "hit" if roll.success else "miss")
        yield from stage.say(stage.line(outcome, who=called(foe)))
