"""The search for lemmas.

The solver finds a step that breaks a goal, or a lemma that the goals rest on. The search adds a
shortest lemma that rules out the state before that step and allows every sample. If the language
has none, then no inductive lemmas in it rule out the state after the step either: that becomes a
sample, and the lemmas that it breaks are dropped. Once such a sample breaks a goal, the search
starts over with a larger language.
"""

import logging
from collections.abc import Callable, Sequence
from itertools import chain, count, cycle, islice

from translator import ir
from translator.ir.depth import deep_recursion
from xval.engines.graph.allowance import Allowance, Stop
from xval.prove.search import sizes
from xval.prove.search.circuit import TooLarge
from xval.prove.search.clauses import Clause, method_text, name_for
from xval.prove.search.escapes import smallest_escape
from xval.prove.search.induction import Failure, Induction
from xval.prove.search.patterns import Patterns
from xval.prove.search.printing import Printer
from xval.prove.search.refutation import Disproved, explore, shortened
from xval.prove.search.results import Found, Refuted, Stuck
from xval.prove.search.samples import Sample, Sampler, allows, first_broken
from xval.prove.search.scopes import counts_of
from xval.prove.search.separation import Language, Separator
from xval.prove.search.sorts import Sorts
from xval.prove.search.statements import Statement, statement_of
from xval.prove.search.templates import Quantifiers
from xval.system.limits import Limits

