"""The search for lemmas: attempts in ever richer languages, a few of them in turns."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice

from translator import ir
from translator.depth import deep_recursion
from translator.ir import build
from xval.engines.graph.allowance import Allowance, Stop
from xval.prove.search import sizes
from xval.prove.search.attempt import Attempt
from xval.prove.search.circuit import TooLarge
from xval.prove.search.clauses import Clause, method_text, name_for
from xval.prove.search.escapes import smallest_escape
from xval.prove.search.induction import Induction
from xval.prove.search.patterns import Patterns
from xval.prove.search.printing import Printer
from xval.prove.search.reachable import Reachable
from xval.prove.search.refutation import Disproved, explore
from xval.prove.search.results import Found, Refuted, Stuck
from xval.prove.search.samples import Sampler
from xval.prove.search.separation import Language, Separator
from xval.prove.search.sorts import Sorts
from xval.prove.search.statements import Statement, statement_of
from xval.system.limits import Limits

LANGUAGES = (
    Language(loops=2, collections=2, tests=3),
    Language(loops=2, collections=2, tests=4),
    Language(loops=3, collections=2, tests=3),
    Language(loops=2, collections=2, tests=3, depth=2, arithmetic=True),
    Language(loops=1, collections=1, tests=3, inner="pairs", arithmetic=True),
    Language(loops=2, collections=2, tests=3, inner="pairs"),
    Language(loops=3, collections=3, tests=4, inner="matches", depth=2),
    Language(loops=4, collections=2, tests=5),
    Language(loops=3, collections=2, tests=4, inner="pairs", arithmetic=True),
)
FOR_QUORUMS = Language(loops=2, collections=2, tests=3, inner="quorums")
"""Comes second, if the spec tests whether a group of nodes is enough."""
FIRST_TEST_WORK = 3_000
"""A missing lemma shows early. To confirm that none is missing can take longer than the proof."""
FIRST_STEPS = 1_500
AT_A_TIME = 2
MOST_SECONDS = 600

_log = logging.getLogger(__name__)


@deep_recursion()
def find_lemmas(
    spec: ir.Spec,
    goals: Sequence[ir.Claim],
    hints: Sequence[ir.Invariant] = (),
    *,
    limits: Limits,
    on_progress: Callable[[str], None] = lambda text: None,
) -> Found | Refuted | Stuck:
    """Hints are lemmas to start from. Any of them may be false, or of no use."""
    search = _Search(spec, goals, hints, limits, on_progress)
    try:
        return search.run()
    except Disproved as disproof:
        return disproof.result
    except Stop as stop:
        return replace(search.stuck, reason=str(stop))
    except TooLarge as error:
        return replace(search.stuck, reason=f"the spec is too large for the solver: {error}")


class _Unrefuted(Exception):
    """The claims and hints are inductive on the instances that there was time for."""


class _Search:
    def __init__(
        self,
        spec: ir.Spec,
        goals: Sequence[ir.Claim],
        hints: Sequence[ir.Invariant],
        limits: Limits,
        on_progress: Callable[[str], None],
    ) -> None:
        self._spec = spec
        self._on_progress = on_progress
        self._goals = [statement_of(spec, goal) for goal in goals]
        # Where one goal of several is too hard, time must be left to try again without it.
        share = 1 if sum(goal.formula != build.TRUE for goal in self._goals) < 2 else 0.7
        self._allowance = Allowance(
            replace(limits, seconds=min(share * limits.seconds, MOST_SECONDS))
        )
        self._hints = [
            statement_of(spec, it) for it in hints if it not in goals and not it.restrictions
        ]
        self._sorts = Sorts(spec, [it.formula for it in (*self._goals, *self._hints)])
        self._work = 0
        self._most_work = math.inf
        self.stuck = Stuck(tuple(goal.name for goal in goals), "")
        """What to report if the search ends now."""

    def _check(self) -> None:
        """Called after each small piece of work. Turns go by these, so that they repeat."""
        self._work += 1
        self._allowance.check(0)
        if self._work > self._most_work:
            raise _Unrefuted

    def run(self) -> Found | Stuck:
        self._on_progress("testing the claims as they are")
        systems = sizes.ladder(self._spec, self._sorts, self._check)
        if not systems:
            return replace(self.stuck, reason="no small instance meets the assumptions")
        induction = Induction(systems)
        pool = [it for it in (*self._goals, *self._hints) if it.is_hypothesis]
        self._most_work = self._work + FIRST_TEST_WORK
        try:
            if induction.failure(self._goals, pool) is None:
                return self._found(induction, pool)
        except _Unrefuted:
            return Found(*self._written(pool))
        self._most_work = math.inf
        self._note(self._goals, induction, pool)
        self._on_progress("sampling reachable states")
        instances = sizes.instances(self._spec, self._sorts, systems)
        middling = max(systems[:3], key=lambda system: system.size)
        reachable = Reachable(
            self._goals,
            instances,
            Sampler(self._spec, self._check),
            middling,
        )
        reachable.extend(FIRST_STEPS)
        patterns = Patterns(
            self._spec, [it.formula for it in self._goals], self._sorts, induction.is_valid
        )
        languages = [*LANGUAGES[:1], *([FOR_QUORUMS] if patterns.quorums else []), *LANGUAGES[1:]]
        lemmas = list(self._hints)

        def begin(language: Language) -> Attempt:
            _log.debug("begin %s", language)
            if language == LANGUAGES[-3]:
                self._on_progress("looking for a run that breaks a claim")
                explore(
                    self._spec,
                    self._goals,
                    sizes.larger_too(self._spec, self._sorts, instances, self._check),
                    self._allowance,
                )
            separator = Separator(self._spec, self._sorts, patterns, language, self._check)
            return Attempt(self._goals, lemmas, Induction(systems), separator, reachable)

        waiting: Iterator[Attempt] = map(begin, languages)
        running = [next(waiting)]
        while running:
            attempt = min(running, key=lambda it: it.work)
            began = self._work
            failure = attempt.induction.failure(self._goals, attempt.pool)
            if failure is None:
                return self._found(attempt.induction, attempt.pool)
            self._on_progress(f"trying {len(attempt.pool)} lemmas on {failure.system.scope}")
            defeat = attempt.advance(failure)
            # An older attempt, whose lemmas are plainer, gets the larger share.
            attempt.work += (self._work - began) * (1 + 3 * running.index(attempt))
            if defeat:
                _log.debug("defeated")
                lemmas[len(self._hints) :] = [it for it in attempt.pool if isinstance(it, Clause)]
                if not self.stuck.lemmas or self.stuck.goals != (defeat.name,):
                    self._note([defeat], attempt.induction, attempt.pool)
                running.remove(attempt)
                running += islice(waiting, AT_A_TIME - len(running))
                for other in running:
                    other.work = 0
        return replace(
            self.stuck, reason="no lemmas of the kinds that xval tries make it inductive"
        )

    def _note(
        self, goals: Sequence[Statement], induction: Induction, pool: Sequence[Statement]
    ) -> None:
        """Keep a step that breaks a goal, from a state that meets the lemmas that seem to hold."""
        while (failure := induction.failure(goals, pool)) and failure.statement not in self._goals:
            pool = [lemma for lemma in pool if lemma is not failure.statement]
        if failure:
            escape = smallest_escape(failure.system, failure.statement, pool)
            self.stuck = Stuck((failure.statement.name,), "", escape, *self._written(pool))

    def _found(self, induction: Induction, pool: Sequence[Statement]) -> Found:
        self._on_progress("dropping the lemmas that are not needed")
        plainest_first = sorted(pool, key=lambda it: len(it.text) if isinstance(it, Clause) else 0)
        return Found(*self._written(induction.minimise(self._goals, plainest_first)))

    def _names(self, statements: Sequence[Statement]) -> dict[Statement, str]:
        spec = self._spec
        taken = {*dir(spec.cls), *(it.name for it in self._hints)}
        taken |= {it.name for it in spec.variables} | {it.name for it in spec.parameters}
        names = {}
        for statement in statements:
            stem = name_for(spec, statement.formula)
            options = chain([stem], (f"{stem}_{number}" for number in count(2)))
            names[statement] = statement.name or next(it for it in options if it not in taken)
            taken.add(names[statement])
        return names

    def _written(self, statements: Sequence[Statement]) -> tuple[tuple[str, ...], dict[str, str]]:
        """The names of the hints among them, and the source of the new ones."""
        printer, names = Printer(self._spec), self._names(statements)
        kept = tuple(it.name for it in statements if it in self._hints)
        new = (it for it in statements if isinstance(it, Clause))
        return kept, {names[it]: method_text(names[it], it.formula, printer) for it in new}
