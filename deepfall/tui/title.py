"""The title screen."""

from dataclasses import dataclass
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from deepfall.engine import reports, saves
from deepfall.settings import Settings
from deepfall.text import printable

LOGO = """\
█▀▀▄ █▀▀▀ █▀▀▀ █▀▀█ █▀▀▀ █▀▀█ █    █
█  █ █▀▀  █▀▀  █▀▀▀ █▀▀  █▀▀█ █    █
▀▀▀  ▀▀▀▀ ▀▀▀▀ ▀    ▀    ▀  ▀ ▀▀▀▀ ▀▀▀▀"""


class TitleScreen(Screen[None]):
    @dataclass
    class Chosen(Message):
        choice: str
        save: Path | None = None

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._latest: Path | None = None

    def compose(self) -> ComposeResult:
        with Vertical(id="title"):
            yield Static(LOGO, id="logo")
            yield Static("Twelve floors. Live. Please mind the step.", id="tagline")
            yield OptionList(id="menu")

    def on_screen_resume(self) -> None:
        self.show(self._settings)

    def show(self, settings: Settings) -> None:
        self._settings = settings
        self._latest = next(iter(saves.latest_first()), None)
        summary = saves.describe(self._latest) if self._latest else "nothing saved yet"
        menu = self.query_one(OptionList)
        menu.set_options([
            _option("new", "New game"),
            _option("continue", "Continue", summary, disabled=not self._latest),
            _option("load", "Load", disabled=not self._latest),
            _option("narrator", "Narrator", reports.narrator(settings)),
            _option("quit", "Quit"),
        ])  # fmt: skip
        menu.highlighted = 1 if self._latest else 0
        menu.focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        choice = event.option.id or ""
        self.post_message(self.Chosen(choice, self._latest if choice == "continue" else None))


def _option(choice: str, label: str, note: str = "", *, disabled: bool = False) -> Option:
    return Option(Content.assemble((f"{label:<10}", "bold"), printable(note)), id=choice, disabled=disabled)
