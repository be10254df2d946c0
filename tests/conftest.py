import os

import pytest
from hypothesis import settings

from deepfall.engine.game import Game
from deepfall.llm import client
from deepfall.settings import Settings
from tests.support.server import Server

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")

OPT_IN = ("DEEPFALL_TEST_",)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees a real key, endpoint, keyring, config or save."""
    for name in list(os.environ):
        ours = name.startswith(("ANTHROPIC_", "OPENAI_", "OPENROUTER_", "GEMINI_", "GOOGLE_", "DEEPFALL_"))
        if ours and not name.startswith(OPT_IN):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DEEPFALL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(client, "RETRY_WAITS", (0.01, 0.01))
    return tmp_path / "home"


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def game(tmp_path):
    game = Game.new(Settings(), tmp_path / "game.deepfall", seed=1)
    yield game
    game.close()
