"""The state graph that both engines build and the analysis reads."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from translator import ir
from xval.engines.graph import kernels
from xval.engines.graph.allowance import Allowance
from xval.engines.graph.plan import Plan
from xval.engines.traces import Arguments, State, Step, Trace

INITIAL_STEP = -1
"""In place of a state's number: the parent of an initial state, or where a fault happened."""


class Sighting(NamedTuple):
    """Where a name first labelled an edge or a mark. `target` is for a broken step."""

    state: int
    label: int
    target: int


class Faulted(Exception):
    """The spec's code raised in this state."""

    def __init__(self, state: int) -> None:
        self.state = state


class Graph(ABC):
    """States are numbered breadth first, and labels as they are met, alike in both engines.

    The first `expanded` states have all their edges and marks. `parent` and `via` give the state
    and label by which each was first reached. `stopped` names the limit that ended the search,
    and `fault` is the state in which the spec's code raised.
    """

    size: int
    initial: int
    expanded: int
    transitions: int
    stopped: str | None
    fault: int | None
    parent: Sequence[int]
    via: Sequence[int]
    sightings: dict[str, Sighting]
    rows: kernels.Rows

    def __init__(
        self, spec: ir.Spec, instance: ir.Instance, plan: Plan, allowance: Allowance
    ) -> None:
        self.spec = spec
        self.instance = instance
        self.plan = plan
        self.allowance = allowance

    @abstractmethod
    def state(self, number: int) -> State: ...

    @abstractmethod
    def label(self, number: int) -> Step: ...

    @property
    @abstractmethod
    def labels(self) -> Sequence[Step]: ...

    @abstractmethod
    def goal(self, claim: ir.Progress, args: Arguments) -> bytearray:
        """For each expanded state, whether the goal holds. Raises `Faulted` or `Stop`."""

    @abstractmethod
    def quotient(self) -> tuple["Graph", Sequence[int]]:
        """The reduced machine's graph around this one's representatives, and the number of each.

        Only the representatives of expanded states are expanded. Raises `Faulted` or `Stop`.
        """

    @property
    @abstractmethod
    def kernels(self) -> Any:
        """The module `kernels`, as it is or compiled."""

    def trace_to(self, number: int) -> Trace:
        path = []
        while number != INITIAL_STEP:
            path.append(number)
            number = self.parent[number]
        path.reverse()
        steps = tuple(self.label(self.via[it]) for it in path[1:])
        return Trace(tuple(map(self.state, path)), steps)

    def extended(self, trace: Trace, edges: Sequence[int], loop: int | None = None) -> Trace:
        states = (self.state(self.rows.edge_target[edge]) for edge in edges)
        steps = (self.label(self.rows.edge_label[edge]) for edge in edges)
        return Trace((*trace.states, *states), (*trace.steps, *steps), loop)

    def edges(self, state: int) -> range:
        return range(self.rows.edge_start[state], self.rows.edge_start[state + 1])

    def marks(self, state: int) -> list[int]:
        rows = self.rows
        places = range(rows.mark_start[state], rows.mark_start[state + 1])
        return [rows.mark_label[place] for place in places]

    def marking_labels(self) -> list[int]:
        """The labels that mark some state."""
        used = bytearray(len(self.labels))
        self.kernels.find_marking_labels(self.rows, used)
        return [label for label, is_used in enumerate(used) if is_used]


def ints(count: int, value: int = 0) -> "array[int]":
    return array("i", [value]) * count
