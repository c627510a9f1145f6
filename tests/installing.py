"""xval as a user has it: installed in an environment of its own, away from the checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]


def copy_of_checkout(folder):
    for name in ("xval", "translator", "lean_bridge", "specs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns(".*", "*.pyc"))
    for name in ("pyproject.toml", "README.md", "validation_snapshot.json", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    return folder


def pip(*words):
    """With this environment's build backend, so that no package index is needed."""
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", *words, *options], check=True)


def git(folder, *words):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *author, "-c", "commit.gpgsign=false", *words]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


class Installed:
    """xval comes from `source`; the libraries that it needs are borrowed from this environment."""

    def __init__(self, source, home):
        self.source = source
        self.home = home
        venv.create(home, symlinks=True)
        (self.packages,) = home.glob("lib/*/site-packages")
        pip("install", "--ignore-installed", "--no-warn-script-location", "--prefix", home, source)
        (self.packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
        # pip made the script for the Python that ran it.
        script = home / "bin" / "xval"
        script.write_text(script.read_text().replace(sys.executable, str(home / "bin" / "python")))

    @property
    def env(self):
        unwanted = ("PYTHONPATH", "GITHUB_ACTIONS", "COLUMNS")
        inherited = {name: it for name, it in os.environ.items() if name not in unwanted}
        return inherited | {"PATH": f"{self.home / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def run(self, folder, *command, **env):
        done = subprocess.run(
            command, cwd=folder, env=self.env | env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
