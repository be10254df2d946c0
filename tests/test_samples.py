"""Every format that has been released still opens whole, verifies and plays on."""

import shutil

import pytest

from deepfall.engine.game import Game
from deepfall.settings import Settings
from tests.support.cli import ROOT


@pytest.mark.parametrize(("name", "turns", "floor"), [("model-narrated.deepfall", 30, 2)])
def test_a_sample_campaign(tmp_path, name, turns, floor):
    game = Game.resume(Settings(), shutil.copy(ROOT / "saves" / name, tmp_path / name))
    assert (game.world.turn, game.world.floor.number) == (turns, floor)
    assert game.campaign.verify() == turns + 1
    game.play("look around")
    game.undo()
    game.retry()
    assert game.campaign.verify() == turns + 1
