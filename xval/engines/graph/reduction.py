"""Checks that a reduction keeps what the claims are about, on an unreduced graph.

Each state is compared with its representative in the reduced machine *with the same parameters*.
A budget and its counter are thus on both sides, and steps must match in both directions.
"""

from array import array
from collections.abc import Hashable, Sequence
from dataclasses import replace
from random import Random

from translator import ir
from xval.engines import trace_view
from xval.engines.graph.allowance import Stop
from xval.engines.graph.analysis import safety_traces
from xval.engines.graph.fairness import finite_arguments, renamed_groups
from xval.engines.graph.findings import ReductionProblem, Validation
from xval.engines.graph.graph import Faulted, Graph, ints
from xval.engines.graph.growth import describe_stop
from xval.engines.graph.kernels import NONE, Side
from xval.engines.graph.watchlist import Watchlist
from xval.engines.traces import Step

WALKS = 3
WALK_LENGTH = 200
WALK_STRIDE = 4
"""The claims are checked in every state of a walk, and the reduction in one of this many."""


def validate(graph: Graph) -> Validation:
    if graph.fault is not None:
        return Validation(0, False, fault=graph.trace_to(graph.fault))
    try:
        problem = _Representatives(graph).find_problem()
    except Stop as stop:
        return Validation(0, False, describe_stop(graph, str(stop)))
    except Faulted as faulted:
        return Validation(0, False, fault=graph.trace_to(faulted.state))
    # A part of the graph is enough, so why it ended matters only if there is none.
    stopped = graph.stopped
    if stopped and not graph.expanded:
        stopped = describe_stop(graph, stopped)
    return Validation(graph.expanded, stopped is None, stopped, problem)


def validate_sample(nearest: Graph, kept: Watchlist) -> Validation:
    """On the states that a search expanded, and on walks that go much further than it did."""
    samples = [nearest]
    try:
        if nearest.stopped == nearest.allowance.too_many_states and nearest.initial:
            starts = Random(0).sample(range(nearest.initial), min(WALKS, nearest.initial))
            for seed in range(WALKS):
                walked = nearest.around(starts).walk(seed, WALK_LENGTH)
                samples.append(walked.expand(walked.size))
        traces = {
            name: trace for sample in reversed(samples) for name, trace in safety_traces(sample)
        }
        states = 0
        for sample in samples:
            if sample.fault is not None:
                return Validation(0, False, fault=sample.trace_to(sample.fault), traces=traces)
            numbers = range(0, sample.expanded, 1 if sample is nearest else WALK_STRIDE)
            found = validate(sample.around(numbers, watchlist=kept).expand(len(numbers)))
            if found.problem or found.fault or found.stopped:
                return replace(found, states=0, traces=traces)
            states += len(numbers)
    except Stop as stop:
        return Validation(0, False, str(stop), traces=dict(safety_traces(nearest)))
    return Validation(states, nearest.stopped is None, nearest.stopped, traces=traces)


def problem_one_step_beyond(reduced: Graph) -> ReductionProblem | None:
    """Compare the unreduced successors of the expanded states of a reduced graph. Raises `Stop`.

    These are the very states that the reduced search replaced, so no budget can hide them.
    """
    count, watchlist = reduced.expanded, replace(reduced.watchlist, validates=True)
    beyond = reduced.around(range(count), watchlist=watchlist, unreduced=True).expand(count)
    if not beyond.stopped and beyond.fault is None:
        beyond.expand(beyond.size)
    if beyond.stopped:
        raise Stop(beyond.stopped)
    found = validate(beyond)
    if found.stopped:
        raise Stop(found.stopped)
    if found.fault:
        message = "the spec raises an exception in the state, but not in its representative"
        return ReductionProblem(message, found.fault, None)
    return found.problem


