"""What a run or a check must not pass, or pass in silence."""

import os
import subprocess
import sys

import pytest

TANK = """
from typing import Self
from xval import *

class Tank(Spec):
    size: int = parameter()
    level: int

    instances = [instance(size=2), instance(size=1, deep=True)]

    @initial
    def start(self) -> None:
        self.level = 0

    @action
    def fill(self) -> None:
        require(self.level < self.size)
        self.level += 1

    @action
    def drain(self) -> None:
        self.level = 0

    @scenario(size=4)
    def fill_up(self) -> None:
        self.fill()
        self.fill()
        self.fill()
        self.drain()
"""


@pytest.fixture
def tank(tmp_path):
    def run(claim, *arguments, **environment):
        (tmp_path / "tank.py").write_text(f"{TANK}\n{claim}\n", encoding="utf-8")
        command = [sys.executable, "-m", "xval", arguments[0], "tank.py", *arguments[1:]]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )

    return run


def claim(decorator, body, arguments=""):
    return f"    @{decorator}\n    def mine(self{arguments}) -> bool:\n        return {body}"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (claim("invariant", "self.level <= 2"), "at line 28, mine() is false"),
        (claim("invariant", "6 // (3 - self.level) > 0"), "mine raises ZeroDivisionError"),
        (
            claim("step_property", "self.level - after.level < 3", ", after: Self"),
            "at line 29, drain() breaks mine",
        ),
        (
            claim("invariant(only={drain: lambda self: False})", "self.level <= 2"),
            "mine() is false",
        ),
    ],
)
def test_a_scenario_is_held_to_the_claims(tank, text, said):
    done = tank(text, "run", "--only", "tlc", "--full")
    assert done.returncode == 1 and said in done.stdout
    rows = [line.split()[:2] for line in done.stdout.splitlines()]
    assert ["mine", "failed"] in rows and ["fill_up", "failed"] in rows


def test_a_restricted_invariant_says_nothing_of_a_scenario_outside_its_runs(tank):
    text = claim("invariant(only={fill: lambda self: self.level < 1})", "self.level <= 1")
    assert tank(text, "run", "--only", "tlc").returncode == 0


@pytest.mark.parametrize(
    "decorator",
    ["invariant(k=lambda self: range(self.level - 2))", "law(k=lambda self: range(2, self.size))"],
)
def test_a_claim_whose_domain_is_always_empty_is_vacuous(tank, decorator):
    text = claim(decorator, "k >= 0", ", k: int")
    done = tank(text, "run", "--only", "tlc")
    assert done.returncode == 1 and "no instance can judge mine" in done.stdout
    for engine in ("explorer", "python"):
        assert tank(text, "check", "--engine", engine, "--claim", "mine").returncode == 3
        assert (
            tank(text, "check", "--engine", engine, "--claim", "mine", "--set", "size=3").returncode
            == 0
        )


def test_what_is_left_out_is_said(tank):
    ran, checked = tank("", "run", "--only", "tlc"), tank("", "check", "--engine", "explorer")
    assert ran.returncode == 0 and "2 claims (all built in)" in ran.stdout
    assert "left out      size=1; add --deep" in ran.stdout
    assert checked.returncode == 0 and "Tank makes no claim of its own" in checked.stdout
    assert "Scenarios left to `xval run`: fill_up." in checked.stdout
    assert "Instances left to `xval run --deep`: size=1." in checked.stdout


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "latin-1"])
def test_no_output_encoding_is_a_crash(tank, encoding):
    text = claim("invariant", "self.level < 2").replace("mine", "待機")
    done = tank(text, "check", "--engine", "explorer", PYTHONIOENCODING=encoding)
    assert (done.returncode, done.stderr) == (1, "")


def test_a_counterexample_is_printed_once(tank):
    text = claim("invariant", "self.level < 2")
    fresh, cached = (tank(text, "check", "--engine", "explorer").stdout for _ in range(2))
    assert fresh.count("initial state") == 1
    assert cached.replace(", cached", "") == fresh.replace(", cached", "")
