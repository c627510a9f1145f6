"""The bootstrap script, on a stand-in project with no dependencies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "stand-in"
version = "1"
scripts = {xval = "stand_in:main"}
"""


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "a checkout"
    (root / "stand_in").mkdir(parents=True)
    (root / "pyproject.toml").write_text(PROJECT)
    main = "import sys\ndef main():\n    print(sys.argv[1:])\n    return 7\n"
    (root / "stand_in" / "__init__.py").write_text(main)
    shutil.copy(Path(__file__).parents[1] / "bootstrap.py", root)
    return root


def bootstrap(root, *arguments, **env):
    command = [sys.executable, root / "bootstrap.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | env)


def test_only_a_finished_install_counts(root):
    broken = bootstrap(root, "run", PIP_CONSTRAINT=str(root / "absent"))
    assert (broken.returncode, broken.stdout) == (3, "")
    assert "pip could not install xval" in broken.stderr
    (root / ".venv" / "half-written").touch()

    first = bootstrap(root, "run", "a b")
    assert (first.returncode, first.stdout) == (7, "['run', 'a b']\n")
    assert not (root / ".venv" / "half-written").exists()

    again = bootstrap(root, "audit")
    assert (again.stdout, again.stderr) == ("['audit']\n", "")


def test_a_persons_own_environment_is_left_alone(root):
    (root / ".venv").mkdir()
    (root / ".venv" / "mine").touch()
    assert bootstrap(root, "run").returncode == 2
    assert (root / ".venv" / "mine").exists()
