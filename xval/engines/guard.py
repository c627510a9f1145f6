"""Holds the compiled machine to CPython, on a sample of the states of every search.

The sample grows in rounds until its time is used: the nearest states, states from anywhere in the
graph, and states along a random walk. It is seeded, and the first round is always compared.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence, Sized
from contextlib import suppress
from itertools import islice
from random import Random
from typing import cast

from translator import ir
from xval.engines import trace_view
from xval.engines.cpython import Fault, machine_for
from xval.engines.explorer.driver import CompiledGraph
from xval.engines.graph.allowance import Stop
from xval.engines.graph.findings import Mismatch
from xval.engines.graph.graph import INITIAL_STEP, Faulted, Graph
from xval.engines.interpreted import observe
from xval.engines.traces import Arguments, State, Step
from xval.reports.wording import change_text

FIRST_ROUND = 6
"""States of each kind."""
WALKED_FOR_EACH = 64
"""How many steps of a walk are taken for each state that is compared."""
WIDEST = 500
"""Of one state's steps and marks, and of the initial states, this many are compared."""
MOST_GOALS = 3
MOST_RENUMBERED = 12
"""Under a symmetry, this many states are also compared with a renumbering of themselves."""
MOST_STATES_FOUND = 100_000

_Event = tuple[Step, State | None]


def find_mismatch(graph: Graph, seconds: float) -> Mismatch | None:
    """Raises `Stop` if a limit keeps even the first round from being compared."""
    guard = _Guard(graph, seconds)
    if mismatch := guard.compare_initial_states():
        return mismatch
    for position, (source, numbers) in enumerate(_samples(graph)):
        is_required = position < 3
        for mismatch in guard.compare(source, numbers):
            if mismatch:
                return mismatch
            if not is_required and guard.is_late():
                return None
    return None


def _samples(graph: Graph) -> Iterator[tuple[Graph, Sequence[int]]]:
    """They end when the nearest states are all that the search found."""
    random, total = Random(0), graph.size
    start, count = 0, FIRST_ROUND
    while start < total:
        end = min(start + count, total)
        yield graph, range(start, end)
        # A graph that is soon compared whole needs no more than its farthest states early on.
        if total - end > 64 * count or (not start and end < total):
            farther = random.sample(range(end, total), min(count, total - end))
            yield graph, sorted({*farther, total - 1}, reverse=True)
            starts = random.sample(range(graph.initial), min(count, graph.initial))
            walked = graph.around(starts).walk(start, WALKED_FOR_EACH * count)
            yield walked, random.sample(range(walked.size), min(count, walked.size))
        start, count = end, 2 * count


class _TooManyTries(Exception):
    """CPython has no time for the rest of a step's arguments."""


