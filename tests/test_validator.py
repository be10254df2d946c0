"""The rules for tags in live play, where the engine knows traits, targets and budgets."""

from dataclasses import replace

import pytest

from deepfall.world.events import HpChanged, PlayerMoved, Yielded
from tests.support.worlds import carried, draft, hear, rolled


def after(tags, typed="do it", start=None):
    ruling, _ = hear(tags, typed, start=start)
    assert not ruling.faults
    return ruling.draft.world


def fault(tags, typed="do it", start=None):
    ruling, _ = hear(tags, typed, start=start)
    return ruling.faults[0].name


@pytest.mark.parametrize(
    ("tags", "name"),
    [
        ('<take item="ladle"/>', "phantom_item"),
        ('<take item="master key"/>', "phantom_item"),
        ('<prop item="loaded revolver"/>', "phantom_item"),
        ('<prop item="orange keycard thing"/><take item="plasma rifle"/>', "phantom_item"),
        ('<find item="cheese wire"/>', "phantom_item"),
        ('<drop item="mop"/>', "phantom_item"),
        ('<craft item="pike" from="mop, bayonet"/>', "phantom_item"),
        ('<give item="pork pie" to="Maureen"/>', "absent_npc"),
        ('<hp who="the cook" change="-1"/>', "absent_npc"),
        ('<arrive who="Gordon"/>', "absent_npc"),
        ('<npc name="Maureen"/>', "absent_npc"),
        ('<move to="Office"/>', "progress"),
        ('<move to="Yard"/>', "progress"),
        ("<descend/>", "progress"),
    ],
)
def test_illegal_tags(tags, name):
    assert fault(tags) == name


def test_tags_apply_in_order_and_each_change_once():
    world = after(
        '<prop item="tea tray"/><take item="the tray"/><take item="tea tray"/><move to="kitchen"/><take item="ladle"/>'
    )
    assert [item.name for item in world.inventory] == ["box cutter", "pork pie", "ladle", "tea tray"]


def test_a_craft_uses_up_its_parts_and_inherits_their_traits():
    (made,) = [
        item for item in after('<craft item="mop spear" from="mop and box cutter"/>').inventory if item.power
    ]
    assert (made.name, set(made.traits), made.power) == ("mop spear", {"long", "sharp"}, 3)


def test_finds_need_a_roll_and_are_budgeted():
    lucky = rolled(draft(), True)
    sword = after('<find item="doom sword" traits="sharp, heavy, hot, infinite"/>', start=lucky).items["i7"]
    assert (sword.traits, sword.power) == (("sharp", "heavy", "hot"), 2)
    assert fault('<find item="a"/><find item="b"/><find item="c"/>', start=lucky) == "phantom_item"
    assert fault('<find item="spare orange keycard"/>', start=lucky) == "phantom_item"


def test_loose_harm_is_clamped_and_never_kills():
    assert after('<hp who="player" change="-999"/>').player.hp == 12
    assert after('<hp who="Priya" change="+999"/>').player.hp == 18
    dying = draft().do(HpChanged("player", 0, 2))
    assert after('<hp who="player" change="-3"/>', start=dying).player.hp == 1


def test_a_blow_that_the_engine_dealt_is_not_dealt_again():
    hit = rolled(draft("hit len"), True, "attack", "p1", "brawn")
    assert after('<hp who="Len" change="-2"/>', start=hit).people["p1"].hp == hit.world.people["p1"].hp == 4


@pytest.mark.parametrize(
    ("reply", "typed", "goal"),
    [
        ('You flatten Len. <hp who="Len" change="-5"/>', "hit len", "attack"),
        ('<take item="keycard" from="Len"/> You have it.', "steal the keycard", "steal"),
        ('<take item="keycard" from="Len"/> You have it.', "ask len for the keycard", "persuade"),
    ],
)
def test_the_engine_demands_a_roll(reply, typed, goal):
    ruling, shown = hear(reply, typed)
    assert (ruling.check.goal, ruling.check.against, shown, ruling.draft.events) == (goal, "p1", "", ())


def test_a_roll_counts_only_for_what_it_was_made_for():
    assert fault('<move to="Office"/>', start=rolled(draft(), True)) == "progress"
    assert after('<move to="Office"/>', start=rolled(draft(), True, "unlock", "office")).room.name == "Office"
    assert fault('<take item="keycard"/>', start=rolled(draft(), False, "steal", "p1")) == "phantom_item"
    assert "orange keycard" in carried(
        after('<take item="keycard"/>', start=rolled(draft(), True, "steal", "p1"))
    )


def test_a_check_is_read_from_its_purpose_and_has_a_least_difficulty():
    ruling, _ = hear(
        '<check stat="Strength" difficulty="easy" for="barge the office door"/> It opens.', "barge it"
    )
    check = ruling.check
    assert (check.stat, check.difficulty, check.goal, check.against) == ("brawn", "hard", "unlock", "office")


def test_the_stairs_open_once_the_boss_has_fallen():
    office = draft("go down").do(PlayerMoved("office"))
    office = replace(office, start=office.world)
    assert fault("<descend/>", start=office) == "progress"
    assert after("<descend/><descend/>", start=office.do(Yielded("p3"))).floor.number == 2


def test_people_can_be_invented_moved_and_remembered():
    world = after(
        '<npc name="Bev Oakes" role="cashier"/><mood who="Bev" change="+9"/>'
        '<remember who="the cashier" fact="Owes 20p."/><leave who="Len"/>'
    )
    bev = world.people["p4"]
    assert (bev.regard, bev.facts, [person.name for person in world.here]) == (
        2,
        ("Owes 20p.",),
        ["Bev Oakes"],
    )
