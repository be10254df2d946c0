"""Installs that need a package index, so they run only when DEEPFALL_TEST_INSTALL is set, as it is in CI."""

import os
import subprocess
import sys
import sysconfig

import pytest

from tests.support.cli import ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("DEEPFALL_TEST_INSTALL"), reason="set DEEPFALL_TEST_INSTALL=1"
)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_game_has_its_prompts_and_themes(tmp_path, source):
    def run(*command, **options):
        return subprocess.run(
            command, check=True, capture_output=True, text=True, cwd=tmp_path, **options
        ).stdout

    pip, target = (sys.executable, "-m", "pip"), tmp_path / "site"
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    run(*pip, "install", "--no-deps", "--target", target, requirement)

    # -S keeps the checkout's own editable install out of sight; the dependencies are borrowed.
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(target), sysconfig.get_path("purelib")])}
    python = (sys.executable, "-S")
    assert str(target) in run(
        *python, "-c", "from deepfall.files import bundled; print(bundled('prompts'))", env=env
    )
    assert "FLOOR 1" in run(*python, "-m", "deepfall", "play", "--plain", input="look\n", env=env)
    assert "no mistakes" in run(*python, "-m", "deepfall", "prompt", "lint", env=env)
