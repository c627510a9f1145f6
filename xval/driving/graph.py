"""The states and transitions of an instance, worked out by CPython as they are needed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from translator import ir
from xval.engines.cpython import Machine
from xval.engines.traces import Arguments, State, Step
from xval.system.limits import Limits

FEW_TRANSITIONS = 3000
"""Up to here, CPython is done before the explorer has started."""
MOST_NODES_KEPT = 100_000


@dataclass(eq=False, slots=True)
class Node:
    state: State
    is_within_bound: bool
    edges: "dict[str, list[Edge]]" = field(default_factory=dict)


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

    def edges(self, node: Node, action: ir.Action) -> list[Edge]:
        found = node.edges.get(action.name)
        if found is None:
            found = node.edges[action.name] = list(self._each_edge(node, action))
        return found

    def domain(self, node: Node, action: ir.Action) -> list[Arguments]:
        return self.machine.choices(action, node.state)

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
            self.root.edges.clear()
        return is_large

    def _each_edge(self, node: Node, action: ir.Action) -> Iterator[Edge]:
        for args in self.domain(node, action):
            if (state := self.machine.apply(action, node.state, args)) is not None:
                if (target := self.nodes.get(state)) is None:
                    target = self.nodes[state] = Node(state, self.machine.is_within_bound(state))
                yield Edge(node, Step(action.name, args), target)

    def _count(self, most: int) -> int | None:
        starts = dict.fromkeys(edge.target for edge in self.edges(self.root, self.spec.initial))
        order, seen, count = list(starts), set(starts), 0
        for node in order:
            for action in self.actions if node.is_within_bound else ():
                for edge in self.edges(node, action):
                    count += 1
                    if edge.target not in seen:
                        seen.add(edge.target)
                        order.append(edge.target)
            if count > most:
                return None
        return count

    def _may_fit(self, most: int) -> bool:
        """Asks the explorer, which is far quicker to find that an instance is too large."""
        from xval.engines.search import survey

        spec = replace(self.spec, actions=tuple(self.actions))
        limits = Limits(states=most + len(self.nodes))
        found = survey(spec, self.instance, (), engine="explorer", limits=limits, threads=1)
        return found.stopped is None and found.transitions <= most
