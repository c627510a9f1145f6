"""A constraint bounds the search, and leaves the machine as it is."""

import pytest

from tests.xval.checks.test_instance import messages, verdicts

pytestmark = pytest.mark.parametrize("engine", ["tlc", "python"])

CLOCK = """
from typing import Self
from xval import *

class Clock(Spec):
    time: int
    rung: bool

    @initial
    def start(self) -> None:
        self.time, self.rung = 0, False

    @action
    def tick(self) -> None:
        self.time += 1

    @action
    def ring(self) -> None:
        require(not self.rung)
        self.rung = True

    @constraint
    def early(self) -> bool:
        return self.time <= 3

    @invariant
    def sane(self) -> bool:
        return self.time >= 0

    @invariant(only={ring: lambda self: False})
    def quiet(self) -> bool:
        return not self.rung
"""
PROGRESS = """
    Works = contract("", weakly_fair(tick), weakly_fair(ring))

    @progress
    def rings(self) -> LeadsTo:
        return LeadsTo(self.time == 0, self.rung)
"""


def test_states_past_the_bound_are_neither_counted_nor_stuck(check, engine):
    result = check(CLOCK, engine=engine)
    assert (result["verdict"], result["states"], result["transitions"]) == ("pass", 8, 12)
    assert {it["reason"] for it in result["claims"].values()} == {"within the constraint early"}


def test_the_first_states_past_the_bound_are_still_judged(check, engine):
    result = check(CLOCK, {"self.time >= 0": "self.time <= 3"}, claims=["sane"], engine=engine)
    assert verdicts(result) == {"sane": "fail"} and not result["findings"]


def test_a_constraint_that_no_initial_state_meets(check, engine):
    result = check(CLOCK, {"self.time <= 3": "self.time > 3"}, claims=["sane"], engine=engine)
    assert messages(result) == "no initial state meets the constraint"


@pytest.mark.parametrize("contract", ["weakly_fair(tick), weakly_fair(ring)", "weakly_fair(tick)"])
def test_progress_that_is_still_waiting_at_the_bound_does_not_pass(check, engine, contract):
    """Every fair run leaves the bound, so a search within it finds no counterexample."""
    changes = {"weakly_fair(tick), weakly_fair(ring)": contract}
    result = check(CLOCK + PROGRESS, changes, engine=engine)
    assert result["verdict"] == verdicts(result)["rings"] == "incomplete"


def test_progress_within_the_bound_passes_or_fails(check, engine):
    prompt = {"        self.time += 1": "        require(self.rung)\n        self.time += 1"}
    assert check(CLOCK + PROGRESS, prompt, engine=engine)["verdict"] == "pass"
    result = check(CLOCK + PROGRESS, prompt | {", weakly_fair(ring)": ""}, engine=engine)
    assert verdicts(result)["rings"] == "fail" and not result["findings"]
