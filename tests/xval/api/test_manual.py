"""The library does what its page and the README show."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]


def run_beside_the_readmes_files(folder, *arguments):
    readme = (ROOT / "README.md").read_text("utf-8")
    for name, text in re.findall(r"```python file=(\S+)\n(.*?)```", readme, re.DOTALL):
        (folder / name).write_text(text, "utf-8")
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_page(tmp_path):
    done = run_beside_the_readmes_files(tmp_path, "doctest", "-v", ROOT / "docs" / "library.md")
    assert done.returncode == 0 and "Trying:" in done.stdout, done.stdout


def test_the_readmes_test(tmp_path):
    done = run_beside_the_readmes_files(tmp_path, "pytest", "test_lock.py")
    assert "1 failed" in done.stdout and "one_inside fails after look(i=0)" in done.stdout
