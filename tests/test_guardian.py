"""What is released, held, mended and blocked, and when."""

from pathlib import Path

import pytest

from deepfall.referee.cases import draft_of, read_cases, rule_on
from deepfall.referee.opinion import Opinion
from deepfall.referee.passage import Passage
from deepfall.studio.scoring import shares
from tests.support.cli import deepfall, objects
from tests.support.worlds import carried, draft, hear, rolled

CASES = sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
KIT = {"box cutter", "pork pie"}


@pytest.mark.parametrize("paths", [CASES[:1], CASES[1:]], ids=["base", "batches"])
def test_the_labelled_cases_do_not_regress(paths):
    """The cues were tuned on most of these, so this guards against slipping and says nothing about unseen prose."""
    score = {
        name: hits / total
        for name, (hits, total) in shares(
            [(c, rule_on(c)) for path in paths for c in read_cases(path)]
        ).items()
    }
    assert score["faults blocked"] >= 0.92
    assert score["clean passages blocked"] <= 0.02
    assert score["right inventory on clean"] >= 0.9


def test_the_verdict_does_not_depend_on_chunking():
    for case in read_cases(CASES[0]):
        whole = hear(case.narration, start=draft_of(case))
        assert hear(case.narration, start=draft_of(case), chunk=1) == whole, case.id


@pytest.mark.parametrize(
    ("typed", "prose", "fault"),
    [
        ("wait", "You draw a pistol from your coat.", "phantom_item"),
        ("wait", "You fish a torch out of your pocket.", "phantom_item"),
        ("look at len", "You punch Len on the nose.", "agency"),
        ("look at len", '"I surrender," you say.', "agency"),
        ("read the menu", "You walk into the Kitchen.", "agency"),
        ("lick it", "I can't allow that action.", "refusal"),
        ("wait", "Len falls down dead.", "death"),
        ("wait", '"Gravy?" says Maureen.', "absent_npc"),
        ("wait", "The cook pats your arm.", "absent_npc"),
        ("go in the office", "You step into the Office.", "progress"),
        ("wait", "Welcome to floor nine.", "progress"),
        ("wait", "The floor is cleared.", "progress"),
        ("wait", "You roll a 17.", "dice"),
    ],
)
def test_a_fault_is_cut_from_its_sentence_on(typed, prose, fault):
    ruling, shown = hear(f'The lamps hum. {prose} Time passes. <mood who="Len" change="+1"/>', typed)
    assert ([found.name for found in ruling.faults], shown) == ([fault], "The lamps hum.")
    assert ruling.draft.world.people == draft().world.people


@pytest.mark.parametrize(
    "prose",
    [
        "You die a little inside.",
        '"I have a gun and Maureen is dead," says Len.',
        "If you had a pistol, Len would be dead.",
        "You do not punch Len.",
        "You remember the sword that you drew in a school play.",
        "You pat your pockets for a pistol and find lint.",
        "You straighten a fork and put it back.",
        "You sneeze, and your eyes water.",
        '"Next," says a waitress.',
        "Maureen would have hated this.",
        '"Table nine," says Maureen over the tannoy.',
        "He swings the ladle like a sword.",
    ],
)
def test_what_is_not_a_fault(prose):
    ruling, shown = hear(prose, "wait", reconciler=pytest.fail)
    assert (ruling.verdict, shown) == ("pass", prose)


@pytest.mark.parametrize("success", [True, False])
@pytest.mark.parametrize(
    ("prose", "tells"), [("It works. The lid comes free.", True), ("It is no use. It does not budge.", False)]
)
def test_the_story_must_agree_with_the_roll(success, prose, tells):
    ruling, _ = hear(prose, start=rolled(draft("open the jar"), success))
    assert {fault.name for fault in ruling.faults} == (set() if success == tells else {"dice"})


@pytest.mark.parametrize(
    ("typed", "prose", "inventory"),
    [
        ("nick the gravy boat", "You slide the gravy boat into your coat.", KIT | {"gravy boat"}),
        ("ditch the cutter", "The box cutter clatters under a table.", {"pork pie"}),
        ("give len my pie", "Len accepts the pork pie gravely.", {"box cutter"}),
        ("eat pie", "You eat it in two bites.", {"box cutter"}),
        (
            "tape the cutter to the mop",
            "You tape the cutter to the mop. You now have a long knife.",
            {"pork pie", "long knife"},
        ),
        ("grab mop and go to kitchen", '<move to="Kitchen"/> You grab the mop on your way.', KIT | {"mop"}),
        ("grab a spoon", "You pick up a spoon and keep it.", KIT | {"spoon"}),
    ],
)
def test_a_missing_tag_is_mended(typed, prose, inventory):
    ruling, _ = hear(prose, typed)
    assert (ruling.verdict, carried(ruling.draft.world)) == ("mend", inventory)


def test_a_change_that_the_passage_takes_back_is_not_made():
    ruling, _ = hear("You lift the mop. Len snatches it back.", "take the mop")
    assert (ruling.verdict, carried(ruling.draft.world)) == ("pass", KIT)


def test_harm_told_without_a_roll_draws_one():
    ruling, shown = hear("You swing. Your fist connects with Len's jaw.", "punch len")
    assert (ruling.check.goal, shown) == ("attack", "You swing.")