class _Representatives:
    reduced: Graph
    image: Sequence[int]

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.declarations = {it.name: it for it in (*graph.spec.actions, *graph.watchlist.watched)}

    def find_problem(self) -> ReductionProblem | None:
        graph = self.graph
        try:
            self.reduced, self.image = graph.quotient()
        except Faulted as faulted:
            message = "the reduction raises an exception in this state"
            return ReductionProblem(message, graph.trace_to(faulted.state), None)
        if self.reduced.stopped is not None:
            raise Stop(self.reduced.stopped)
        if self.reduced.fault is not None:
            return self._fault_in(self.reduced.fault)
        return self._compare_rows() or self._compare_goals() or self._check_groups()

    def _problem(self, message: str, state: int) -> ReductionProblem:
        representative = self.reduced.state(self.image[state])
        return ReductionProblem(message, self.graph.trace_to(state), representative)

    def _fault_in(self, representative: int) -> ReductionProblem:
        message = "the spec raises an exception in the representative, but not in the state"
        return self._problem(message, list(self.image).index(representative))

    def _compare_rows(self) -> ReductionProblem | None:
        """Steps, and then marks, must be the same up to the renaming of integers."""
        graph, reduced, image = self.graph, self.reduced, array("i", self.image)
        same = array("i", range(max(graph.size, reduced.size)))
        numbers: dict[Hashable, int] = {}
        keys: dict[int, int] = {}  # By identity, as the graphs of one session share their labels.
        for label in (*graph.labels, *reduced.labels):
            if id(label) not in keys:
                keys[id(label)] = numbers.setdefault(self._key(label), len(numbers))
        edges, marks = [], []
        for side, row, rename in ((graph, same, image), (reduced, image, same)):
            key, rows = array("i", [keys[id(it)] for it in side.labels]), side.rows
            edges.append(Side(row, rows.edge_start, rows.edge_label, key, rows.edge_target, rename))
            marks.append(Side(row, rows.mark_start, rows.mark_label, key, rows.mark_label, key))
        for sides, describe in ((edges, self._lost_step), (marks, self._lost_mark)):
            found = []
            for k, owner in enumerate((graph, reduced)):
                graph.allowance.check(graph.size)
                where = ints(1)
                state = graph.kernels.first_unmatched(graph.expanded, sides[k], sides[1 - k], where)
                if state != NONE:
                    found.append((state, k, owner.label(sides[k].label[where[0]])))
            if found:
                state, k, label = min(found)
                names = ("the state", "its representative")
                here, there = names[k], names[1 - k]
                return self._problem(describe(label, here, there), state)
        return None

    def _key(self, label: Step) -> Hashable:
        """What of a label the two sides must share."""
        match declaration := self.declarations.get(label.action):
            case ir.StepProperty():
                return label.action, self._key(label.args[0])
            case ir.Action() | ir.Condition():
                return label.action, finite_arguments(declaration.args, label.args)
            case ir.Progress():
                return label
        return label.action

    def _show(self, label: Step) -> str:
        return trace_view.label(self.graph.spec, label)

    def _lost_step(self, label: Step, here: str, there: str) -> str:
        step = self._show(label)
        return f"{step} is a step of {here}, but {there} has no such step with the same result"

    def _lost_mark(self, label: Step, here: str, there: str) -> str:
        return f"{trace_view.mark_text(self.graph.spec, label)} in {here}, but not in {there}"

    def _compare_goals(self) -> ReductionProblem | None:
        image = self.image[: self.graph.expanded]
        for label in self.graph.labels:
            claim = self.declarations.get(label.action)
            if not isinstance(claim, ir.Progress):
                continue
            own = self.graph.goal(claim, label.args)
            try:
                other = bytes(map(self.reduced.goal(claim, label.args).__getitem__, image))
            except Faulted as faulted:
                return self._fault_in(faulted.state)
            if own != other:
                state = next(k for k in range(len(own)) if own[k] != other[k])
                fact = f"the goal of {self._show(label)} is {bool(own[state])}"
                return self._problem(f"{fact} in the state, but not in its representative", state)
        return None

    def _check_groups(self) -> ReductionProblem | None:
        """A contract on each group must say no more than the contracts on its members."""
        graph = self.graph
        group_of, strong = renamed_groups(graph)
        where = ints(2)
        state = graph.kernels.first_blurred(graph.rows, group_of, strong, where)
        if state == NONE:
            return None
        label, edge = where
        member = self._show(graph.label(label))
        why = "which differ only in what a reduction may rename"
        if edge == NONE:
            rival = graph.kernels.other_member(graph.rows, group_of, state, label)
            both = f"{member} and {self._show(graph.label(rival))}"
            return self._problem(f"a contract waits for both {both}, {why}", state)
        target = graph.rows.edge_target[edge]
        step = self._show(graph.label(graph.rows.edge_label[edge]))
        rival = graph.kernels.other_member(graph.rows, group_of, target, label)
        if rival == NONE:
            message = (
                f"{step} disables {member}, and strong fairness on it cannot be told "
                f"from that on later steps, {why}"
            )
        else:
            message = f"{step} replaces {member} by {self._show(graph.label(rival))}, {why}"
        return ReductionProblem(message, graph.trace_to(state), graph.state(target), "successor")
