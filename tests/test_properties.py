"""Whatever a narrator writes, the world stays lawful and the screen stays clean."""

import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from deepfall.referee.cases import draft_of, read_cases
from deepfall.referee.tags import SPECS
from deepfall.world import events as ev
from deepfall.world.state import NOWHERE, PLAYER
from tests.support.worlds import draft, hear, rolled

VALUES = ["mop", "ladle", "pork pie", "box cutter, mop", "keycard", "bazooka", "spoon", "Len", "Maureen", "Gordon",
          "player", "Kitchen", "Office", "Carvery", "Yard", "-999", "+2", "", "brawn", "'", "é\x1b[2J"]  # fmt: skip
PROSE = ["You take the mop.", "You eat the pie.", "You walk into the Kitchen.", "You hand Len the cutter.", "Len dies.",
         '"Hello," says Maureen.', '"Hm," says Bev.', "It hums.",
         "You pocket the keycard.", " ", " ", "\n\n", '"']  # fmt: skip
JUNK = ["<", ">", "/>", "</", "<take", '<give item="mo', "```", "`", "&lt;", "\x1b[31m", "\x1b]0;x\x07", "\x9b", "\r",
        "\u202e", "\ud800", "</think>", "\x00"]  # fmt: skip
THOUGHTS = ["<think>SECRET</think>", '<THINKING>SECRET <take item="mop"/></thinking>']
TYPED = [
    "take the mop and go to the kitchen",
    "hit len",
    "give len the cutter",
    "eat pie",
    "wait",
    "steal the keycard",
]


@st.composite
def tags(draw):
    spec = draw(st.sampled_from([spec for spec in SPECS.values() if spec.name != "check"]))
    quote, end = draw(st.sampled_from("\"'")), draw(st.sampled_from(["/>", " />", ">"]))
    attrs = "".join(
        f" {attr}={quote}{draw(st.sampled_from(VALUES))}{quote}" for attr in spec.needs + spec.takes
    )
    return f"<{spec.name}{attrs}{end}"


replies = st.lists(
    st.one_of(tags(), st.sampled_from(PROSE), st.sampled_from(JUNK + THOUGHTS)), max_size=14
).map("".join)


def assert_lawful(world, event):
    """The rules again, in the plainest terms, against the world just before each event."""
    here = world.player.room
    present = {person.id for person in world.here}
    match event:
        case ev.ItemMoved(item, source, to, how):
            assert world.items[item].place == source != NOWHERE
            assert source in {"take": {here, *present}, "drop": {PLAYER}, "give": {PLAYER}}.get(
                how, {PLAYER, here}
            )
            assert to in {"take": {PLAYER}, "drop": {here}, "give": present}.get(how, {NOWHERE})
        case ev.ItemMade(item, how):
            assert item.id not in world.items
            assert how != "prop" or ("bazooka" not in item.name and not item.opens)
        case ev.HpChanged(who, change, hp):
            assert who in {PLAYER, *present}
            assert hp > 0
            assert abs(change) <= 3
        case ev.PlayerMoved(to):
            assert not world.exit_to(to).locked
        case ev.Unlocked(_, to):
            assert world.key_for(world.exit_to(to))
        case ev.PersonMoved(who):
            assert world.people[who].kind != "boss"
        case _:
            assert not isinstance(event, ev.Ended | ev.Yielded | ev.ResolveChanged | ev.Grew)


@settings(max_examples=600)
@given(replies, st.sampled_from(TYPED), st.booleans(), st.integers(1, 9))
def test_any_reply(reply, typed, lucky, chunk):
    start = rolled(draft(typed), True, "steal", "p1") if lucky else draft(typed)
    ruling, shown = hear(reply, start=start, chunk=chunk)

    world = start.world
    for event in ruling.draft.events[len(start.events) :]:
        assert_lawful(world, event)
        world = event.apply(world)
    assert world == ruling.draft.world
    places = [PLAYER, NOWHERE, *world.rooms, *world.people]
    assert sorted(item.id for place in places for item in world.items_at(place)) == sorted(world.items)

    assert not re.search(r"<[a-zA-Z/]|/>|\w=[\"']|SECRET|```", shown)
    assert all(char == "\n" or char.isprintable() for char in shown)
    assert (ruling, shown) == hear(reply, start=start)


@given(st.text(max_size=200), st.text(max_size=40))
def test_any_text_at_all(reply, typed):
    ruling, shown = hear(reply, typed)
    assert ruling.draft.world.status == "playing"
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", shown)


CASES = list(read_cases(Path(__file__).with_name("cases") / "base.jsonl"))


@settings(max_examples=300)
@given(st.sampled_from(CASES), st.sampled_from(CASES), st.randoms(use_true_random=False))
def test_real_prose_cut_up_and_pasted_together(case, other, chance):
    said = f"{case.narration} {other.narration}".split()
    starts = (chance.randrange(len(said)) for _ in range(12))
    reply = " ".join(word for start in starts for word in said[start : start + 4])
    ruling, shown = hear(reply, start=draft_of(case))
    assert ev.fold(ruling.draft.start, ruling.draft.events) == ruling.draft.world
    assert "/>" not in shown
