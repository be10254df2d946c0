"""Which campaign the player asked for."""

from dataclasses import dataclass
from pathlib import Path

from deepfall.engine.game import Game
from deepfall.settings import Settings
from deepfall.store.campaign import is_blank
from deepfall.world.state import Mode


@dataclass(frozen=True, slots=True)
class Launch:
    save: Path | None = None
    seed: int | None = None
    name: str | None = None
    job: str | None = None
    difficulty: Mode | None = None

    @property
    def resumes(self) -> bool:
        return self.save is not None and not is_blank(self.save)

    def start(self, settings: Settings) -> Game:
        if self.save and self.resumes:
            return Game.resume(settings, self.save)
        difficulty = self.difficulty or "standard"
        return Game.new(
            settings, self.save, seed=self.seed, name=self.name, job=self.job, difficulty=difficulty
        )
