"""A growing collection of reachable states, each of which is checked against the goals."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from translator import ir
from xval.engines.cpython import Machine
from xval.engines.traces import State
from xval.prove.search.refutation import Disproved, shortened
from xval.prove.search.samples import Sample, Sampler, first_broken
from xval.prove.search.statements import Statement
from xval.prove.search.system import System
from xval.prove.search.unrolling import Unrolling

STEPS_PER_RUN = 20
MOST_KEPT = 30_000
MOST_REPEATS = 4
FRESH_STARTS = 0.25


class Reachable:
    """Raises `Disproved` on a state that breaks a goal.

    Most runs go on from a milestone: a state in which some action has just been taken for the
    first time, or the second, and so on. So steps that take a long preparation are common too.
    """

    def __init__(
        self,
        goals: Sequence[Statement],
        instances: Sequence[ir.Instance],
        sampler: Sampler,
        least_system: System,
    ) -> None:
        self._goals = goals
        self._instances = instances
        self.sampler = sampler
        self._random = Random(0)
        self._seen: set[tuple[Machine, State]] = set()
        self._milestones: dict[tuple[str, int], list[tuple[Sample, Counter[str]]]] = {}
        self._runs = 0
        self._least_system = least_system
        self._unrollings: dict[System, Unrolling] = {}
        self._challenged: set[tuple[Statement, System]] = set()
        self.samples: list[Sample] = []

    def add(self, sample: Sample) -> bool:
        """Whether it is new."""
        if (sample.machine, sample.state) in self._seen:
            return False
        if goal := first_broken(self._goals, sample):
            raise Disproved(shortened(goal, sample, self.sampler))
        if len(self.samples) < MOST_KEPT:
            self._seen.add((sample.machine, sample.state))
            self.samples.append(sample)
        return True

    def challenge(self, statement: Statement, system: System) -> list[Sample]:
        """The states of a run that ends where it is false, if the solver finds one at first try."""
        system = max(system, self._least_system, key=lambda it: it.size)
        if (statement, system) in self._challenged:
            return []
        self._challenged.add((statement, system))
        if system not in self._unrollings:
            self._unrollings[system] = Unrolling(system)
        run = self._unrollings[system].run_against(statement, self.sampler)
        for sample in run:
            self.add(sample)
        return run[::-1]

    def extend(self, steps: int) -> list[Sample]:
        """Take about this many more steps. Gives the new states."""
        news = []
        while steps > 0:
            start, taken = self._starting_point()
            steps -= 1
            if start is None:
                continue
            if self.add(start):
                news.append(start)
            for sample in self.sampler.run(start, STEPS_PER_RUN):
                assert sample.step is not None
                steps -= 1
                action = sample.step.action
                taken = taken + Counter([action])
                if self.add(sample):
                    news.append(sample)
                    if len(self.samples) < MOST_KEPT:
                        milestone = action, min(taken[action], MOST_REPEATS)
                        self._milestones.setdefault(milestone, []).append((sample, taken))
        return news

    def _starting_point(self) -> tuple[Sample | None, Counter[str]]:
        self._runs += 1
        if self._runs <= len(self._instances):
            return self.sampler.start(self._instances[self._runs - 1]), Counter()
        if not self._milestones or self._random.random() < FRESH_STARTS:
            return self.sampler.start(self._random.choice(self._instances)), Counter()
        # Of two milestones the rarer, and of two of its states the one that took fewer steps.
        options = min(self._random.choices(list(self._milestones.values()), k=2), key=len)
        return min(self._random.choices(options, k=2), key=lambda option: option[1].total())
