"""Choosing a saved campaign."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Label, OptionList

from deepfall.engine import saves
from deepfall.text import printable


class LoadScreen(Screen[Path | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss(None)", "Back")]

    def __init__(self) -> None:
        super().__init__()
        self._paths = saves.latest_first()

    def compose(self) -> ComposeResult:
        with Vertical(classes="form"):
            yield Label("Load a campaign", classes="heading")
            yield OptionList(*map(_entry, self._paths))
        yield Footer()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._paths[event.option_index])


def _entry(path: Path) -> Content:
    return Content.assemble((printable(path.stem), "bold"), "\n", printable(saves.describe(path)))
