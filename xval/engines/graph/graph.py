"""The state graph that both engines build and the analysis reads."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from translator import ir
from xval.engines.graph import kernels
from xval.engines.graph.allowance import Allowance
from xval.engines.graph.watchlist import Watchlist
from xval.engines.symmetry.group import Symmetry
from xval.engines.traces import Arguments, State, Step, Trace, looked_up
from xval.system.limits import MOST_STATES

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

    The first `expanded` states have all their edges and marks. `parent` gives the state from which
    each was first reached. `stopped` names the limit that ended the search,
    and `fault` is the state in which the spec's code raised. A graph that `around` made starts
    from states of another, its `source`.
    """

    size: int
    initial: int
    expanded: int
    transitions: int
    outside: int = 0
    """How many of the expanded states break the constraint."""
    stopped: str | None
    fault: int | None
    parent: Sequence[int]
    sightings: dict[str, Sighting]
    rows: kernels.Rows
    tallies: Mapping[str, int]
    """How often each name labelled an edge or a mark."""
    symmetry: Symmetry | None = None
    """With one, a stored state stands for its orbit, and all counts but `size` are over orbits."""
    unstored: int = 0
    source: "tuple[Graph, Sequence[int]] | None" = None

    def __init__(
        self, spec: ir.Spec, instance: ir.Instance, watchlist: Watchlist, allowance: Allowance
    ) -> None:
        self.spec = spec
        self.instance = instance
        self.watchlist = watchlist
        self.allowance = allowance
        self.stopped = self.fault = None

    @abstractmethod
    def search(self, on_news: Callable[[], bool] | None = None) -> Self:
        """Expand every reachable state, or all that the limits allow.

        `on_news` is called as soon as a notable name is first seen, and every few seconds. It says
        whether to go on, or raises `Stop`.
        """

    @abstractmethod
    def expand(self, count: int, most_states: int = MOST_STATES) -> Self:
        """Expand states until `count` are. `most_states` stands in for the limit on states."""

    @abstractmethod
    def walk(self, seed: int, length: int) -> Self:
        """Add the states of a random walk, unexpanded. It starts in one that is there already."""

    @abstractmethod
    def _copy(
        self, numbers: Sequence[int], instance: ir.Instance, watchlist: Watchlist, *, reduce: bool
    ) -> tuple["Graph", Sequence[int]]:
        """A graph of these states or their representatives, unexpanded, and the number of each."""

    @abstractmethod
    def state(self, number: int) -> State: ...

    @abstractmethod
    def step_to(self, number: int) -> Step:
        """The first step of its parent that leads to the state."""

    @abstractmethod
    def label(self, number: int) -> Step: ...

    @property
    @abstractmethod
    def labels(self) -> Sequence[Step]: ...

    @abstractmethod
    def goal(self, claim: ir.Progress, args: Arguments) -> bytearray:
        """For each expanded state, whether the goal holds. Raises `Faulted` or `Stop`."""

    @abstractmethod
    def has_choices(self, claim: ir.Invariant) -> bool:
        """Whether the claim's arguments have values in some state. Raises `Stop`."""

    @property
    @abstractmethod
    def kernels(self) -> Any:
        """The module `kernels`, as it is or compiled."""

    def around(
        self, numbers: Sequence[int], *, watchlist: Watchlist | None = None, unreduced: bool = False
    ) -> "Graph":
        """A graph that starts from these distinct states, and keeps all edges. Raises `Stop`.

        `watchlist` may watch less than this graph's does.
        """
        instance = replace(self.instance, reduce=False) if unreduced else self.instance
        watchlist = replace(watchlist or self.watchlist, keep=True)
        other, _ = self._copy(numbers, instance, watchlist, reduce=False)
        other.source = self, numbers
        return other

    def quotient(self) -> tuple["Graph", Sequence[int]]:
        """The reduced machine's graph around this one's representatives, and the number of each.

        Only the representatives of expanded states are expanded. Raises `Faulted` or `Stop`.
        """
        reduced = replace(self.instance, reduce=True)
        other, image = self._copy(range(self.size), reduced, self.watchlist, reduce=True)
        return other.expand(max(image[: self.expanded], default=-1) + 1), image

    def trace_to(self, number: int) -> Trace:
        path = ints(0)
        while number != INITIAL_STEP:
            path.append(number)
            number = self.parent[number]
        path.reverse()
        steps = looked_up(self.step_to, path[1:])
        trace = Trace(looked_up(self.state, path), steps)
        if self.source is None or not path:
            return trace
        graph, numbers = self.source
        return graph.trace_to(numbers[path[0]]).then(trace)

    def depth_of(self, number: int) -> int:
        depth = 0
        while (number := self.parent[number]) != INITIAL_STEP:
            depth += 1
        return depth

    def after(self, sighting: Sighting) -> State:
        """The state that a broken step gives."""
        return self.state(sighting.target)

    def for_reading(self, run: Trace) -> Trace:
        """The run, or one just like it that is easier to follow."""
        return run

    def along(self, start: int, edges: Sequence[int], loop: int | None = None) -> Trace:
        targets, labels = self.rows.edge_target, self.rows.edge_label
        states = looked_up(self.state, [start, *(targets[edge] for edge in edges)])
        return Trace(states, looked_up(lambda edge: self.label(labels[edge]), edges), loop)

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
