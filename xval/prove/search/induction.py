"""Keeps track of which statements each one rests on, at each size, and finds those that fail."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import product

from translator import ir
from translator.immutable import immutable
from xval.engines.traces import State
from xval.prove.search.circuit import Solver
from xval.prove.search.statements import Statement
from xval.prove.search.system import System

QUESTIONS_PER_SOLVER = 150


@immutable()
class Failure:
    """The statement is false in `after`, which follows `state`, or else is an initial state."""

    statement: Statement
    system: System
    instance: ir.Instance
    state: State | None
    after: State
    action: ir.Action


class Induction:
    def __init__(self, systems: Sequence[System]) -> None:
        self.systems = systems
        self._solvers: dict[System, Solver] = {}
        self._supports: dict[tuple[System, Statement], list[Statement]] = {}
        self._initially: set[tuple[System, Statement]] = set()
        self._failures: Counter[Statement] = Counter()
        self._questions = dict.fromkeys(systems, 0)

    def failure(self, goals: Sequence[Statement], pool: Sequence[Statement]) -> Failure | None:
        """At the smallest size, among the goals and what they rest on.

        The `pool` is what they may rest on, the most welcome first.
        """
        available = set(pool)
        self._supports = {key: it for key, it in self._supports.items() if available.issuperset(it)}
        while True:
            needed = self.needed(goals)
            unsettled = (key for key in product(self.systems, needed) if key not in self._supports)
            if (key := next(unsettled, None)) is None:
                return None
            if failure := self._settle(*key, set(needed), pool):
                return failure

    def doubt(self, statement: Statement) -> None:
        """It has failed again. Now and then, those that rest on it try to do without it."""
        self._failures[statement] += 1
        if self._failures[statement].bit_count() == 1:
            self._supports = {key: it for key, it in self._supports.items() if statement not in it}

    def is_valid(self, formula: ir.Expr) -> bool:
        """Whether it is true in every state, at the smaller sizes."""
        return not any(
            system.solver.satisfiable([system.assumed, -system.before.value(formula)])
            for system in self.systems[:3]
        )

    def needed(self, goals: Iterable[Statement]) -> list[Statement]:
        """The goals and all that they are known to rest on."""
        found = list(goals)
        seen = set(found)
        for statement in found:
            for system in self.systems:
                news = [it for it in self._supports.get((system, statement), ()) if it not in seen]
                found += news
                seen.update(news)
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
        needed: Set[Statement],
        pool: Sequence[Statement],
    ) -> Failure | None:
        """Record the statement's support, unless it fails."""
        # A new solver forgets the lemmas that were dropped, which slow every question.
        if self._questions[system] % QUESTIONS_PER_SOLVER == 0:
            self._solvers[system] = Solver(system.circuit)
        self._questions[system] += 1
        solver = self._solvers[system]
        if (system, statement) not in self._initially:
            if solver.satisfiable([system.fails_at_start(statement)]):
                model = solver.model()
                start = system.state(model, "start")
                return Failure(
                    statement, system, system.instance(model), None, start, system.spec.initial
                )
            self._initially.add((system, statement))

        def is_safe(lemma: Statement) -> bool:
            """Resting on it adds no work."""
            is_settled = (system, lemma) in self._supports or not self._failures[lemma]
            return lemma is statement or (lemma in needed and is_settled)

        safe = [lemma for lemma in pool if is_safe(lemma)]
        others = sorted(
            (lemma for lemma in pool if not is_safe(lemma)), key=self._failures.__getitem__
        )
        support = self._support(system, statement, safe)
        if support is None and others:
            support = self._support(system, statement, [*safe, *others])
        if support is None:
            question = [system.breaks(statement), *map(system.holds, pool)]
            model = solver.prefer(question, [-it for it in system.unknowns.presences])
            states = system.state(model, "before"), system.state(model, "after")
            return Failure(
                statement, system, system.instance(model), *states, system.next.action(model)
            )
        # Do without each of the others if possible, the least welcome first.
        kept: list[Statement] = []
        while doubtful := [lemma for lemma in others if lemma in support]:
            others = others[: others.index(doubtful[-1])]
            smaller = self._support(system, statement, [*safe, *kept, *others])
            if smaller is None:
                kept.append(doubtful[-1])
            else:
                support = smaller
        self._supports[system, statement] = support
        return None

    def _support(
        self, system: System, statement: Statement, hypotheses: Sequence[Statement]
    ) -> list[Statement] | None:
        """Those of the hypotheses that the solver used, or None if they are not enough."""
        solver = self._solvers[system]
        if solver.satisfiable([system.breaks(statement), *map(system.holds, hypotheses)]):
            return None
        core = solver.core()
        first = {system.holds(it): it for it in reversed(hypotheses)}
        return [
            it for it in hypotheses if system.holds(it) in core and first[system.holds(it)] is it
        ]
