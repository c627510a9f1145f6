"""The states and transitions of an instance, worked out by CPython as they are needed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from random import Random
from zlib import crc32

from translator import ir
from translator.ir.values import Value, show
from xval.driving.interface import Call, Method
from xval.engines.cpython import Machine
from xval.engines.traces import Arguments, State, Step
from xval.system.limits import Limits

FEW_TRANSITIONS = 3000
"""Up to here, CPython is done before the explorer has started."""
MOST_NODES_KEPT = 100_000
FEW_ARGUMENTS = 8
"""About so many choices of arguments are in a sample."""


@dataclass(eq=False, slots=True)
class Node:
    state: State
    is_within_bound: bool
    edges: "dict[str | Call, list[Edge]]" = field(default_factory=dict)
    """By action, or by call where only that call was worked out."""


@dataclass(eq=False, slots=True)
class Edge:
    source: Node
    step: Step
    target: Node


class SpecGraph:
    """`root` stands before the initial step. No step of a `skipped` action is in the graph."""

    def __init__(self, spec: ir.Spec, instance: ir.Instance, skipped: Collection[str] = ()) -> None:
        # An implementation keeps its real values, so a reduction's would not match them.
        self.instance = replace(instance, reduce=False)
        self.spec = spec
        self.actions = [it for it in spec.actions if it.name not in skipped]
        self.root = Node((None,) * len(spec.variables), is_within_bound=True)
        self.machine = Machine(spec, self.instance)
        self.nodes: dict[State, Node] = {}
        self._marks: dict[tuple[ir.Action, int, Value], int] = {}
        self._widths: dict[ir.Action, int] = {}

    def edges(self, node: Node, action: ir.Action) -> list[Edge]:
        found = node.edges.get(action.name)
        if found is None:
            found = list(self._edges(node, action, self.domain(node, action)))
            node.edges[action.name] = found
        return found

    def edges_of_call(self, node: Node, method: Method, call: Call) -> list[Edge]:
        action, given = method.action, dict(zip(method.positions, call.args, strict=True))

        def agrees(position: int, value: Value) -> bool:
            return position not in given or bool(given[position] == value)

        if action.name in node.edges:
            return [it for it in node.edges[action.name] if method.call(it.step.args) == call]
        if call not in node.edges:
            chosen = self.machine.choices(action, node.state, agrees)
            node.edges[call] = list(self._edges(node, action, chosen))
        return node.edges[call]

    def domain(self, node: Node, action: ir.Action) -> list[Arguments]:
        choices = self.machine.choices(action, node.state)
        self._widths[action] = len(choices)
        return choices

    def samples(self, node: Node, action: ir.Action, random: Random) -> Iterator[list[Arguments]]:
        """Ever larger parts of the action's domain, each shuffled; none if it is small.

        Values are dropped argument by argument, so that their whole product is seldom made.
        """
        wanted, width = FEW_ARGUMENTS, self._widths.get(action, 0)
        while 4 * wanted < width:
            share = (wanted / width) ** (1 / len(action.args))
            is_kept = partial(self._is_drawn, action, share, random.getrandbits(32))
            some = self.machine.choices(action, node.state, is_kept)
            yield random.sample(some, len(some))
            wanted *= 2

    def explore(self, most: int) -> int | None:
        """Work out the whole graph and count its transitions, unless there are over `most`."""
        count = self._count(min(most, FEW_TRANSITIONS))
        if count is None and most > FEW_TRANSITIONS and self._may_fit(most):
            return self._count(most)
        return count

    def forget_if_large(self) -> bool:
        is_large = len(self.nodes) > MOST_NODES_KEPT
        if is_large:
            self.nodes.clear()
            self._marks.clear()
            self.root.edges.clear()
        return is_large

    def _is_drawn(
        self, action: ir.Action, share: float, salt: int, position: int, value: Value
    ) -> bool:
        """Goes by the value's text, as the order in which values come differs between processes."""
        key = action, position, value
        if (mark := self._marks.get(key)) is None:
            text = show(value, action.args[position].type)
            mark = self._marks[key] = crc32(ascii(text).encode())
        return hash((salt, mark, position, salt)) % 65_537 < share * 65_537

    def _edges(self, node: Node, action: ir.Action, choices: list[Arguments]) -> Iterator[Edge]:
        for args in choices:
            if (state := self.machine.apply(action, node.state, args)) is not None:
                if (target := self.nodes.get(state)) is None:
                    target = self.nodes[state] = Node(state, self.machine.is_within_bound(state))
                yield Edge(node, Step(action.name, args), target)

    def _at_most(self, most: int, node: Node, action: ir.Action) -> list[Edge] | None:
        """Gives up early, as one action alone may have millions of steps."""
        found = node.edges.get(action.name)
        if found is None:
            found = list(islice(self._edges(node, action, self.domain(node, action)), most + 1))
        if len(found) > most:
            return None
        node.edges[action.name] = found
        return found

    def _count(self, most: int) -> int | None:
        if (starts := self._at_most(most, self.root, self.spec.initial)) is None:
            return None
        order = list(dict.fromkeys(edge.target for edge in starts))
        seen, count = set(order), 0
        for node in order:
            for action in self.actions if node.is_within_bound else ():
                if (edges := self._at_most(most - count, node, action)) is None:
                    return None
                count += len(edges)
                for edge in edges:
                    if edge.target not in seen:
                        seen.add(edge.target)
                        order.append(edge.target)
        return count

    def _may_fit(self, most: int) -> bool:
        """Asks the explorer, which is far quicker to find that an instance is too large."""
        from xval.engines.search import survey

        spec = replace(self.spec, actions=tuple(self.actions))
        limits = Limits(states=most + len(self.nodes))
        found = survey(spec, self.instance, (), engine="explorer", limits=limits, threads=1)
        return found.stopped is None and found.transitions <= most
