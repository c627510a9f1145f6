"""Holds the explorer, TLC and Lean against CPython on random specs."""

import traceback
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import hypothesis

from tests.translator.batches import (
    LIMITS,
    Said,
    ask_lean_together,
    ask_tlc_alone,
    ask_tlc_together,
)
from tests.translator.generator.careless import Draft
from tests.translator.generator.specs import SLOTS, RandomSpec, random_specs
from tests.translator.passes import compile_checked
from translator import ir
from translator.errors import SpecError
from translator.ir.instances import bind
from translator.ir.questions import Question, restricted_claims
from translator.ir.transforms import restrict
from translator.ir.traversal import all_expressions, children
from xval.cross.ask_explorer import ask_explorer
from xval.cross.baseline import Baseline
from xval.cross.compare import find_disagreement
from xval.cross.rows import Answers
from xval.engines.cpython import Fault
from xval.engines.graph.allowance import Allowance
from xval.engines.search import labelled_graph, survey
from xval.engines.tlc import TlcRunner
from xval.engines.traces import State, Step

MOST_STATES = 300
MOST_FAULTS_TRIED = 3
LEAN_COST_OF_A_SPEC = 400
"""Of its types and its frame, in shapes."""
TOO_LARGE_FOR_TLC = "outgrew TLC's 32-bit integers"


def draw(count: int, seed: int) -> list[RandomSpec]:
    """Different specs, always the same ones."""
    found: dict[RandomSpec, None] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count + 1,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(random_specs(shrinkable=False))
    def collect(spec: RandomSpec) -> None:
        found[spec] = None

    collect()
    # Whatever the seed, hypothesis begins with the same simplest example.
    return list(found)[1:]


class _Watched(Baseline):
    """Remembers the state that it worked on last."""

    latest: State = ()

    def steps(self, state: State) -> dict[Step, State]:
        self.latest = state
        return super().steps(state)

    def answers(self, question: Question, state: State) -> Answers:
        self.latest = state
        return super().answers(question, state)


@dataclass(frozen=True)
class Failure:
    evaluator: str
    message: str
    source: str