class _Guard:
    def __init__(self, graph: Graph, seconds: float) -> None:
        self._deadline = time.thread_time() + seconds
        self._graph = graph
        self._renumbered = 0
        self._spec = graph.spec
        self._machine = machine_for(graph.spec, graph.instance)
        self._machine.on_many_tries = self._give_up_if_late

    def is_late(self) -> bool:
        return time.thread_time() > self._deadline

    def _give_up_if_late(self) -> None:
        if self.is_late():
            raise _TooManyTries

    def compare_initial_states(self) -> Mismatch | None:
        graph = self._graph
        if isinstance(graph, CompiledGraph) and graph.symmetry:
            graph = graph.plain_start(WIDEST)
        compiled = {graph.state(number): number for number in range(min(graph.initial, WIDEST))}
        expected: set[State] = set()
        try:
            for state in self._machine.each_initial_state():
                if state not in compiled:
                    shown = trace_view.state_line(self._spec, state)
                    message = f"only CPython has the initial state {shown}"
                    return Mismatch(message, graph.trace_to(INITIAL_STEP))
                expected.add(state)
                if len(expected) == WIDEST or (graph.stopped and len(expected) == graph.initial):
                    break
        except _TooManyTries:
            return None
        except Fault as fault:
            return Mismatch(_only_python_raises(fault), graph.trace_to(INITIAL_STEP))
        for state, number in compiled.items():
            if state not in expected:
                return Mismatch("CPython does not have this initial state", graph.trace_to(number))
        return None

    def compare(self, source: Graph, numbers: Sequence[int]) -> Iterator[Mismatch | None]:
        """Gives something after each state, so that the caller can stop."""
        while numbers:
            sample = source.around(numbers).expand(len(numbers), MOST_STATES_FOUND)
            is_cut = sample.stopped == sample.allowance.too_many_states
            if sample.stopped and not is_cut:
                raise Stop(sample.stopped)
            goals = self._goals(sample)
            for number in range(sample.expanded + is_cut):
                try:
                    message = self._difference(sample, number, goals)
                except Fault as fault:
                    message = _only_python_raises(fault)
                yield Mismatch(message, sample.trace_to(number)) if message else None
            numbers = numbers[sample.expanded + 1 :]

    def _goals(self, sample: Graph) -> list[tuple[ir.Progress, Arguments, bytearray]]:
        """Where each goal holds, for some of the arguments whose premise holds in the sample."""
        found = []
        marks = (label for state in range(sample.expanded) for label in sample.marks(state))
        labels = (
            [sample.label(it) for it in dict.fromkeys(marks)] if sample.watchlist.progress else []
        )
        for claim in sample.watchlist.progress:
            for args in [it.args for it in labels if it.action == claim.name][:MOST_GOALS]:
                try:
                    found.append((claim, args, sample.goal(claim, args)))
                except Faulted:
                    continue  # The analysis of the whole graph reports that.
        return found

    def _difference(
        self, sample: Graph, number: int, goals: list[tuple[ir.Progress, Arguments, bytearray]]
    ) -> str:
        state = sample.state(number)
        expected: list[_Event] = []
        is_whole = False
        with suppress(_TooManyTries):
            expected += islice(observe(self._machine, sample.watchlist, state), WIDEST)
            is_whole = len(expected) < WIDEST
        compiled = _events(sample, number)
        given = set(compiled)
        for event in expected:
            if event not in given:
                return self._describe(event, state, "CPython", "the compiled machine")
        if is_whole and len(given) > len(set(expected)):
            extra = next(event for event in compiled if event not in expected)
            return self._describe(extra, state, "the compiled machine", "CPython")
        if is_whole and (symmetry := self._graph.symmetry) and self._renumbered < MOST_RENUMBERED:
            self._renumbered += 1
            by = Random(self._renumbered).choice(symmetry.renumberings[1:])
            turned = observe(self._machine, sample.watchlist, symmetry.state(state, by))
            wanted = Counter(
                (label.action, after and symmetry.state(after, by)) for label, after in expected
            )
            with suppress(_TooManyTries):
                if Counter((label.action, after) for label, after in turned) != wanted:
                    return "the explorer takes the nodes to be alike, but in CPython they are not"
        for claim, args, holds in goals if number < sample.expanded else ():
            if bool(self._machine.evaluate(claim, state, args).goal) != holds[number]:
                goal = f"{claim.name}({trace_view.arguments(claim, args)})"
                return f"the goal of {goal} is {not holds[number]} in CPython alone"
        return ""

    def _describe(self, event: _Event, state: State, here: str, there: str) -> str:
        label, after = event
        if after is None:
            fact = trace_view.mark_text(self._spec, label)
        else:
            changes = map(change_text, trace_view.changes(self._spec, state, after))
            fact = (
                f"{trace_view.label(self._spec, label)} gives {', '.join(changes) or 'no change'}"
            )
        return f"{fact} in {here}, but not in {there}"


def _events(sample: Graph, number: int) -> list[_Event]:
    """As `observe` gives them. The rows of a state that was cut short run to the end."""
    rows = sample.rows
    if number < sample.expanded:
        edges, marks = sample.edges(number), sample.marks(number)
    else:
        edges = range(rows.edge_start[number], len(cast(Sized, rows.edge_target)))
        places = range(rows.mark_start[number], len(cast(Sized, rows.mark_label)))
        marks = [rows.mark_label[place] for place in places]
    steps: list[_Event] = [
        (sample.label(rows.edge_label[edge]), sample.state(rows.edge_target[edge]))
        for edge in edges[:WIDEST]
    ]
    return steps + [(sample.label(label), None) for label in marks[:WIDEST]]


def _only_python_raises(fault: Fault) -> str:
    return f"only in CPython, {fault.message} ({fault.location})"
