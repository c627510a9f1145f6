"""Limits within one state and one trace, and searches that end early."""

import pytest

from tests.xval.checks.test_instance import messages, verdicts
from xval.reports import terminal

BOTH = pytest.mark.parametrize("engine", ["explorer", "python"])

WIDE = """
from xval import *

class Wide(Spec):
    top: int = parameter()
    kinds: int = parameter(1_000_000_000)
    n: int

    @initial
    def start(self) -> None:
        self.n = 0

    @action(a=lambda self: range(self.top), b=lambda self: range(self.top))
    def pick(self, a: int, b: int) -> None:
        require(self.n == 0)
        self.n = (a * self.top + b) % self.kinds

    @proper_end
    def done(self) -> bool:
        return True
"""
COUNTER = """
from xval import *

class Counter(Spec):
    top: int = parameter()
    n: int

    @initial
    def start(self) -> None:
        self.n = 0

    @action
    def up(self) -> None:
        self.n += 1

    @invariant
    def small(self) -> bool:
        return self.n < self.top

    @invariant
    def fairly_small(self) -> bool:
        return self.n < 2 * self.top
"""


@BOTH
def test_the_limit_holds_among_one_states_successors(check, engine):
    result = check(WIDE, top=30_000, limit=1000, engine=engine)
    assert (result["verdict"], result["states"]) == ("incomplete", 1001)


@BOTH
def test_the_limit_holds_among_the_initial_states(check, engine):
    domains = "a=lambda self: range(self.top), b=lambda self: range(self.top)"
    changes = {
        "@initial": f"@initial({domains})",
        "start(self)": "start(self, a: int, b: int)",
        "self.n = 0": "self.n = a * self.top + b",
    }
    result = check(WIDE, changes, top=30_000, limit=1000, engine=engine)
    assert (result["verdict"], result["states"]) == ("incomplete", 1001)


def test_many_steps_to_few_states_are_within_the_limit(check):
    result = check(WIDE, top=400, kinds=90, limit=100, engine="explorer")
    assert (result["verdict"], result["states"], result["transitions"]) == ("pass", 90, 160_000)


@pytest.mark.parametrize("engine", ["explorer", "python", "tlc"])
def test_a_search_ends_when_nothing_is_open(check, engine):
    result = check(COUNTER, claims=["small", "fairly_small"], top=5, engine=engine)
    assert set(verdicts(result).values()) == {"fail"} and not result["findings"]
    assert result["states"] == 12


@BOTH
def test_a_search_goes_on_while_a_claim_is_open(check, engine):
    result = check(COUNTER, top=5, limit=500, engine=engine)
    assert verdicts(result)["small"] == "fail"
    assert verdicts(result)["no_stuck_state"] == "incomplete"
    assert "hit the limit of 500 states" in messages(result)


@BOTH
def test_a_counterexample_is_heard_of_before_the_search_goes_on(check, engine):
    class Heard(BaseException):
        pass

    def hear(spec, name, claim):
        raise Heard(name, len(claim["trace"]["steps"]))

    with pytest.raises(Heard) as heard:
        check(COUNTER, top=5, limit=10**9, engine=engine, on_failure=hear)
    assert heard.value.args == ("small", 6)


def test_a_long_trace_is_whole_as_data_and_short_on_screen(check):
    trace = check(COUNTER, claims=["small"], top=3000, engine="explorer")["claims"]["small"][
        "trace"
    ]
    lines = list(terminal.trace_lines(trace))
    assert len(trace["steps"]) == 3001 and len(lines) < 110
    assert any("2,951 steps left out" in line for line in lines)
    last = next(k for k, line in enumerate(lines) if line.startswith(" 3000 "))
    assert lines[last + 1].endswith("n = 3000")


def test_a_very_long_trace_loses_its_middle(check):
    result = check(COUNTER, claims=["small"], top=50_000)
    steps = result["claims"]["small"]["trace"]["steps"]
    assert len(steps) == 1000 and not result["findings"]
    assert all(step["state"]["n"] == str(step["position"]) for step in steps)
    assert steps[-1]["position"] == 50_000
