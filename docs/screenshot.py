"""Draws the README's picture from a fixed seed: python docs/screenshot.py"""

import asyncio
import re
import tempfile
from pathlib import Path

from deepfall.engine.game import Game
from deepfall.settings import Settings
from deepfall.tui.app import DeepfallApp

LINES = ["grab the spoon", "compliment the waitress", "climb on the lectern"]


async def main(folder: Path) -> None:
    game = Game.new(Settings(), folder / "save", seed=30, name="Nadia Pell", job="dental receptionist")
    for line in LINES:
        game.play(line)
    app = DeepfallApp(Settings(), game=game)
    async with app.run_test(size=(112, 34)) as pilot:
        await pilot.pause(0.5)
        svg = re.sub(
            r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL
        )  # it would be fetched
        Path(__file__).with_name("screenshot.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
