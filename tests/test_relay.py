import pytest

from deepfall.errors import DeepfallError
from deepfall.settings import Settings
from tests.support.worlds import carried, carvery_game


def test_a_request_is_a_file_and_so_is_its_reply(tmp_path):
    folder = tmp_path / "relay"
    folder.mkdir()
    (folder / "0001.reply.txt").write_text("A stale reply.")
    game = carvery_game(tmp_path / "save", Settings(provider="relay", relay_dir=folder, timeout=10))

    def answer(output):
        if "0002.reply.txt" in output.text:
            (folder / "0002.reply.txt").write_bytes('<take item="mop"/> You take it.\r\n'.encode("utf-8-sig"))

    assert game.play("take the mop", answer).narration == "You take it."
    assert "mop" in carried(game.world)
    assert (folder / "0002.request.txt").read_text(encoding="utf-8").endswith("[Player] take the mop\n")


def test_an_unanswered_request_times_out(tmp_path):
    game = carvery_game(tmp_path / "save", Settings(provider="relay", timeout=0.2))
    with pytest.raises(DeepfallError, match="timed out"):
        game.play("wait")
