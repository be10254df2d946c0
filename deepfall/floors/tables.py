"""The shape of `floor_themes/`, checked as it loads. `docs/themes.md` describes it for authors."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from deepfall.files import bundled, files_in, folded_keys, read_toml, validated
from deepfall.settings import AnyCase
from deepfall.text import inert, one_line
from deepfall.world.state import Stat, Trait


def _prose(text: str) -> str:
    if slot := next((slot for slot in re.findall(r"\{\w*\}", text) if slot.lower() != "{thing}"), None):
        raise ValueError(f"{slot} is not a slot; only {{thing}} is")
    if not (clean := inert(one_line(text))):
        raise ValueError("should not be empty")
    return clean


Text = Annotated[str, AfterValidator(_prose)]
Pool = Annotated[tuple[Text, ...], Field(min_length=1)]
Occasion = Literal[
    "greet", "idle", "talk", "habit", "attack", "hurt", "death", "pleased", "offended", "gift", "secret",
    "objection", "yield",
]  # fmt: skip


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, data: Any) -> Any:
        return folded_keys(data) if isinstance(data, dict) else data


class ItemEntry(Entry):
    name: Text
    description: Text
    traits: tuple[Annotated[Trait, AnyCase], ...] = ()


class RoomEntry(Entry):
    name: Text
    description: Text
    scenery: dict[Text, Text] = {}
    items: tuple[ItemEntry, ...] = ()


class CharacterEntry(Entry):
    name: Text
    role: Text
    pronoun: Annotated[Literal["he", "she", "they", "it"], AnyCase]
    description: Text
    voice: Text
    wants: Text
    fears: Text
    likes: Annotated[Trait, AnyCase]
    items: tuple[ItemEntry, ...] = ()
    lines: dict[Annotated[Occasion, AnyCase], Pool] = {}


class BossEntry(CharacterEntry):
    secret: Text


class LockEntry(Entry):
    key: ItemEntry
    shut: Text


class Setting(Entry):
    name: Text
    arrival: Text
    stairs: Text
    cliffhanger: Text
    ambience: Pool
    mishaps: Pool
    lock: LockEntry
    rooms: tuple[RoomEntry, ...] = Field(min_length=6)
    people: tuple[CharacterEntry, ...] = Field(min_length=2)
    monster: CharacterEntry
    boss: BossEntry

    @model_validator(mode="after")
    def _rooms_differ(self) -> Self:
        names = [room.name.casefold() for room in self.rooms]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"rooms: two are called {twice}")
        return self


class Condition(Entry):
    name: Text
    arrival: Text
    ambience: Pool
    harder: Annotated[Stat, AnyCase]
    easier: Annotated[Stat, AnyCase]


class Aesthetic(Entry):
    name: Text
    arrival: Text
    ambience: Pool
    asides: Pool
    colour: str = Field(pattern=r"^#[0-9a-fA-F]{6}$")


class _Conditions(Entry):
    conditions: tuple[Condition, ...]


class _Aesthetics(Entry):
    aesthetics: tuple[Aesthetic, ...]


@dataclass(frozen=True, slots=True)
class Themes:
    settings: tuple[Setting, ...]
    conditions: tuple[Condition, ...]
    aesthetics: tuple[Aesthetic, ...]


@lru_cache(maxsize=4)
def load_themes(extra: Path | None = None) -> Themes:
    settings: dict[str, Setting] = {}
    conditions: dict[str, Condition] = {}
    aesthetics: dict[str, Aesthetic] = {}
    for folder in filter(None, (bundled("floor_themes"), extra)):
        for path in files_in(folder, ".toml"):
            # What a file holds, not where it is, says what kind it is.
            data = folded_keys(read_toml(path))
            if "conditions" in data:
                conditions |= {e.name.casefold(): e for e in validated(_Conditions, data, path).conditions}
            elif "aesthetics" in data:
                aesthetics |= {e.name.casefold(): e for e in validated(_Aesthetics, data, path).aesthetics}
            else:
                setting = validated(Setting, data, path)
                settings[setting.name.casefold()] = setting
    # Sorted, so that a seed does not depend on how the files are named.
    return Themes(
        tuple(entry for _, entry in sorted(settings.items())),
        tuple(entry for _, entry in sorted(conditions.items())),
        tuple(entry for _, entry in sorted(aesthetics.items())),
    )