@dataclass
class Campaign:
    """`counts` says how many specs each evaluator agreed on, and what became of the others."""

    counts: Counter[str] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)
    _shown_to_lean: set[Hashable] = field(default_factory=set)

    def prepare(self, drawn: RandomSpec) -> list[Baseline]:
        """Compare the explorer. Returns the spec's machines, the plain one first, or none."""
        self.counts["drawn"] += 1
        with self._blaming("front end", drawn.source):
            try:
                spec = compile_checked(
                    Path("random_spec.py"), drawn.source.encode(), check_slips=False
                )
            except SpecError as error:
                if "failed to translate" in error.problem:
                    raise
                self.counts["refused"] += 1
                self.refusals[error.problem] += 1
                return []
            with self._blaming("explorer", drawn.source):
                return self._with_explorer(spec, drawn)
        return []

    def try_draft(self, draft: Draft) -> None:
        """A careless statement must be refused, or do in the explorer just what it does."""
        with self._blaming("front end", draft.source), warnings.catch_warnings(action="ignore"):
            try:
                spec = compile_checked(Path("draft.py"), draft.source.encode(), check_slips=False)
            except SpecError as error:
                if "failed to translate" in error.problem:
                    raise
                self.counts["drafts refused"] += 1
                return
            self.counts["drafts accepted"] += 1
            python, explorer = (_first_step(spec, engine) for engine in ("python", "explorer"))
            if python != explorer:
                message = f"{draft}: CPython gives {python}; the explorer {explorer}"
                self.failures.append(Failure("explorer", message, draft.source))

    def with_tlc(self, specs: Sequence[list[Baseline]], runner: TlcRunner) -> None:
        """The first spec runs alone, as users' specs do, and the rest through INSTANCE."""
        said = [ask_tlc_alone(machine, runner) for machines in specs[:1] for machine in machines]
        said += ask_tlc_together(
            [machine for machines in specs[1:] for machine in machines], runner
        )
        self._judge("TLC", said)

    def with_lean(self, specs: Sequence[list[Baseline]], count: int) -> None:
        """Lean is slow, so it gets the specs that show it the most new shapes for their size."""
        shapes = {machines[0]: _shapes(machines[0].spec) for machines in specs}
        chosen = []
        while shapes and len(chosen) < count:
            best = max(shapes, key=lambda machine: self._novelty(shapes[machine]))
            self._shown_to_lean.update(shapes.pop(best))
            chosen.append(best)
        self._judge("Lean", ask_lean_together(chosen))

    def _novelty(self, shapes: list[Hashable]) -> float:
        return len(set(shapes) - self._shown_to_lean) / (len(shapes) + LEAN_COST_OF_A_SPEC)

    def _with_explorer(self, spec: ir.Spec, drawn: RandomSpec) -> list[Baseline]:
        machines = [_fenced(spec, drawn, reduce=False)]
        plain = machines[0].instance
        if not (machines[0].whole and machines[0].states):
            self.counts["with too many states, or none"] += 1
            return []
        machines += [_fenced(spec, drawn, reduce=True)] if spec.reduction else []
        for claim in restricted_claims(spec):
            machines.append(Baseline(restrict(spec, claim), plain))
            machines[-1].explore(MOST_STATES, Allowance(LIMITS))
        machines = [it for it in machines if it.whole and it.states]
        self.counts["CPython"] += 1
        self.counts["states"] += sum(len(it.states) for it in machines)
        self.counts["transitions"] += sum(
            len(machine.steps(s)) for machine in machines for s in machine.states
        )
        fence = dict(plain.values)["fence"]
        for code in sorted(fence)[:MOST_FAULTS_TRIED]:
            self._compare_fault(spec, fence - {code}, machines[0], drawn)
        self._judge("explorer", [(it, ask_explorer(it, LIMITS)) for it in machines])
        for machine in machines:
            self._compare_counts(machine, drawn)
        return machines

    def _compare_counts(self, machine: Baseline, drawn: RandomSpec) -> None:
        """A search that keeps no edges takes shorter ways than the one that was just compared."""
        kept, brief = (
            (found.states, found.transitions, found.tallies)
            for found in (
                labelled_graph(
                    machine.spec, machine.instance, engine="explorer", limits=LIMITS
                ).survey,
                survey(machine.spec, machine.instance, (), engine="explorer", limits=LIMITS),
            )
        )
        if kept != brief:
            message = f"with its edges a search counts {kept}; without them {brief}"
            self.failures.append(Failure("explorer", message, drawn.source))

    def _compare_fault(
        self, spec: ir.Spec, fence: frozenset[int], plain: Baseline, drawn: RandomSpec
    ) -> None:
        instance = bind(spec.parameters, {"fence": fence})
        names = {it.declaration.name for it in plain.questions}
        python, explorer = (
            labelled_graph(spec, instance, names, engine=engine, limits=LIMITS).survey.fault
            for engine in ("python", "explorer")
        )
        self.counts["exceptions"] += python is not None
        if (python and len(python.steps)) != (explorer and len(explorer.steps)):
            message = f"fence={set(fence)}: CPython raises at {python}; the explorer at {explorer}"
            self.failures.append(Failure("explorer", message, drawn.source))

    def _judge(self, evaluator: str, said: Iterable[Said]) -> None:
        outcomes: dict[ir.Spec, str] = {}
        for baseline, observed in said:
            spec = baseline.source
            outcomes.setdefault(spec, evaluator)
            if isinstance(observed, str) and TOO_LARGE_FOR_TLC in observed:
                outcomes[spec] = "too large for TLC, which said so"
                continue
            if not isinstance(observed, str):
                if not (found := find_disagreement(baseline, observed)):
                    continue
                observed = f"{found.message}, in {found.state}"
            outcomes[spec] = f"failed in {evaluator}"
            (source,) = spec.sources.values()
            self.failures.append(
                Failure(evaluator, f"{baseline.title}: {observed}", source.decode())
            )
        self.counts.update(outcomes.values())

    @contextmanager
    def _blaming(self, evaluator: str, source: str) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.failures.append(Failure(evaluator, traceback.format_exc(limit=-4), source))


def _first_step(spec: ir.Spec, engine: str) -> object:
    """The state after one step, or that the step raises."""
    graph = labelled_graph(spec, spec.instances[0], engine=engine, limits=LIMITS)
    return "an exception" if graph.survey.fault else list(graph.states)


def _shapes(spec: ir.Spec) -> list[Hashable]:
    """Each operation with the sorts of its types, and with each operation inside it."""

    def name(expr: ir.Expr) -> str:
        return str(getattr(expr, "op", type(expr).__name__))

    found: list[Hashable] = []
    for expr in all_expressions(spec):
        parts = list(children(expr))
        subject = parts[0].type if parts else expr.type
        found.append((name(expr), *map(type, (subject, *subject.parts()[-1:]))))
        found += [(name(expr), min(k, 2), name(it)) for k, it in enumerate(parts)]
    return found


def _fenced(spec: ir.Spec, drawn: RandomSpec, *, reduce: bool) -> Baseline:
    """The instance whose fence keeps out just what raises."""
    fence: set[int] = set()
    while True:
        baseline = _Watched(spec, bind(spec.parameters, {"fence": fence}, reduce=reduce))
        try:
            baseline.explore(MOST_STATES, Allowance(LIMITS))
        except Fault as fault:
            name = fault.message.split()[0]
            if name not in drawn.fenced:
                raise
            code = baseline.latest[0] * SLOTS + drawn.fenced.index(name) + 1
            if code in fence:
                raise
            fence.add(code)
        else:
            return baseline
