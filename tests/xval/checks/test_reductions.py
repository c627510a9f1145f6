"""Reductions that are right within the budget that validates them, and wrong further out."""

import pytest

from tests.xval.checks.test_instance import messages, verdicts

pytestmark = pytest.mark.parametrize("engine", ["explorer", "python"])

TICKETS = """
from typing import Self
from xval import *

class Tickets(Spec):
    budget: int | None = parameter(None)
    used: int
    ticket: int
    broken: bool

    @initial
    def start(self) -> None:
        self.used, self.ticket, self.broken = 0, 0, False

    @action
    def take(self) -> None:
        if self.budget is not None:
            require(self.used < self.budget)
            self.used += 1
        self.ticket += 1

    @action
    def idle(self) -> None:
        pass

    @reduction(validate=[{"budget": 2}])
    def cap(self) -> None:
        self.ticket = min(self.ticket, 2)

    @invariant
    def fits(self) -> bool:
        return not self.broken

    @step_property
    def grows(self, after: Self) -> bool:
        return after.ticket > self.ticket
"""
FAR = {"min(self.ticket, 2)": "min(self.ticket, 8000)"}


def test_a_right_reduction_passes(check, engine):
    result = check(TICKETS, reduce=True, engine=engine)
    assert result["verdict"] == "pass" and "one step beyond" in result["reduction"]
    assert verdicts(result)["grows"] == "not checked"


def test_a_claim_that_is_false_past_the_budget_has_a_real_run(check, engine):
    result = check(TICKETS, {"not self.broken": "self.ticket < 9"}, reduce=True, engine=engine)
    trace = result["claims"]["fits"]["trace"]
    assert (trace["instance"], len(trace["steps"])) == ("budget=None", 10)
    assert "the reduction cap is wrong on the unreduced instance" in messages(result)


def test_a_claim_that_the_reduction_leaves_out_can_still_fail(check, engine):
    change = {"after.ticket > self.ticket": "after.ticket != 50"}
    assert verdicts(check(TICKETS, change, reduce=True, engine=engine))["grows"] == "fail"


@pytest.mark.parametrize(
    "change",
    [
        {"not self.broken": "self.ticket <= 8000"},
        {"        pass": "        self.broken = self.ticket > 8000"},
        {"        pass": "        assert self.ticket <= 8000"},
    ],
)
def test_a_fault_one_step_beyond_a_far_reduced_state(check, engine, change):
    result = check(TICKETS, FAR | change, claims=["fits"], reduce=True, engine=engine)
    assert "is wrong one unreduced step beyond a reduced state" in messages(result)
    assert result["verdict"] == "fail" and "reduction" not in result
    assert result["findings"][0]["trace"]["steps"][-1]["state"]["ticket"] == "8001"


def test_a_fault_that_only_a_long_walk_reaches(check, engine):
    """The log makes the nearest states shallow."""
    changes = {
        "    broken: bool": "    broken: bool\n    log: list[bool]",
        "0, 0, False": "0, 0, False\n        self.log = []",
        "def take(self)": "def take(self, side: bool)",
        "self.ticket += 1": "self.ticket += 1\n        self.log.append(side)",
        "min(self.ticket, 2)": "min(self.ticket, 2)\n        self.log = []",
        "not self.broken": "self.ticket < 60",
    }
    result = check(TICKETS, changes, claims=["fits"], reduce=True, engine=engine)
    assert verdicts(result)["fits"] == "fail"
