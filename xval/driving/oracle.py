"""What the spec allows an implementation to do next.

The driver sees only part of the state, and neither internal steps nor every choice. So the
implementation is in a *situation*: the set of the spec's states that explain all that was seen.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from random import Random

from translator import ir
from xval.driving.graph import Edge, Node, SpecGraph
from xval.driving.interface import Call, DriverError, Method
from xval.driving.readback import ReadBack

MOST_POSSIBLE_STATES = 20_000


@dataclass(eq=False, slots=True)
class Situation:
    nodes: tuple[Node, ...]
    edges: dict[Call, list[Edge]] = field(default_factory=dict)
    enabled: dict[str, list[Call]] = field(default_factory=dict)
    overdue: list[Edge] | None = None

    @property
    def is_within_bound(self) -> bool:
        return all(node.is_within_bound for node in self.nodes)


class Oracle:
    def __init__(self, graph: SpecGraph, methods: Mapping[str, Method]) -> None:
        self.graph = graph
        self.methods = methods
        self.hidden = [it for it in graph.actions if it.name not in methods]
        self.start = Situation((graph.root,))
        self.read_back = ReadBack(graph.spec, graph.instance)
        fair = {
            action.name
            for contract in graph.spec.contracts
            for term in contract.fairness
            for action in term.actions
        }
        self._owed = [it for it in self.hidden if it.name in fair]
        self._initial, *self._later = methods.values()
        self._situations: dict[frozenset[Node], Situation] = {}

    def situation(self, nodes: Sequence[Node]) -> Situation:
        if len(nodes) > MOST_POSSIBLE_STATES:
            raise DriverError(
                f"over {MOST_POSSIBLE_STATES:,} states fit what the driver has shown. Read back "
                "more, or have methods return the choices that the implementation makes"
            )
        key = frozenset(nodes)
        if (found := self._situations.get(key)) is None:
            found = self._situations[key] = Situation(tuple(nodes))
        return found

    def forget_if_large(self) -> None:
        if self.graph.forget_if_large():
            self._situations.clear()
            self.start = Situation((self.graph.root,))

    def methods_in(self, at: Situation) -> list[Method]:
        return [self._initial] if at is self.start else self._later

    def edges(self, at: Situation, call: Call) -> list[Edge]:
        """The transitions that the call may stand for, perhaps after internal steps."""
        if (found := at.edges.get(call)) is None:
            method = self.methods[call.action]
            each = (self.graph.edges_of_call(it, method, call) for it in self.closure(at.nodes))
            found = at.edges[call] = list(chain.from_iterable(each))
        return found

    def is_enabled(self, at: Situation, call: Call) -> bool:
        """Whether the call may succeed here. One that cannot refuse must be sure to."""
        sources = {edge.source for edge in self.edges(at, call)}.intersection(at.nodes)
        may_refuse = self.methods[call.action].refusals
        return bool(sources and (may_refuse or self._all_lead_to(sources, at, self.hidden)))

    def enabled(self, at: Situation, method: Method) -> list[Call]:
        name = method.action.name
        if name not in at.enabled:
            by_call = defaultdict(list)
            for node in self.closure(at.nodes):
                for edge in self.graph.edges(node, method.action):
                    by_call[method.call(edge.step.args)].append(edge)
            at.edges.update(by_call)
            at.enabled[name] = [call for call in by_call if self.is_enabled(at, call)]
        return at.enabled[name]

    def any_enabled(self, at: Situation, method: Method, random: Random) -> Call | None:
        """One at random. Of very many, it is found without working out the others."""
        graph, action = self.graph, method.action
        if action.name not in at.enabled:
            node = random.choice(at.nodes)
            for args in chain.from_iterable(graph.samples(node, action, random)):
                is_step = graph.machine.apply(action, node.state, args) is not None
                if is_step and self.is_enabled(at, method.call(args)):
                    return method.call(args)
        calls = self.enabled(at, method)
        return random.choice(calls) if calls else None

    def permits(self, at: Situation, call: Call) -> bool:
        method = self.methods[call.action]
        return method in self.methods_in(at) and bool(method.refusals or self.is_enabled(at, call))

    def after_taking(self, edges: Iterable[Edge]) -> list[Node]:
        return self.closure(edge.target for edge in edges)

    def after_refusing(self, at: Situation, call: Call) -> list[Node]:
        """Nothing, if the call is enabled wherever the implementation may be."""
        sources = {edge.source for edge in self.edges(at, call)}
        return self.closure(node for node in self.closure(at.nodes) if node not in sources)

    def closure(self, nodes: Iterable[Node]) -> list[Node]:
        """These, and all that internal steps lead to."""
        order = list(dict.fromkeys(nodes))
        if not self.hidden or order == [self.graph.root]:
            return order
        seen = set(order)
        for node in order:
            for edge in self.moves(node, self.hidden):
                if edge.target not in seen:
                    seen.add(edge.target)
                    order.append(edge.target)
            if len(order) > MOST_POSSIBLE_STATES:
                names = ", ".join(it.name for it in self.hidden)
                raise DriverError(
                    f"the internal steps ({names}) lead to over {MOST_POSSIBLE_STATES:,} states, "
                    "perhaps without end. Read back a variable that shows when they are over, give "
                    "them methods, or skip those that never happen"
                )
        return order

    def moves(self, node: Node, actions: Iterable[ir.Action]) -> list[Edge]:
        """Those that change the state."""
        edges = (edge for action in actions for edge in self.graph.edges(node, action))
        return [edge for edge in edges if edge.target is not node]

    def leading_to(
        self, goals: Collection[Node], within: Iterable[Node], actions: Sequence[ir.Action]
    ) -> set[Node]:
        """The goals, and the nodes from which these actions reach one without going outside."""
        sources = defaultdict(list)
        for node in within:
            for edge in self.moves(node, actions):
                sources[edge.target].append(node)
        found, waiting = set(goals), list(goals)
        while waiting:
            new = set(sources[waiting.pop()]) - found
            found |= new
            waiting += new
        return found

    def overdue(self, at: Situation) -> list[Edge]:
        """Internal steps out of the situation, if the spec's fairness forbids staying in it."""
        if at.overdue is None:
            inside = set(at.nodes)
            moves = (edge for node in at.nodes for edge in self.moves(node, self._owed))
            exits = [edge for edge in moves if edge.target not in inside]
            must_leave = self._all_lead_to({edge.source for edge in exits}, at, self._owed)
            # Where such steps never run out, there is no moment to wait for.
            is_owed = must_leave and any(map(self.is_at_rest, self.closure(at.nodes)))
            at.overdue = exits if is_owed else []
        return at.overdue

    def is_at_rest(self, node: Node) -> bool:
        return not self.moves(node, self._owed)

    def _all_lead_to(self, goals: set[Node], at: Situation, actions: Sequence[ir.Action]) -> bool:
        count = len(at.nodes)
        if len(goals) == count or not (goals and actions):
            return len(goals) == count
        return len(self.leading_to(goals, at.nodes, actions)) == count
