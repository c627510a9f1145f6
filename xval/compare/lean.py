"""Comparing a hand-written Lean model with a spec, edge for edge, through an adapter."""

from collections.abc import Collection, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import TypedDict

from lean_bridge import TOOLCHAIN_FILE, BadRequest, Package, ToolFailure
from translator import ir
from translator.ir.instances import describe
from translator.lean import TOOLCHAIN
from xval.compare.lean_graphs import Adapter, ModelGraph
from xval.cross.baseline import Baseline
from xval.engines import trace_view
from xval.engines.cpython import Fault
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.lean import lean_package, lean_workspace
from xval.engines.traces import State, Step, Trace
from xval.project.lean_sources import package_of
from xval.project.settings import Settings
from xval.reports.results import Finding, Work, worst
from xval.reports.wording import change_text
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.processes import raise_if_stopping

_EMPTY_PACKAGE = {TOOLCHAIN_FILE: TOOLCHAIN.encode(), "lakefile.toml": b'name = "adapter"\n'}


class SameGraph(TypedDict):
    instance: str
    states: int
    transitions: int


class LeanComparison(Work):
    graphs: list[SameGraph]
    """The instances on which the model and the spec have the same graph."""
    notes: list[str]


def compare_lean(
    spec: ir.Spec,
    adapter: Path,
    instances: Sequence[ir.Instance],
    settings: Settings,
    *,
    fresh: bool = False,
) -> LeanComparison:
    """An adapter in a Lake package can import its modules; any other has core Lean alone."""
    root, limits = package_of(adapter), settings.limits
    with lean_package(root, limits) if root else lean_workspace(_EMPTY_PACKAGE, limits) as package:
        return compare_in_package(spec, adapter, instances, package, limits, fresh=fresh)


def compare_in_package(
    spec: ir.Spec,
    adapter: Path,
    instances: Sequence[ir.Instance],
    package: Package,
    limits: Limits,
    *,
    fresh: bool = False,
) -> LeanComparison:
    """With `fresh`, the modules that the adapter imports are built again."""
    result = LeanComparison(verdict="pass", findings=[], graphs=[], notes=[])
    reduced = [describe(spec, it) for it in instances if it.reduce]
    if reduced:
        result["notes"].append(f"Left out, as a model has no reduction: {'; '.join(reduced)}.")
    try:
        if len(reduced) == len(instances):
            raise Incomplete("every instance is reduced, so there is none to compare on")
        explored = [_explored(spec, it, limits, result) for it in instances if not it.reduce]
        baselines = list(filter(None, explored))
        if baselines:
            _compare(Adapter(spec, adapter, package, fresh=fresh), baselines, limits, result)
    except (Incomplete, BadRequest, ToolFailure) as error:
        raise_if_stopping()
        result["findings"].append(Finding(verdict="incomplete", message=str(error)))
    result["verdict"] = worst(it["verdict"] for it in result["findings"])
    return result


def _explored(
    spec: ir.Spec, instance: ir.Instance, limits: Limits, result: LeanComparison
) -> Baseline | None:
    """The spec's whole graph. If there is none to be had, the result says why."""
    allowance = Allowance(limits)
    place = f"on {describe(spec, instance)}, the spec"
    try:
        baseline = Baseline(spec, instance)
        baseline.explore(limits.states, allowance)
        if baseline.whole:
            return baseline
        finding = Finding(verdict="incomplete", message=f"{place} {allowance.too_many_states}")
    except Stop as stop:
        finding = Finding(verdict="incomplete", message=f"{place} {stop}")
    except Fault as fault:
        finding = Finding(verdict="fail", message=f"{place} raises: {fault}")
    result["findings"].append(finding)
    return None


def _compare(
    adapter: Adapter, baselines: Sequence[Baseline], limits: Limits, result: LeanComparison
) -> None:
    # A model that differs may be endless, and nearly always differs within this many states.
    first_try = {it.instance: min(2 * len(it.states) + 100, limits.states) for it in baselines}
    by_instance = {it.instance: it for it in baselines}
    for (instance, most), graph in zip(first_try.items(), adapter.graphs(first_try), strict=True):
        baseline = by_instance[instance]
        difference = _first_difference(baseline, graph)
        if not (difference or graph.is_whole or most == limits.states):
            [graph] = adapter.graphs({instance: limits.states})
            difference = _first_difference(baseline, graph)
        if difference:
            result["findings"].append(difference)
        elif graph.is_whole:
            steps = [(state, baseline.steps(state).values()) for state in baseline.states]
            edges = sum(after != state for state, results in steps for after in results)
            same = SameGraph(instance=baseline.title, states=len(steps), transitions=edges)
            result["graphs"].append(same)
        else:
            message = f"on {baseline.title}, the model {Allowance(limits).too_many_states}"
            result["findings"].append(Finding(verdict="incomplete", message=message))


def _first_difference(baseline: Baseline, graph: ModelGraph) -> Finding | None:
    """The states before it have the spec's edges, so the spec can follow the path to it."""
    spec = baseline.spec

    def failure(trace: Trace, message: str) -> Finding:
        shown = trace_view.view(spec, baseline.instance, trace)
        return Finding(verdict="fail", message=message, trace=shown)

    theirs = dict.fromkeys(graph.states[number] for number in graph.initial)
    ours = set(baseline.initial)
    extra = next((trace_view.state_line(spec, it) for it in theirs if it not in ours), None)
    for state in baseline.initial:
        if state not in theirs:
            instead = f", which starts in {extra}" if extra else ""
            message = f"the spec starts in this state, but not the model{instead}"
            return failure(baseline.trace_to(state), message)
    if extra:
        message = f"on {baseline.title}, the model starts in {extra}, and the spec does not"
        return Finding(verdict="fail", message=message)
    for number, row in enumerate(graph.steps):
        raise_if_stopping()
        state = graph.states[number]
        edges = [(step, graph.states[after]) for step, after in row]
        if difference := _edge_difference(spec, state, baseline.steps(state).items(), edges):
            trace = _named_by_spec(baseline, graph.path_to(number))
            return failure(trace, f"at the end of this trace, {difference}")
    return None


def _named_by_spec(baseline: Baseline, path: Sequence[State]) -> Trace:
    """The model's own path, since a state that its encoding hides may need a longer one."""
    states = [state for state, _ in groupby(path)]
    steps = [
        next(step for step, result in baseline.steps(state).items() if result == after)
        for state, after in pairwise(states)
    ]
    return Trace(states, steps)


def _edge_difference(
    spec: ir.Spec,
    state: State,
    ours: Collection[tuple[Step, State]],
    theirs: Collection[tuple[Step | None, State]],
) -> str | None:
    """A step that changes nothing is idling, which both may always do."""
    is_named = any(step for step, _ in theirs)
    in_spec = {(step if is_named else None, after): step for step, after in ours if after != state}
    in_model = {(step, after): step for step, after in theirs if after != state}

    def described(step: Step | None, after: State) -> str:
        changes = ", ".join(map(change_text, trace_view.changes(spec, state, after)))
        return f"{trace_view.label(spec, step) if step else 'a step'} giving {changes}"

    parts = []
    for side, own, other in (("spec", in_spec, in_model), ("model", in_model, in_spec)):
        if only := sorted(described(own[edge], edge[1]) for edge in own if edge not in other):
            more = f" (and {len(only) - 1} more)" if len(only) > 1 else ""
            parts.append(f"only the {side} has {only[0]}{more}")
    return "; ".join(parts) or None
