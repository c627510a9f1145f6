"""The states of a spec that explain a log so far.

This builds a deterministic automaton as the log needs it, so a line that was seen before from the
same states costs one look-up. The automaton is dropped when it grows large, to keep memory flat.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from xval.conform.events import Event, LoggedStep
from xval.conform.places import Fact
from xval.engines.cpython import Machine
from xval.engines.traces import Arguments, State

MOST_REMEMBERED = 1_500_000
"""Roughly in machine words."""

_ENTRY = 40


@dataclass(eq=False, slots=True)
class _Node:
    state: State
    internal: "list[_Node] | None" = None
    moves: "dict[LoggedStep, list[_Node]]" = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class _Frontier:
    nodes: list[_Node]
    closure: list[_Node] | None = None
    after: "dict[Event, _Frontier]" = field(default_factory=dict)


def mismatches(facts: tuple[Fact, ...], state: State) -> list[Fact]:
    return [(place, value) for place, value in facts if place.get(state[place.position]) != value]


class Tracker:
    """`watch` is told how many states are in play as the work goes on, and may raise to stop it."""

    def __init__(self, machine: Machine, watch: Callable[[int], None]) -> None:
        self.machine = machine
        self._watch = watch
        self._internal = [it for it in machine.spec.actions if it.internal]
        self._nodes: dict[State, _Node] = {}
        self._frontiers: dict[frozenset[_Node], _Frontier] = {}
        self._weight = 0
        self._now = self._frontier(map(self._node, machine.initial_states()))

    def advance(self, event: Event) -> bool:
        """LoggedStep past the event, or stay and return False if nothing explains it."""
        after = self._now.after.get(event)
        if after is None:
            if self._weight > MOST_REMEMBERED:
                self._forget()
            after = self._now.after[event] = self._frontier(self._explaining(event))
            self._weight += _ENTRY * (1 + len(event.observed))
        if after.nodes:
            self._now = after
        return bool(after.nodes)

    def candidates(self) -> list[State]:
        """Where the spec may be now, those that took the fewest unlogged steps first."""
        return [node.state for node in self._closure()]

    def arguments(self, move: LoggedStep, state: State) -> list[Arguments]:
        """The arguments in the action's domain that agree with the log."""

        def agrees(position: int, value: object) -> bool:
            for place, wanted in move.args:
                if place.position == position and place.get(value) != wanted:
                    return False
            return True

        return self.machine.choices(move.action, state, agrees)

    def _explaining(self, event: Event) -> list[_Node]:
        nodes = self._closure()
        if event.move is not None:
            reached: dict[_Node, None] = {}
            for node in nodes:
                reached.update(dict.fromkeys(self._moved(node, event.move)))
                self._watch(len(reached))
            nodes = list(reached)
        return [node for node in nodes if not mismatches(event.observed, node.state)]

    def _moved(self, node: _Node, move: LoggedStep) -> list[_Node]:
        found = node.moves.get(move)
        if found is None:
            chosen = self.arguments(move, node.state)
            states = (self.machine.apply(move.action, node.state, args) for args in chosen)
            found = node.moves[move] = [self._node(it) for it in states if it is not None]
            self._weight += _ENTRY + len(found)
        return found

    def _closure(self) -> list[_Node]:
        if self._now.closure is None:
            order, seen = list(self._now.nodes), set(self._now.nodes)
            for node in order:
                for after in self._internal_steps(node):
                    if after not in seen:
                        seen.add(after)
                        order.append(after)
                self._watch(len(order))
            self._now.closure = order
            self._weight += len(order)
        return self._now.closure

    def _internal_steps(self, node: _Node) -> list[_Node]:
        if node.internal is None:
            machine, state = self.machine, node.state
            states = (
                machine.apply(action, state, args)
                for action in self._internal
                for args in machine.choices(action, state)
            )
            node.internal = [self._node(it) for it in states if it is not None]
        return node.internal

    def _node(self, state: State) -> _Node:
        new = _Node(state)
        node = self._nodes.setdefault(state, new)
        if node is new:
            self._weight += _ENTRY + sum(map(_size, state))
        return node

    def _frontier(self, nodes: Iterable[_Node]) -> _Frontier:
        distinct = list(dict.fromkeys(nodes))
        key = frozenset(distinct)
        if key not in self._frontiers:
            self._frontiers[key] = _Frontier(distinct)
            self._weight += 2 * _ENTRY + 5 * len(distinct)
        return self._frontiers[key]

    def _forget(self) -> None:
        states = [node.state for node in self._now.nodes]
        # Cut the cycles, so that the memory is freed now and not at some later collection.
        for node in self._nodes.values():
            node.internal = None
            node.moves.clear()
        for frontier in self._frontiers.values():
            frontier.after.clear()
        self._nodes, self._frontiers, self._weight = {}, {}, 0
        self._now = self._frontier(map(self._node, states))


def _size(value: object) -> int:
    """A cheap guess: it looks into a table of collections, but never through a long value."""
    if not isinstance(value, tuple | frozenset):
        return 1
    if len(value) > _ENTRY:
        return 2 * len(value)
    return len(value) + sum(_size(it) for it in value if isinstance(it, tuple | frozenset))
