"""The compiled machine is held to CPython. Here CPython's side is changed after translation."""

import pytest

from tests.xval.checks.test_instance import messages, verdicts
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval import LeadsTo, require
from xval.checks.context import Context, Tlc
from xval.checks.instance import check_instance
from xval.engines.selection import instance_claims
from xval.project.project import Project
from xval.project.settings import Settings

CLOCK = """
from typing import Self
from xval import *

class Clock(Spec):
    top: int = parameter()
    time: int

    @initial(time=lambda self: range(2))
    def start(self, time: int) -> None:
        self.time = time

    @action
    def tick(self) -> None:
        require(self.time < self.top)
        self.time += 1

    @action
    def rest(self) -> None:
        require(self.time == self.top)

    @invariant
    def in_range(self) -> bool:
        return self.time <= self.top

    @invariant(only={tick: lambda self: self.time < 30})
    def early(self) -> bool:
        return self.time <= 30

    @step_property
    def forward(self, after: Self) -> bool:
        return after.time > self.time

    Runs = contract("", weakly_fair(tick))

    @progress
    def ends(self) -> LeadsTo:
        return LeadsTo(True, self.time == self.top)
"""


def skips(self):
    require(self.time < self.top)
    self.time += 2 if self.time == 5 else 1


def halts_late(self):
    require(self.time < self.top - 1)
    self.time += 1


def starts_late(self, time):
    self.time = time + 1


def with_method(spec, name, method):
    for declaration in (spec.initial, *spec.actions, *spec.claims):
        if declaration.name == name:
            object.__setattr__(declaration, "method", method)
    return spec


@pytest.fixture
def judge(tmp_path):
    def run(name, method, top=40, engine="explorer"):
        path = tmp_path / "clock.py"
        path.write_text(CLOCK, encoding="utf-8")
        spec = with_method(compile_spec(path), name, method)
        project = Project(tmp_path, Settings())
        names = [claim.name for claim in instance_claims(spec)]
        context = Context(project, Tlc(project), engine, workers=2)
        return check_instance(spec, bind(spec.parameters, {"top": top}), names, context)

    return run


def test_the_same_machine_passes(judge):
    assert set(verdicts(judge("nothing", None)).values()) == {"pass"}


@pytest.mark.parametrize(
    ("name", "method", "said"),
    [
        ("tick", skips, "tick() gives time = 7 in CPython, but not in the compiled machine"),
        ("tick", halts_late, "no_stuck_state is false in CPython"),
        ("rest", lambda self: require(False), "no_stuck_state is false in CPython"),
        ("start", starts_late, "only CPython has the initial state time = 2"),
        ("in_range", lambda self: self.time != 9, "in_range() is false in CPython"),
        ("in_range", lambda self: 1 // (self.time - 9) < 5, "raises ZeroDivisionError"),
        ("early", lambda self: self.time != 9, "early() is false in CPython"),
        ("forward", lambda self, after: after.time != 9, "tick() breaks forward in CPython"),
        ("ends", lambda self: LeadsTo(True, False), "the goal of ends() is False in CPython"),
        (
            "ends",
            lambda self: LeadsTo(False, self.time == 40),
            "the premise of ends() holds in the",
        ),
    ],
)
def test_any_difference_is_a_failure(judge, name, method, said):
    result = judge(name, method)
    assert result["verdict"] == "fail" and said in messages(result)
    assert verdicts(result).get(name) != "pass"


@pytest.mark.parametrize("engine", ["explorer", "tlc"])
def test_a_difference_far_from_the_start_is_found(judge, engine):
    result = judge("in_range", lambda self: self.time < 45_000, top=50_000, engine=engine)
    (finding,) = result["findings"]
    assert "the engines disagree: in_range() is false" in finding["message"]
    assert int(finding["trace"]["steps"][-1]["state"]["time"]) >= 45_000
