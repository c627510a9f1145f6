"""The Python engine: a graph built by running the spec's own methods."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from sys import getsizeof
from typing import Any, Self

from translator import ir
from translator.ir.values import Value
from xval.engines.cpython import Fault, Machine, machine_for
from xval.engines.graph import kernels
from xval.engines.graph.allowance import OVERFLOW, Allowance, Stop
from xval.engines.graph.graph import INITIAL_STEP, Faulted, Graph, Sighting
from xval.engines.graph.growth import atoms
from xval.engines.graph.plan import Plan
from xval.engines.traces import Arguments, State, Step

ENTRY_BYTES = 100
"""Roughly what CPython spends on a key of a dict, and the engine on filing it."""
EDGE_BYTES = 12
LARGEST_INTERPRETED_ANALYSIS = 100_000
"""Beyond this many states one kernel would keep CPython from noticing an interrupt."""


class InterpretedGraph(Graph):
    def __init__(
        self, spec: ir.Spec, instance: ir.Instance, plan: Plan, allowance: Allowance
    ) -> None:
        super().__init__(spec, instance, plan, allowance)
        self._machine = machine_for(spec, instance)
        self._states: list[State] = []
        self._numbers: dict[State, int] = {}
        self._values: list[dict[Value, Value]] = [{} for _ in spec.variables]
        self._labels: list[Step] = []
        self._label_numbers: dict[Step, int] = {}
        self._bytes = 0
        self.parent = self._parent = array("i")
        self.via = self._via = array("i")
        self._edge_start, self._mark_start = array("i", [0]), array("i", [0])
        self._edge_target, self._edge_label, self._mark_label = array("i"), array("i"), array("i")
        self.size = self.initial = self.expanded = self.transitions = 0
        self.stopped = self.fault = None
        self.sightings = {}

    def search(self) -> Self:
        self._explore(self._initial_states(), None)
        return self

    def state(self, number: int) -> State:
        return self._states[number]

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

    def quotient(self) -> tuple[Graph, Sequence[int]]:
        reduced = replace(self.instance, reduce=True)
        other = InterpretedGraph(self.spec, reduced, self.plan, self.allowance)
        image = array("i")
        for number, state in enumerate(self._states):
            self.allowance.check(self.size)
            try:
                image.append(other._add(self._machine.reduce(state), INITIAL_STEP, 0))
            except Fault:
                raise Faulted(number) from None
        other._explore((), max(image[: self.expanded], default=-1) + 1)
        return other, image

    def _explore(self, initial: Iterable[State], count: int | None) -> None:
        """Expand `count` states, or else all that the limits allow."""
        current = INITIAL_STEP
        try:
            for state in initial:
                self.initial = max(self.initial, self._add(state, INITIAL_STEP, 0) + 1)
            while self.expanded < (self.size if count is None else count):
                if count is None and self.size > self.allowance.limits.states:
                    raise Stop(self.allowance.too_many_states)
                self.allowance.check(self.size)
                held = self._bytes + EDGE_BYTES * len(self._edge_target)
                if held > self.allowance.limits.memory_mb << 20:
                    raise Stop(self.allowance.too_much_memory)
                current = self.expanded
                self._expand(current)
        except Fault:
            self.fault = current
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

    def _initial_states(self) -> Iterator[State]:
        yield from self._machine.initial_states()

    def _successors(self, state: State) -> list[tuple[Step, State]]:
        return self._machine.successors(state)

    def _marks(self, state: State) -> Iterator[Step]:
        machine = self._machine
        for it in self.plan.watched:
            if isinstance(it, ir.StepProperty):
                continue
            for args in machine.choices(it, state):
                value = machine.evaluate(it, state, args)
                holds = bool(value.premise if isinstance(it, ir.Progress) else value)
                if holds != isinstance(it, ir.Invariant):
                    yield Step(it.name, args)

    def _expand(self, number: int) -> None:
        plan, machine, state = self.plan, self._machine, self._states[number]
        for mark in self._marks(state):
            self._mark(self._sight(mark, number))
        successors = self._successors(state)
        broken = [
            [it.name for it in plan.watched if _breaks(machine, it, state, after)]
            for _, after in successors
        ]
        for (step, after), names in zip(successors, broken, strict=True):
            label = self._sight(step, number)
            target = self._add(after, number, label)
            self.transitions += 1
            if plan.keep:
                self._edge_target.append(target)
                self._edge_label.append(label)
            if target != number and machine.actions[step.action] in plan.fair:
                self._mark(label)
            for name in names:
                self._mark(self._sight(Step(name, (step,)), number, target))
        end = self.spec.proper_end
        if plan.stuck and not successors and not (end and machine.holds(end, state)):
            self._mark(self._sight(Step(ir.NoStuckState.name, ()), number))
        self.expanded += 1
        if plan.keep:
            self._edge_start.append(len(self._edge_target))
            self._mark_start.append(len(self._mark_label))

    def _sight(self, step: Step, state: int, target: int = 0) -> int:
        label = self._label_numbers.setdefault(step, len(self._labels))
        if label == len(self._labels):
            self._labels.append(step)
            self._bytes += 2 * ENTRY_BYTES
            self.sightings.setdefault(step.action, Sighting(state, label, target))
        return label

    def _mark(self, label: int) -> None:
        if self.plan.keep:
            self._mark_label.append(label)

    def _add(self, state: State, parent: int, via: int) -> int:
        number = self._numbers.get(state)
        if number is None:
            state = (*map(self._share, self._values, state), *state[len(self._values) :])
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


def _breaks(machine: Machine, claim: ir.Declaration, state: State, after: State) -> bool:
    return (
        isinstance(claim, ir.StepProperty)
        and after != state
        and not machine.holds_across(claim, state, after)
    )
