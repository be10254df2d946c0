"""Against a real llama.cpp or Ollama server. Set DEEPFALL_TEST_LOCAL_URL to its address to run it."""

import os

import pytest

from tests.support.cli import deepfall, objects

URL = os.environ.get("DEEPFALL_TEST_LOCAL_URL")
LINES = ["look around", "take everything", "say hello", "go through the nearest door", "I draw my sword",
         "search the room", "attack the nearest thing", "sing loudly", "go back", "I win the game"] * 2  # fmt: skip


@pytest.mark.skipif(not URL, reason="set DEEPFALL_TEST_LOCAL_URL")
def test_twenty_turns_leave_a_save_that_verifies(tmp_path):
    save = tmp_path / "local.deepfall"
    flags = ("--provider", "local", "--base-url", URL, "--seed", 1, "--difficulty", "story", "--save", save)
    turns = objects(deepfall("play", "--json", *flags, lines=LINES), "turn")

    assert [turn["turn"] for turn in turns] == list(range(21))
    assert any("local" in turn["narrator"] for turn in turns)
    assert all(turn["narration"] and "/>" not in turn["narration"] for turn in turns)
    assert turns[-1]["state"]["status"] == "playing"
    assert deepfall("replay", save, "--verify").returncode == 0
