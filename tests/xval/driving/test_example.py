"""The lease on sqlite follows its spec, and each planted bug is found and shrunk."""

import subprocess
import sys

import pytest

from tools.benchmark.driving import BUGS, EXAMPLE, load, with_hypothesis, with_xval


def test_the_example_passes_as_its_docstring_runs_it():
    command = [sys.executable, "-B", "-m", "pytest", "-s", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=EXAMPLE.parent, capture_output=True, text=True)
    assert done.returncode == 0 and "all 682 transitions" in done.stdout, done.stdout


@pytest.mark.parametrize(("bug", "length"), list(zip(BUGS, [3, 4, 4, 5, 6], strict=True)))
def test_a_planted_bug_is_shrunk_to_its_shortest_run(bug, length):
    assert with_xval(*load(bug), seed=0).length == length


def test_the_hypothesis_machine_finds_a_bug_and_nothing_else(monkeypatch):
    assert with_hypothesis(*load(next(iter(BUGS))), seed=0).length >= 3
    monkeypatch.setattr("tools.benchmark.driving.MOST_EXAMPLES", 10)
    correct = with_hypothesis(*load(None), seed=0)
    assert correct.steps > 100 and not correct.length
