"""Makes a failing run shorter, by running the driver again on less of it."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from xval.driving.disabled import DisabledCalls
from xval.driving.graph import Edge, Node
from xval.driving.interface import Call
from xval.driving.oracle import Oracle, Situation
from xval.driving.runs import Failure, Run

MOST_SECONDS = 30
SHORT_RUN = 16
"""In a run of this length, every stretch and every pair of calls is tried without."""


class _Intent(NamedTuple):
    call: Call
    is_enabled: bool


class Shrinker:
    """`perform` leads a fresh driver, and raises `Failure`."""

    def __init__(
        self,
        oracle: Oracle,
        disabled: DisabledCalls,
        perform: Callable[[Callable[[Run], None]], None],
    ) -> None:
        self._oracle, self._disabled, self._perform = oracle, disabled, perform
        self._deadline = time.monotonic() + MOST_SECONDS
        self._tried: set[tuple[_Intent, ...]] = set()
        self._arrivals = _arrivals(oracle.graph.root)

    def shrink(self, failure: Failure) -> Failure | None:
        """None if the failure does not come again."""
        intents = self._intents(failure)
        direct = [*self._way_to(failure.history[-1].before), intents[-1]]
        best = self._attempt(direct) or self._attempt(intents)
        while best and (shorter := self._shorter(best)):
            best = shorter
        return best

    def _shorter(self, failure: Failure) -> Failure | None:
        for intents in self._candidates(failure):
            if time.monotonic() > self._deadline:
                break
            found = self._attempt(intents)
            if found and len(found.history) < len(failure.history):
                return found
        return None

    def _candidates(self, failure: Failure) -> Iterator[list[_Intent]]:
        start, *rest = intents = self._intents(failure)
        for k in reversed(range(len(intents))[-SHORT_RUN:]):
            if len(way := self._way_to(failure.history[k].before)) < k:
                yield [*way, *intents[k:]]
        for name in dict.fromkeys(it.call.action for it in rest):
            yield [start, *(it for it in rest[:-1] if it.call.action != name), rest[-1]]
        yield [start, *(it for it in rest[:-1] if it.is_enabled), *rest[-1:]]
        size = len(rest) - 1
        while size > 0:
            is_short = len(rest) <= SHORT_RUN
            for k in range(0, len(rest) - size + 1, 1 if is_short else size):
                yield [start, *rest[:k], *rest[k + size :]]
            size = size - 1 if is_short else size // 2
        for k in range(len(rest) if len(rest) <= SHORT_RUN else 0):
            for j in range(k + 2, len(rest)):
                yield [start, *rest[:k], *rest[k + 1 : j], *rest[j + 1 :]]

    def _intents(self, failure: Failure) -> list[_Intent]:
        edges = self._oracle.edges
        return [_Intent(it.call, bool(edges(it.before, it.call))) for it in failure.history]

    def _way_to(self, at: Situation) -> list[_Intent]:
        """The fewest calls that are known to lead there."""
        ways = []
        for node in at.nodes[:SHORT_RUN]:
            intents = []
            while edge := self._arrivals.get(node):
                if method := self._oracle.methods.get(edge.step.action):
                    intents.append(_Intent(method.call(edge.step.args), is_enabled=True))
                node = edge.source
            ways.append(intents[::-1])
        return min(ways, key=len)

    def _attempt(self, intents: Sequence[_Intent]) -> Failure | None:
        def lead(run: Run) -> None:
            for intent in intents:
                if call := self._nearest(run.at, intent):
                    run.make(call)

        if tuple(intents) in self._tried:
            return None
        self._tried.add(tuple(intents))
        try:
            self._perform(lead)
        except Failure as failure:
            return failure
        return None

    def _nearest(self, at: Situation, intent: _Intent) -> Call | None:
        """Leaving a step out can change later arguments, such as a token's number."""
        oracle, (call, is_enabled) = self._oracle, intent
        if oracle.permits(at, call) and bool(oracle.edges(at, call)) == is_enabled:
            return call
        method = oracle.methods[call.action]
        if method not in oracle.methods_in(at):
            return None
        others = oracle.enabled(at, method) if is_enabled else self._disabled.of(at, method)

        def distance(other: Call) -> int:
            return sum(one != two for one, two in zip(call.args, other.args, strict=True))

        return min(others, key=distance, default=None)


def _arrivals(root: Node) -> dict[Node, Edge]:
    """The last edge of a shortest way to each node, in as much of the graph as is worked out."""
    arrivals: dict[Node, Edge] = {}
    order = [root]
    for node in order:
        for edge in chain.from_iterable(node.edges.values()):
            if edge.target not in arrivals:
                arrivals[edge.target] = edge
                order.append(edge.target)
    return arrivals