_MATCHES, _PAIRS = Quantifiers(allowed=True), Quantifiers(allowed=True, pairs=True)
LANGUAGES = (
    Language(loops=2, collections=2, tests=3),
    Language(loops=3, collections=2, tests=3),
    Language(loops=1, collections=1, tests=3, quantifiers=_PAIRS, arithmetic=True),
    Language(loops=2, collections=2, tests=3, quantifiers=_PAIRS),
    Language(loops=2, collections=2, tests=4, quantifiers=_MATCHES, depth=2, arithmetic=True),
    Language(loops=3, collections=2, tests=4, quantifiers=_PAIRS),
    Language(loops=4, collections=3, tests=5),
)
SAMPLES_PER_LANGUAGE = 1000
STEPS_PER_RUN = 60
RUNS_FROM_A_FORCED_STATE = 3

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
    names = tuple(goal.name for goal in goals)
    try:
        return _Search(spec, goals, hints, limits, on_progress).run()
    except Disproved as disproof:
        return disproof.result
    except Stop as stop:
        return Stuck(names, str(stop))
    except TooLarge as error:
        return Stuck(names, f"the spec is too large for the solver: {error}")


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
        self._allowance = Allowance(limits)
        self._on_progress = on_progress
        self._goals = [statement_of(spec, goal) for goal in goals]
        self._hints = [
            statement_of(spec, it) for it in hints if it not in goals and not it.restrictions
        ]
        self._sorts = Sorts(spec, [it.formula for it in (*self._goals, *self._hints)])
        self._induction = Induction(sizes.ladder(spec, self._sorts, self._check))
        self._sampler = Sampler(spec, self._check)
        self._reachable: list[Sample] = []
        self._clauses: dict[Statement, Clause] = {}
        self._pool = [it for it in (*self._goals, *self._hints) if it.is_hypothesis]
        self._stuck = Stuck(tuple(goal.name for goal in goals), "")

    def _check(self) -> None:
        self._allowance.check(0)

    def run(self) -> Found | Stuck:
        systems = self._induction.systems
        if not systems:
            return Stuck(self._stuck.goals, "no small instance meets the assumptions")
        self._on_progress("testing the claims as they are")
        if self._induction.failure(self._goals, self._pool) is None:
            return self._found()
        patterns = Patterns(
            self._spec, [it.formula for it in self._goals], self._sorts, self._is_valid
        )
        made = chain.from_iterable(sizes.instances(it, 2 + 2 * it.scope.top) for it in systems)
        listed = (ir.Instance(it.values) for it in self._spec.instances)
        small = (
            it for it in listed if all(n <= 6 for _, n in counts_of(self._spec, dict(it.values)))
        )
        instances = [*small, *made]
        reason = "no lemmas of the kinds that xval tries make it inductive"
        try:
            for number, language in enumerate(LANGUAGES):
                self._sample(instances, SAMPLES_PER_LANGUAGE)
                if self._attempt(language, patterns):
                    return self._found()
                if number == 3:
                    self._on_progress("looking for a run that breaks a claim")
                    explore(self._spec, self._goals, instances, self._allowance)
        except Stop as stop:
            reason = str(stop)
        stuck = self._stuck
        return Stuck(stuck.goals, reason, stuck.escape, stuck.kept, stuck.lemmas)

    def _is_valid(self, formula: ir.Expr) -> bool:
        return not any(
            system.solver.satisfiable([system.assumed, -system.before.value(formula)])
            for system in self._induction.systems[:3]
        )

    def _sample(self, instances: Sequence[ir.Instance], wanted: int) -> None:
        """Add reachable states. Raises `Disproved` if one breaks a goal."""
        self._on_progress("sampling reachable states")
        seen = {(it.machine.instance, it.state) for it in self._reachable}
        known, steps = len(self._reachable), 0
        for instance in islice(cycle(instances), wanted):
            start = self._sampler.start(instance)
            for sample in chain([start], self._sampler.run(start, STEPS_PER_RUN)) if start else ():
                steps += 1
                if (instance, sample.state) not in seen:
                    seen.add((instance, sample.state))
                    self._accept(sample)
            if len(self._reachable) - known >= wanted or steps > 2 * wanted:
                break

    def _accept(self, sample: Sample) -> None:
        """Of a reachable state."""
        if goal := first_broken(self._goals, sample):
            raise Disproved(shortened(goal, sample, self._sampler))
        self._reachable.append(sample)

    def _allows(self, statement: Statement, sample: Sample) -> bool:
        if statement in self._clauses:
            return self._clauses[statement].holds(sample.view)
        return allows(statement.claim, sample)

    def _drop_broken(self, samples: Sequence[Sample]) -> None:
        self._pool = [
            it
            for it in self._pool
            if it in self._goals or all(self._allows(it, sample) for sample in samples)
        ]

    def _attempt(self, language: Language, patterns: Patterns) -> bool:
        """Whether the pool could be made inductive with lemmas of the language."""
        needed = self._induction.needed(self._goals)
        own = [it for it in self._pool if it in self._clauses and it in needed]
        self._pool = [it for it in (*self._goals, *self._hints, *own) if it.is_hypothesis]
        samples = list(self._reachable)
        self._drop_broken(samples)
        separator = Separator(self._spec, self._sorts, patterns, language, samples, self._check)
        while failure := self._induction.failure(self._goals, self._pool):
            self._on_progress(f"trying {len(self._pool)} lemmas on {failure.system.scope}")
            after = self._sampler.sample(failure.instance, failure.after)
            if failure.state is None:
                self._accept(after)
            elif clause := separator.separate(
                self._sampler.sample(failure.instance, failure.state)
            ):
                lemma = Statement("", clause.formula)
                self._clauses[lemma] = clause
                self._pool.append(lemma)
                _log.debug("%s: add %s", failure.system.scope, clause.text)
                continue
            _log.debug("cannot rule out %s in %s", failure.state, failure.instance.values)
            runs = (
                self._sampler.run(after, STEPS_PER_RUN // 3)
                for _ in range(RUNS_FROM_A_FORCED_STATE)
            )
            forced = [after, *chain.from_iterable(runs)]
            broken = next(filter(None, (first_broken(self._goals, it) for it in forced)), None)
            if broken or failure.statement in self._goals:
                self._note_stuck(broken or failure.statement, failure)
                _log.debug("%s is not enough", language)
                return False
            samples[:0] = forced
            self._pool.remove(failure.statement)
            self._drop_broken(forced)
        return True

    def _note_stuck(self, goal: Statement, failure: Failure) -> None:
        needed = [
            it
            for it in self._induction.needed([*self._goals, failure.statement])
            if it in self._pool or it in self._goals
        ]
        names = self._names(needed)
        named = Statement(
            names[failure.statement], failure.statement.formula, failure.statement.claim
        )
        escape = smallest_escape(failure.system, named, self._pool)
        self._stuck = Stuck((goal.name,), "", escape, *self._written(needed))

    def _found(self) -> Found:
        self._on_progress("dropping the lemmas that are not needed")
        self._pool.sort(key=lambda it: self._clauses[it].cost if it in self._clauses else 0)
        kept = self._induction.minimise(self._goals, self._pool)
        tried = dict.fromkeys(str(system.scope) for system in self._induction.systems)
        return Found(*self._written(kept), tuple(tried))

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
        new = (it for it in statements if it in self._clauses)
        return kept, {names[it]: method_text(names[it], it.formula, printer) for it in new}
