"""Calls that the spec disables, to see that the implementation refuses them.

An argument of a finite type takes any value. Any other takes those that its domain has held in
some state, which is how a stale token or a message that came before gets tried.
"""

from collections.abc import Iterable
from itertools import islice, product
from math import prod
from random import Random

from translator.ir.datatypes import Type
from translator.ir.traversal import is_finite
from translator.ir.values import Value
from xval.driving.graph import Node
from xval.driving.interface import Call, Method
from xval.driving.oracle import Oracle, Situation
from xval.engines.traces import Arguments, Step

MOST_CALLS = 256
"""Of one method in one situation. Where there are more, these are a sample."""


class DisabledCalls:
    def __init__(self, oracle: Oracle, random: Random) -> None:
        self._oracle = oracle
        self._random = random
        self._values = {
            method: [self._whole_type(arg.type) for arg in method.taken]
            for method in oracle.methods.values()
            if method.refusals
        }
        self._open_ended = [
            method for method in self._values if not all(is_finite(it.type) for it in method.taken)
        ]

    def learn_values(self, nodes: Iterable[Node]) -> None:
        for node, method in product(nodes, self._open_ended):
            self._learn(method, self._oracle.graph.domain(node, method.action))

    def learn_some_values(self, node: Node) -> None:
        graph = self._oracle.graph
        for method in self._open_ended:
            sample = next(graph.samples(node, method.action, self._random), None)
            self._learn(method, graph.domain(node, method.action) if sample is None else sample)

    def forget_values(self) -> None:
        """In a random run, its own past values are the ones most likely to be accepted."""
        for method in self._open_ended:
            self._values[method] = [self._whole_type(arg.type) for arg in method.taken]

    def of(self, at: Situation, method: Method, most: int = MOST_CALLS) -> list[Call]:
        if not method.refusals:
            return []
        pools = [list(values) for values in self._values[method]]
        tried: Iterable[tuple[Value, ...]] = product(*pools)
        if prod(map(len, pools)) > most:
            tried = dict.fromkeys(tuple(map(self._random.choice, pools)) for _ in range(most))
        calls = (Step(method.action.name, args) for args in tried)
        return [call for call in calls if not self._oracle.is_enabled(at, call)]

    def _whole_type(self, kind: Type) -> dict[Value, None]:
        values = self._oracle.graph.machine.all_values(kind) if is_finite(kind) else ()
        return dict.fromkeys(islice(values, MOST_CALLS))

    def _learn(self, method: Method, domain: Iterable[Arguments]) -> None:
        for args in domain:
            for values, k in zip(self._values[method], method.positions, strict=True):
                values[args[k]] = None
