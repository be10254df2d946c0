#!/usr/bin/env python3
"""Runs Deepfall from a checkout, first setting up `.venv` if it is missing or out of date.

python3 run.py [ARGS]        the game, or any `deepfall` command
python3 run.py test [ARGS]   the tests
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "constraints.txt"


def has_pip() -> bool:
    return (
        PYTHON.exists()
        and subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0
    )


def set_up(extras: str) -> None:
    wanted = hashlib.sha256(
        (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes() + bytes(ROOT)
    ).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv. This takes a minute, once.", file=sys.stderr)
    if not has_pip() and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr):
        sys.exit("Could not create .venv. On Debian or Ubuntu, install python3-venv and try again.")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", PINS.name]
    if subprocess.call([*install, "-e", f".{extras}"], cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("Could not install the dependencies. Check the network and try again.")
    stamp.write_text(wanted)


def main(args: list[str]) -> int:
    if tuple(sys.version_info) < (3, 11):
        sys.exit(f"Deepfall needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if args[:1] == ["test"]:
        set_up("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *args[1:]], cwd=ROOT)
    set_up("")
    game = subprocess.Popen([PYTHON, "-P", "-m", "deepfall", *args])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the game's to handle
    return game.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
