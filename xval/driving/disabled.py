"""Calls that the spec disables, to see that the implementation refuses them.

An argument of a finite type takes any value. Any other takes those that its domain has held in
some state, which is how a stale token or a message that came before gets tried.
"""

from collections.abc import Iterable
from itertools import islice, product
from math import prod
from random import Random

from translator.ir.traversal import is_finite
from translator.ir.values import Value
from xval.driving.graph import Node
from xval.driving.interface import Call, Method
from xval.driving.oracle import Oracle, Situation
from xval.engines.traces import Step

MOST_CALLS = 256
"""Of one method in one situation. Where there are more, these are a sample."""


class DisabledCalls:
    def __init__(self, oracle: Oracle, random: Random) -> None:
        self._oracle = oracle
        self._random = random
        self._values: dict[Method, list[dict[Value, None]]] = {
            method: [
                dict.fromkeys(islice(oracle.graph.machine.all_values(arg.type), MOST_CALLS))
                if is_finite(arg.type)
                else {}
                for arg in method.taken
            ]
            for method in oracle.methods.values()
            if method.refusals
        }

    def learn_values(self, nodes: Iterable[Node]) -> None:
        open_ended = [it for it in self._values if not all(is_finite(a.type) for a in it.taken)]
        for node, method in product(nodes, open_ended):
            for args in self._oracle.graph.domain(node, method.action):
                for values, k in zip(self._values[method], method.positions, strict=True):
                    values[args[k]] = None

    def of(self, at: Situation, method: Method, most: int = MOST_CALLS) -> list[Call]:
        if not method.refusals:
            return []
        pools = [list(values) for values in self._values[method]]
        tried: Iterable[tuple[Value, ...]] = product(*pools)
        if prod(map(len, pools)) > most:
            tried = dict.fromkeys(tuple(map(self._random.choice, pools)) for _ in range(most))
        enabled = set(self._oracle.enabled(at, method))
        calls = (Step(method.action.name, args) for args in tried)
        return [call for call in calls if call not in enabled]
