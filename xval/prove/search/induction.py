"""Keeps track of which statements each one rests on, at each size, and finds those that fail."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from translator import ir
from xval.engines.traces import State
from xval.prove.search.statements import Statement
from xval.prove.search.system import System

QUESTIONS_PER_SOLVER = 150


@dataclass(frozen=True)
class Failure:
    """The statement is false in `after`, which follows `state`, or else is an initial state."""

    statement: Statement
    system: System
    instance: ir.Instance
    state: State | None
    after: State


class Induction:
    def __init__(self, systems: Sequence[System]) -> None:
        self.systems = systems
        self._supports: dict[tuple[System, Statement], list[Statement]] = {}
        self._initially: set[tuple[System, Statement]] = set()
        self._questions = dict.fromkeys(systems, 0)

    def failure(self, goals: Sequence[Statement], pool: Sequence[Statement]) -> Failure | None:
        """At the smallest size, among the goals and what they rest on.

        The `pool` is what they may rest on, the most welcome first.
        """
        available = set(pool)
        needed = list(goals)
        while True:
            known = len(needed)
            for system in self.systems:
                # This list grows as it is read.
                for statement in needed:
                    support = self._supports.get((system, statement))
                    if support is None or not available.issuperset(support):
                        likely = [it for it in pool if it in needed]
                        if failure := self._settle(system, statement, likely, pool):
                            return failure
                    needed += [it for it in self._supports[system, statement] if it not in needed]
                if system is self.systems[0]:
                    known = len(needed)
            if len(needed) == known:
                return None

    def needed(self, goals: Iterable[Statement]) -> list[Statement]:
        """The goals and all that they are known to rest on."""
        found = list(goals)
        for statement in found:
            for system in self.systems:
                found += [
                    it for it in self._supports.get((system, statement), ()) if it not in found
                ]
        return found

    def minimise(self, goals: Sequence[Statement], pool: Sequence[Statement]) -> list[Statement]:
        """A part of an inductive pool that is enough, and from which nothing can be taken."""
        kept = self._still_needed(goals, pool)
        for statement in reversed(kept):
            if statement in kept and statement not in goals:
                before = dict(self._supports)
                fewer = [it for it in kept if it is not statement]
                if self.failure(goals, fewer) is None:
                    kept = self._still_needed(goals, fewer)
                else:
                    self._supports = before
        return kept

    def _still_needed(
        self, goals: Sequence[Statement], pool: Sequence[Statement]
    ) -> list[Statement]:
        needed = set(self.needed(goals))
        return [statement for statement in pool if statement in needed]

    def _settle(
        self,
        system: System,
        statement: Statement,
        likely: Sequence[Statement],
        pool: Sequence[Statement],
    ) -> Failure | None:
        """Record the statement's support, unless it fails.

        Others than the `likely` ones are put to the solver only once they rule out its answer.
        """
        self._questions[system] += 1
        if self._questions[system] % QUESTIONS_PER_SOLVER == 0:
            system.renew_solver()
        solver = system.solver
        if (system, statement) not in self._initially:
            if solver.satisfiable([system.fails_at_start(statement)]):
                model = solver.model()
                return Failure(
                    statement, system, system.instance(model), None, system.state(model, "start")
                )
            self._initially.add((system, statement))
        for hypotheses in (likely, pool):
            question = [system.breaks(statement), *map(system.holds, hypotheses)]
            if not solver.satisfiable(question):
                self._supports[system, statement] = self._support(
                    system, statement, hypotheses, likely
                )
                return None
        model = solver.prefer(question, [-it for it in system.unknowns.presences])
        states = system.state(model, "before"), system.state(model, "after")
        return Failure(statement, system, system.instance(model), *states)

    def _support(
        self,
        system: System,
        statement: Statement,
        hypotheses: Sequence[Statement],
        free: Collection[Statement],
    ) -> list[Statement]:
        """After a no: the hypotheses that it took, with as few as possible that are not `free`."""

        def used(among: Sequence[Statement]) -> list[Statement]:
            core = system.solver.core()
            by_literal = {system.holds(it): it for it in reversed(among)}
            return [
                it
                for it in among
                if system.holds(it) in core and by_literal[system.holds(it)] is it
            ]

        support = used(hypotheses)
        for doubtful in reversed([it for it in support if it not in free]):
            if doubtful in support:
                others = [*free, *(it for it in support if it is not doubtful and it not in free)]
                if not system.solver.satisfiable(
                    [system.breaks(statement), *map(system.holds, others)]
                ):
                    support = used(others)
        return support
