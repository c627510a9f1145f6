"""The runs that are made of an instance: a tour if it is small enough, and random runs."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from xval.driving.coverage import Coverage, Tally
from xval.driving.disabled import DisabledCalls
from xval.driving.oracle import Oracle
from xval.driving.walks import Follower, RandomRuns, Tour

FEWEST_RANDOM_STEPS, MOST_RANDOM_STEPS = 1000, 10_000
RANDOM_STEPS_PER_TRANSITION = 10


@dataclass(frozen=True)
class Effort:
    max_transitions: int = 100_000
    random_steps: int | None = None
    depth: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in (("max_transitions", 0), ("random_steps", 0), ("depth", 1)):
            if (value := getattr(self, name)) is not None and value < least:
                raise ValueError(f"{name} must be at least {least}, not {value}")


class Schedule:
    def __init__(self, oracle: Oracle, tally: Tally, effort: Effort) -> None:
        self._oracle, self._tally, self._effort = oracle, tally, effort
        self._random = Random(effort.seed)
        self.disabled = DisabledCalls(oracle, self._random)

    def follow(self, perform: Callable[[Callable[[Follower], None]], None]) -> Coverage:
        """`perform` starts a run, and hands it to the function that will lead it."""
        oracle, tally, effort = self._oracle, self._tally, self._effort
        transitions, missed = oracle.graph.explore(effort.max_transitions), 0
        if transitions is not None:
            tour = Tour(oracle, self.disabled, self._random)
            while tour.has_more():
                perform(tour.lead)
            missed = tour.calls_missed
        planned, budget = tally.steps, effort.random_steps
        if budget is None:
            budget = _default_budget(transitions)
        runs = RandomRuns(oracle, self.disabled, self._random, budget, effort.depth)
        while runs.has_more():
            perform(runs.lead)
        return tally.coverage(transitions, tally.steps - planned, missed)


def _default_budget(transitions: int | None) -> int:
    """A tour is not enough: code may remember how it came to a state, where the spec does not."""
    if transitions is None:
        return MOST_RANDOM_STEPS
    wanted = RANDOM_STEPS_PER_TRANSITION * transitions
    return min(max(wanted, FEWEST_RANDOM_STEPS), MOST_RANDOM_STEPS)