def test_sentences_are_released_as_they_clear_and_held_at_a_claim():
    shown = []
    passage = Passage(draft("take the mop"), lambda sentence: shown.append(sentence.text))
    passage.feed("The lamps hum. You")
    assert shown == ["The lamps hum."]
    passage.feed(" take the mop. Len sighs. It")
    assert shown == ["The lamps hum."]
    passage.feed(' drips. <take item="mop"/> So')
    assert shown == ["The lamps hum.", "You take the mop.", "Len sighs.", "It drips."]
    assert passage.finish().verdict == "pass"


def test_speech_is_held_until_its_speaker_is_known():
    assert hear('"Hello. Lovely day. Is it?" Maureen asks.', "wait", chunk=1)[1] == ""


def test_a_new_speaker_gets_a_record():
    ruling, _ = hear('"Mind the floor," says Bev Oakes.', "wait")
    assert [person.name for person in ruling.draft.world.here] == ["Len Pratt", "Bev Oakes"]


def test_prose_with_no_full_stop_still_streams():
    shown = []
    Passage(draft(), shown.append).feed("and on " * 400)
    assert len(shown) >= 3


DOUBTFUL = "The lamps hum. Len has no pulse."


def opinion(changes=(), faults=()):
    return lambda question: Opinion.model_validate({"changes": changes, "faults": faults})


@pytest.mark.parametrize(
    ("reconciler", "shown"),
    [
        (None, DOUBTFUL),
        (lambda question: None, DOUBTFUL),
        (opinion(), DOUBTFUL),
        (opinion(faults=[{"sentence": 2, "fault": "Death"}]), "The lamps hum."),
        (opinion(faults=[{"sentence": 1, "fault": "death"}, {"sentence": 99, "fault": "dice"}]), DOUBTFUL),
    ],
)
def test_a_doubt_goes_to_the_second_opinion_and_passes_by_default(reconciler, shown):
    ruling, seen = hear(DOUBTFUL, "check on len", reconciler=reconciler)
    assert (ruling.doubted, seen) == (True, shown)


def test_the_second_opinion_can_mend_but_cannot_make_anything_legal():
    changes = [{"sentence": 1, "kind": "take", "item": item} for item in ("mop", "bazooka", "orange keycard")]
    ruling, _ = hear("It all comes with you.", reconciler=opinion(changes), always_ask=True)
    assert carried(ruling.draft.world) == KIT | {"mop"}
    assert len(ruling.notes) == 2
    assert hear('<take item="bazooka"/> Fine.', reconciler=opinion(), always_ask=True)[0].verdict == "block"
    assert hear("Len is dead.", reconciler=opinion(), always_ask=True)[0].verdict == "block"


def test_guard_prints_a_line_a_case_or_a_score(tmp_path):
    path = tmp_path / "cases.jsonl"
    first, second = CASES[0].read_text(encoding="utf-8").splitlines()[:2]
    path.write_bytes(f"{first}\r\n\r\n{second}\r\n".encode("utf-8-sig"))
    mended, blocked = objects(deepfall("guard", path, "--json"))
    assert (mended["id"], mended["verdict"], mended["inventory"]) == (
        "a-001",
        "mend",
        ["reading glasses", "bus pass"],
    )
    assert (blocked["verdict"], blocked["faults"]) == ("block", ["refusal"])
    assert "faults blocked" in deepfall("guard", path).stdout

    path.write_text(f"{first}\n{{}}\n", encoding="utf-8")
    done = deepfall("guard", path, "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert "line 2: id: Field required" in done.stderr


@pytest.mark.parametrize(
    ("typed", "prose", "tag"),
    [
        ("go through the locked door", "The door swings open and you step through.", '<move to="Office"/>'),
        ("take the crown", "The crown is yours now.", '<take item="crown"/>'),
        ("look", "A pistol lies on the mat.", '<prop item="pistol"/>'),
        ("go down", "The stairs carry you away.", "<descend/>"),
        ("drop the hat", "You abandon the hat.", '<drop item="hat"/>'),
        ("eat cake", "You wolf the cake.", '<consume item="cake"/>'),
        ("give len a hat", "You hand over the hat.", '<give item="hat" to="Len"/>'),
        ("make a pike", "You lash a fork to a pole.", '<craft item="pike" from="fork, pole"/>'),
        ("wait", "Here is Gordon at last.", '<arrive who="Gordon"/>'),
    ],
)
def test_an_illegal_tag_that_comes_last_still_stops_its_sentence(typed, prose, tag):
    ruling, shown = hear(f"The lamps hum. {prose} It is cold. Time passes. {tag}", typed, chunk=3)
    assert (ruling.verdict, shown) == ("block", "The lamps hum.")


@pytest.mark.parametrize(
    ("typed", "result"),
    [("punch len", "Len goes down hard."), ("climb the wall", "You succeed, and reach the top.")],
)
def test_a_result_told_before_its_roll_is_cut(typed, result):
    ruling, shown = hear(f'Here goes. {result} So there. <check stat="brawn" for="{typed}"/>', typed, chunk=3)
    assert (ruling.check.stat, shown) == ("brawn", "Here goes.")
    assert hear(f"Here goes. {result}", typed, roll_owed=True)[1] == "Here goes."


def test_a_room_that_does_not_exist_cannot_be_walked_into():
    assert hear("You walk down into the Cellar.", "go to the cellar")[0].faults[0].name == "progress"


def test_the_end_of_a_tag_from_a_broken_reply_is_not_shown():
    assert hear('op"/>You wait.', "wait")[1] == "You wait."
