"""The folder of saved campaigns."""

import re
import secrets
from itertools import count
from pathlib import Path

from deepfall.errors import DeepfallError
from deepfall.files import data_dir, files_in
from deepfall.store.campaign import Campaign

SUFFIX = ".deepfall"


def saves_dir() -> Path:
    return data_dir() / "saves"


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


def new_path(name: str) -> Path:
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:40]
    return unused(saves_dir() / f"{stem or 'campaign'}{SUFFIX}")


def unused(path: Path) -> Path:
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(name for name in names if not name.exists())


def latest_first() -> list[Path]:
    return sorted(files_in(saves_dir(), SUFFIX), key=lambda path: -path.stat().st_mtime_ns)


def describe(path: Path) -> str:
    try:
        campaign = Campaign.open(path, read_only=True)
    except DeepfallError:
        return "cannot be opened"
    campaign.close()
    world = campaign.world
    where = f"floor {world.floor.number}, {world.floor.setting}"
    state = {"playing": where, "won": "won", "dead": f"died on {where}"}[world.status]
    return f"{world.player.name}, {world.player.job} · {state} · turn {world.turn}"
