import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "deepfall"]


def deepfall(*args, lines=()):
    typed = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(
        [*COMMAND, *map(str, args)], input=typed, capture_output=True, encoding="utf-8", cwd=ROOT
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def objects(done, kind=None):
    found = [json.loads(line) for line in done.stdout.splitlines()]
    return [entry for entry in found if kind is None or entry["type"] == kind]
