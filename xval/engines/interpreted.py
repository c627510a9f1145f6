"""The Python engine: a graph built by running the spec's own methods."""

import time
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from random import Random
from sys import getsizeof
from typing import Any, Self

from translator import ir
from translator.ir.values import Value
from xval.engines.cpython import Fault, Machine, machine_for
from xval.engines.graph import kernels
from xval.engines.graph.allowance import NEWS_SECONDS, OVERFLOW, Allowance, Stop
from xval.engines.graph.graph import INITIAL_STEP, Faulted, Graph, Sighting
from xval.engines.graph.growth import atoms
from xval.engines.graph.watchlist import Watchlist
from xval.engines.traces import Arguments, State, Step
from xval.system.limits import MOST_STATES

ENTRY_BYTES = 100
"""Roughly what CPython spends on a key of a dict, and the engine on filing it."""
EDGE_BYTES = 12
MOST_OFFERS = 1000
"""A walk chooses among this many of a state's successors."""
LARGEST_INTERPRETED_ANALYSIS = 100_000
"""Beyond this many states one kernel would keep CPython from noticing an interrupt."""


class InterpretedGraph(Graph):
    def __init__(
        self, spec: ir.Spec, instance: ir.Instance, watchlist: Watchlist, allowance: Allowance
    ) -> None:
        super().__init__(spec, instance, watchlist, allowance)
        self._machine = machine_for(spec, instance)
        self._machine.on_many_tries = partial(allowance.check, 0)
        self._states: list[State] = []
        self._numbers: dict[State, int] = {}
        self._values: list[dict[Value, Value]] = [{} for _ in spec.variables]
        self._labels: list[Step] = []
        self._label_numbers: dict[Step, int] = {}
        self._bytes = 0
        self._current = INITIAL_STEP
        self.parent = self._parent = array("i")
        self._via = array("i")
        self._edge_start, self._mark_start = array("i", [0]), array("i", [0])
        self._edge_target, self._edge_label, self._mark_label = array("i"), array("i"), array("i")
        self.size = self.initial = self.expanded = self.transitions = 0
        self.sightings = {}
        self.tallies = self._tallies = Counter[str]()

    def search(self, on_news: Callable[[], bool] | None = None) -> Self:
        most, notable = self.allowance.limits.states, self.watchlist.notable
        next_news = time.monotonic() + NEWS_SECONDS
        with self._exploring():
            for state in self._machine.each_initial_state():
                self._add(state, INITIAL_STEP, 0)
                self.initial = self.size
                self._check_limits(most)
            while self.expanded < self.size:
                seen = len(self.sightings)
                self._expand(most)
                news = notable.intersection(islice(self.sightings, seen, None))
                if news or time.monotonic() > next_news:
                    if on_news and not on_news():
                        break
                    next_news = time.monotonic() + NEWS_SECONDS
        return self

    def expand(self, count: int, most_states: int = MOST_STATES) -> Self:
        with self._exploring():
            while self.expanded < min(count, self.size):
                self._expand(most_states)
        return self

    def walk(self, seed: int, length: int) -> Self:
        random, starts = Random(seed), self.size
        number = random.randrange(starts)
        # Whoever expands the last state meets what it raises.
        with suppress(Fault):
            for _ in range(length):
                self._check_limits(MOST_STATES)
                offered = islice(self._machine.each_successor(self._states[number]), MOST_OFFERS)
                if self._machine.is_within_bound(self._states[number]) and (
                    successors := list(offered)
                ):
                    step, after = random.choice(successors)
                    number = self._add(after, number, self._number_of(step))
                else:
                    number = random.randrange(starts)
        return self

    def state(self, number: int) -> State:
        return self._states[number]

    def step_to(self, number: int) -> Step:
        return self._labels[self._via[number]]

    def label(self, number: int) -> Step:
        return self._labels[number]

    @property
    def labels(self) -> Sequence[Step]:
        return self._labels

    @property
    def kernels(self) -> Any:
        if self.size <= LARGEST_INTERPRETED_ANALYSIS:
            return kernels
        from xval.engines.explorer.library import library

        return library()

    def goal(self, claim: ir.Progress, args: Arguments) -> bytearray:
        holds = bytearray(self.expanded)
        for number in range(self.expanded):
            self.allowance.check(self.size)
            try:
                holds[number] = bool(self._machine.evaluate(claim, self._states[number], args).goal)
            except Fault:
                raise Faulted(number) from None
        return holds

    def has_choices(self, claim: ir.Invariant) -> bool:
        for state in self._states:
            self.allowance.check(self.size)
            try:
                if self._machine.choices(claim, state):
                    return True
            except Fault:  # Whoever expands that state meets it.
                return True
        return False

    def _copy(
        self, numbers: Sequence[int], instance: ir.Instance, watchlist: Watchlist, *, reduce: bool
    ) -> tuple[Graph, Sequence[int]]:
        other = InterpretedGraph(self.spec, instance, watchlist, self.allowance)
        image = array("i")
        for number in numbers:
            self.allowance.check(self.size)
            state = self._states[number]
            try:
                state = self._machine.reduce(state) if reduce else state
            except Fault:
                raise Faulted(number) from None
            image.append(other._add(state, INITIAL_STEP, 0))
        return other, image

    @contextmanager
    def _exploring(self) -> Iterator[None]:
        try:
            yield
        except Fault:
            self.fault = self._current
        except Stop as stop:
            self.stopped = str(stop)
        self.rows = kernels.Rows(
            self.expanded,
            self._edge_start,
            self._edge_target,
            self._edge_label,
            self._mark_start,
            self._mark_label,
        )

    def _check_limits(self, most_states: int) -> None:
        if self.size > most_states:
            raise Stop(self.allowance.too_many_states)
        self.allowance.check(self.size)
        held = self._bytes + EDGE_BYTES * len(self._edge_target)
        if held > self.allowance.limits.memory_mb << 20:
            raise Stop(self.allowance.too_much_memory)

    def _expand(self, most_states: int) -> None:
        number = self._current = self.expanded
        target, bound = 0, self.spec.constraint
        self._check_limits(most_states)
        for step, after in observe(self._machine, self.watchlist, self._states[number]):
            label = self._number_of(step)
            self.sightings.setdefault(step.action, Sighting(number, label, target))
            is_repeat = after is None and step.action in self._machine.actions
            self._tallies[step.action] += not is_repeat
            if after is None:
                self._mark(label)
                self.outside += bound is not None and step.action == bound.name
                continue
            target = self._add(after, number, label)
            self.transitions += 1
            if self.watchlist.keep:
                self._edge_target.append(target)
                self._edge_label.append(label)
            self._check_limits(most_states)
        self.expanded += 1
        if self.watchlist.keep:
            self._edge_start.append(len(self._edge_target))
            self._mark_start.append(len(self._mark_label))

    def _number_of(self, step: Step) -> int:
        label = self._label_numbers.setdefault(step, len(self._labels))
        if label == len(self._labels):
            self._labels.append(step)
            self._bytes += 2 * ENTRY_BYTES
        return label

    def _mark(self, label: int) -> None:
        if self.watchlist.keep:
            self._mark_label.append(label)

    def _add(self, state: State, parent: int, via: int) -> int:
        number = self._numbers.get(state)
        if number is None:
            state = tuple(map(self._share, self._values, state))
            number = self._numbers[state] = self.size
            self._states.append(state)
            self._parent.append(parent)
            self._via.append(via)
            self._bytes += ENTRY_BYTES + getsizeof(state)
            self.size += 1
        return number

    def _share(self, known: dict[Value, Value], value: Value) -> Value:
        """The one stored copy of a variable's value."""
        if value not in known:
            self._bytes += ENTRY_BYTES
            for part in atoms(value):
                if isinstance(part, tuple | frozenset):
                    self._bytes += getsizeof(part)
                elif type(part) is int and not -(2**63) <= part < 2**63:
                    raise Stop(OVERFLOW)
        return known.setdefault(value, value)


def observe(
    machine: Machine, watchlist: Watchlist, state: State
) -> Iterator[tuple[Step, State | None]]:
    """Each step with the state that it gives, and each mark with None, in the explorer's order."""
    step_properties = []
    for watched in watchlist.watched:
        if isinstance(watched, ir.StepProperty):
            step_properties.append(watched)
            continue
        for args in machine.choices(watched, state):
            value = machine.evaluate(watched, state, args)
            holds = bool(value.premise if isinstance(watched, ir.Progress) else value)
            if holds != isinstance(watched, ir.Invariant):
                yield Step(watched.name, args), None
    if not machine.is_within_bound(state):
        assert machine.spec.constraint is not None
        yield Step(machine.spec.constraint.name, ()), None
        return
    is_stuck = True
    for step, after in machine.each_successor(state):
        is_stuck = False
        yield step, after
        if after == state:
            continue
        if machine.actions[step.action] in watchlist.fair:
            yield step, None
        for claim in step_properties:
            if not machine.holds_across(claim, state, after):
                yield Step(claim.name, (step,)), None
    end = machine.spec.proper_end
    if watchlist.stuck and is_stuck and not (end and machine.holds(end, state)):
        yield Step(ir.NoStuckState.name, ()), None
