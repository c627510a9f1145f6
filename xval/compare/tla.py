"""Holding a hand-written TLA+ module against a spec, with one run of TLC for each instance."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from translator import ir
from translator.ir.instances import describe
from translator.tla.comparison import MODULE, MOVED, ONLY, UNSET, Side, comparison_files
from translator.tla.data import constant, decode
from xval.checks.context import Context
from xval.compare.pairing import Matcher
from xval.compare.traces import add_variables, blank_step
from xval.engines import trace_view
from xval.engines.cpython import Fault, Machine
from xval.engines.tlc import EvaluationFailed, NoInitialState, Passed, Stopped, TlcOutcome, values
from xval.engines.traces import State, Trace
from xval.project.comparisons import ModelComparison, Relation
from xval.reports.results import Finding, ModelResult, TraceData, TraceStep, worst
from xval.system.errors import Incomplete
from xval.system.plurals import counted

CLAIMS: dict[Relation, str] = {
    "same": "the spec and the model are the same machine",
    "spec-refines": "the spec refines the model",
    "model-refines": "the model refines the spec",
}
_OTHER: dict[Side, Side] = {"spec": "model", "model": "spec"}


class TlaComparison:
    """Raises `UsageError` at once if the comparison does not fit the spec or the model."""

    def __init__(self, spec: ir.Spec, comparison: ModelComparison, context: Context) -> None:
        matcher = Matcher(spec, comparison)
        self.spec = spec
        self.context = context
        self.claim = CLAIMS[comparison.relation]
        self.model = context.project.relative(comparison.model)
        self.pairing = matcher.pairing()
        self._matcher = matcher

    def inputs(self) -> list[object]:
        """All that the result depends on, but for the spec, its instances and the tools."""
        matcher = self._matcher
        return [self.model, self.claim, matcher.outline.files, self.pairing, matcher.notes]

    def run(self, instances: Sequence[ir.Instance]) -> ModelResult:
        """Stops at the first instance with a difference: the others tend to repeat it."""
        held, findings, moved = [], [], False
        for instance in instances:
            title = describe(self.spec, instance)
            outcome = self._ask(instance)
            if isinstance(outcome, Passed):
                held.append(f"{self.claim} on {title}: {counted(outcome.states, 'state')}")
                moved |= MOVED in outcome.printed
                continue
            findings.append(self._finding(instance, outcome))
            if findings[-1]["verdict"] == "fail":
                break
        if not (moved or findings or self.pairing.both_ways):
            message = (
                f"no step changes what the mapping gives the {_OTHER[self.pairing.leader]}, so "
                "any two machines would pass"
            )
            held, findings = [], [Finding(verdict="fail", message=message, file=self.model)]
        return ModelResult(
            verdict=worst(finding["verdict"] for finding in findings),
            findings=findings,
            model=self.model,
            spec=self.spec.key,
            held=held,
            notes=self._matcher.notes,
        )

    def _ask(self, instance: ir.Instance, first_of: Side | None = None) -> TlcOutcome:
        matcher, context = self._matcher, self.context
        files = comparison_files(matcher.machine, instance, self.pairing, first_of=first_of)
        # With more workers a trace need not be the shortest, and each has registers of its own.
        return context.tlc.runner().run(
            matcher.outline.files | files,
            MODULE,
            limits=context.project.settings.limits,
            workers=1,
            temporal=False,
            on_progress=context.on_progress,
        )

    def _finding(self, instance: ir.Instance, outcome: TlcOutcome) -> Finding:
        assert not isinstance(outcome, Passed)
        title = describe(self.spec, instance)
        finding = Finding(verdict="fail", message="", file=self.model)
        if isinstance(outcome, Stopped):
            finding["verdict"], finding["message"] = "incomplete", _in_own_names(outcome.reason)
        elif isinstance(outcome, NoInitialState):
            finding["message"] = f"the {self.pairing.leader} has no initial state to compare"
        else:
            both = _BothSides(self._matcher, instance, self.pairing.module)
            if isinstance(outcome, EvaluationFailed):
                finding["message"] = (
                    "TLC cannot evaluate the model, the spec or the mapping: "
                    + _in_own_names(outcome.message)
                )
            else:
                finding["message"] = both.difference(outcome.trace)
            if outcome.trace:
                finding["trace"] = both.view(outcome.trace)
            if len(outcome.trace) <= 1:
                finding["message"] += both.starts(lambda side: self._ask(instance, side))
        finding["message"] = f"on {title}, {finding['message']}"
        return finding


@dataclass
class _BothSides:
    """Reads the states of a comparison, each of which has the variables of both machines."""

    matcher: Matcher
    instance: ir.Instance
    module: str

    def __post_init__(self) -> None:
        self.spec = self.matcher.spec
        self.machine = Machine(self.spec, self.instance)

    def difference(self, trace: Sequence[values.State]) -> str:
        """Raises `Incomplete` unless CPython bears out what TLC says of the spec."""
        side: Side = "spec" if trace[-1][ONLY] == "spec" else "model"
        last = self._decoded(trace[-1])
        if len(trace) == 1:
            is_of_spec = last is not None and last in self.machine.each_initial_state()
            if is_of_spec != (side == "spec"):
                raise Incomplete("TLC and CPython disagree on the spec's initial states")
            return f"the {side} has an initial state that the {_OTHER[side]} does not have"
        before = self._decoded(trace[-2])
        if before != last and (self._spec_step(before, last) is not None) != (side == "spec"):
            raise Incomplete("TLC and CPython disagree on a step of the spec")
        return f"the {side} can take the last step of this run, and the {_OTHER[side]} cannot"

    def starts(self, ask_first_of: Callable[[Side], TlcOutcome]) -> str:
        """A mapping is most often wrong from the start, and easier to mend with both in view."""
        lines = []
        for side in ("spec", "model"):
            for state in getattr(ask_first_of(side), "trace", [])[:1]:
                own = self._of_spec(state) if side == "spec" else self._of_model(state)
                lines.append(f"An initial state of the {side}, in TLA+:")
                lines += (f"  {name} = {values.print_value(it)}" for name, it in own.items())
        return "".join(f"\n{line}" for line in lines)

    def view(self, trace: Sequence[values.State]) -> TraceData:
        steps = []
        for before, after in pairwise([{}, *trace]):
            step = self._view_of_spec(before, after)
            prefix = f"{self.module}!"
            steps.append(add_variables(step, self._of_model(before), self._of_model(after), prefix))
        nodes = trace_view.view(self.spec, self.instance, Trace((), ()))["nodes"]
        title = describe(self.spec, self.instance)
        return TraceData(instance=title, nodes=nodes, steps=steps, loop=None)

    def _view_of_spec(self, before: values.State, after: values.State) -> TraceStep:
        old, new = self._decoded(before), self._decoded(after)
        label = "a step of the model" if before else "initial state"
        if new is None:
            return add_variables(blank_step(label), self._of_spec(before), self._of_spec(after))
        if old != new and (taken := self._spec_step(old, new)):
            return trace_view.view(self.spec, self.instance, taken)["steps"][-1]
        step = trace_view.view(self.spec, self.instance, Trace((new,), ()))["steps"][0]
        step["label"] = label
        if old is not None:
            step["changes"] = trace_view.changes(self.spec, old, new)
        return step

    def _spec_step(self, before: State | None, after: State | None) -> Trace | None:
        if before is None or after is None:
            return None
        try:
            ways = (step for step, it in self.machine.each_successor(before) if it == after)
            return next((Trace((before, after), (step,)) for step in ways), None)
        except Fault:
            return None

    def _of_model(self, state: values.State) -> values.State:
        return _part(state, {name: name for name in self.matcher.outline.variables})

    def _of_spec(self, state: values.State) -> values.State:
        return _part(state, {it.name: self.matcher.names[it.name] for it in self.spec.variables})

    def _decoded(self, state: values.State) -> State | None:
        """None if the mapping gives a value that is not of its variable's type."""
        names, given = self.matcher.machine.names, self._of_spec(state)
        try:
            decoded = {it: decode(given[it.name], it.type, names) for it in self.spec.variables}
            exact = all(
                values.parse_value(constant(value, it.type, names).text) == given[it.name]
                for it, value in decoded.items()
            )
        except (LookupError, TypeError, AttributeError, ValueError, StopIteration, Incomplete):
            return None
        return tuple(decoded.values()) if exact else None


def _part(state: values.State, names: dict[str, str]) -> values.State:
    """In an initial state that only one side has, the other's variables have no value."""
    part = {own: state[name] for own, name in names.items() if name in state}
    is_unset = values.ModelValue(UNSET) in part.values()
    return {} if is_unset else part


def _in_own_names(text: str) -> str:
    """Without TLC's list of positions in the module that xval wrote."""
    kept = (line for line in text.splitlines() if not re.match(rf"\d+\. Line .* {MODULE}$", line))
    return re.sub(r"\bxval_(?=\w)", "spec.", "\n".join(kept)).strip()
