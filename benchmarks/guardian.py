"""What the guardian costs a player in time.

python -m benchmarks.guardian [MORE.jsonl ...]

Each extra file has one JSON object a line with a `text` field, and is checked as narration.
"""

import json
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from deepfall.engine.output import Output
from deepfall.referee.cases import draft_of, read_cases
from deepfall.referee.passage import Passage
from deepfall.settings import Settings
from deepfall.studio.prompts import sample_beat
from deepfall.world.draft import Draft
from tests.support.server import Reply, Server
from tests.support.worlds import carvery_game, draft, hear

TOKEN, TOKENS, RATE, RUNS = 4, 160, 60, 5  # characters a token, tokens a reply, tokens a second
SCENERY = "The heat lamps tick over a joint the size of a matchbox. "
CLAIM = "You slide the gravy boat into your coat, still warm. "
BODY = (
    "Len watches the door, as he has since the party of fourteen rang to say that they were parking. "
    '"They will be here any minute," he says. "I have given them the window." '
    "A single pea rolls past, going the other way, and does not stop to explain. "
    "Behind the counter a laminated sign apologises for the noise, and a smaller one apologises for the sign. "
    "The carpet is patterned so that nothing which happens here will show. "
    "Somewhere a timer goes off, and nobody can remember what it was for. "
    "Len turns a page of the diary and writes the same booking in again, more firmly. "
)
TAG = '<take item="gravy boat"/>'


def reply(opening: str, ending: str = "") -> str:
    return (opening + BODY)[: TOKEN * TOKENS - len(ending) - 2].rstrip() + ". " + ending


def first_text(text: str, typed: str) -> tuple[float, float]:
    """Median seconds from Enter to the first prose, and to the end of the turn."""
    times = []
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        game = carvery_game(Path(folder) / "save", Settings(provider="local", base_url=server.url, model="m"))
        game.narrator.warm_up()
        for _ in range(RUNS):
            server.say(Reply(text, chunk=TOKEN, delay=1 / RATE))
            heard: list[float] = []

            def listen(output: Output, heard: list[float] = heard) -> None:
                heard.append(time.perf_counter())

            began = time.perf_counter()
            assert not game.play(typed, listen).faults
            times.append((heard[0] - began, time.perf_counter() - began))
            game.undo()
        game.close()
    return statistics.median(first for first, _ in times), statistics.median(whole for _, whole in times)


def checking(start: Draft, text: str) -> float:
    """Seconds of checking, with the text arriving a token at a time."""
    began = time.perf_counter()
    passage = Passage(start)
    passage.pour(text[at : at + TOKEN] for at in range(0, len(text), TOKEN))
    passage.finish()
    return time.perf_counter() - began


def best(measure: Callable[[], float]) -> float:
    return min(measure() for _ in range(RUNS * 3))


def main() -> None:
    live = sample_beat(1, "look around").draft
    for name, text, typed in (
        ("scenery first", reply(SCENERY), "wait"),
        ("claim first, tag first", reply(TAG + CLAIM), "take the gravy boat"),
        ("claim first, tags last", reply(CLAIM, TAG), "take the gravy boat"),
    ):
        first, whole = first_text(text, typed)
        start = draft(typed)
        cost = statistics.median(checking(start, text) for _ in range(50))
        print(
            f"{name:<24} first text {first:.2f} s of {whole:.2f} s ({first / whole:.3f}); checking {cost * 1000:.1f} ms"
        )

    cases = [case for path in sorted(Path("tests/cases").glob("*.jsonl")) for case in read_cases(path)]
    groups = {"labelled cases": [(draft_of(case), case.narration) for case in cases]}
    for path in map(Path, sys.argv[1:]):
        groups[path.name] = [
            (live, json.loads(line)["text"]) for line in path.read_text("utf-8").splitlines()
        ]
    for name, passages in groups.items():
        costs = [checking(start, text) for start, text in passages]
        print(f"{name:<24} {len(costs)} passages, median {statistics.median(costs) * 1000:.1f} ms")

    unpunctuated = re.sub(r'"[^"]*"|[.,]', "", reply(SCENERY))
    for name, text in (("with full stops", reply(SCENERY)), ("without", unpunctuated)):
        assert not hear(text * 10, start=live)[0].faults  # or it would stop early
        once, tenfold = (best(lambda size=size, text=text: checking(live, text * size)) for size in (1, 10))
        print(f"ten times as long, {name:<16} takes {tenfold / once:.1f} times as long")


if __name__ == "__main__":
    main()
