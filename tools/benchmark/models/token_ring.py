"""Dijkstra's self-stabilizing ring: from any counters, one token is left in the end."""

from itertools import product

from xval import (
    LeadsTo,
    Spec,
    action,
    contract,
    eventually_always,
    initial,
    instance,
    parameter,
    progress,
    require,
    weakly_fair,
)


class TokenRing(Spec):
    size: int = parameter()
    values: int = parameter()

    counter: list[int]

    instances = (instance(size=6, values=6),)

    @initial(counters=lambda self: product(range(self.values), repeat=self.size))
    def start(self, counters: tuple[int, ...]) -> None:
        self.counter = list(counters)

    @action
    def create(self) -> None:
        require(self.counter[0] == self.counter[self.size - 1])
        self.counter[0] = (self.counter[0] + 1) % self.values

    @action(i=lambda self: range(1, self.size))
    def hand_on(self, i: int) -> None:
        require(self.counter[i] != self.counter[i - 1])
        self.counter[i] = self.counter[i - 1]

    Moves = contract("Some node keeps moving.", weakly_fair(create, hand_on))

    @progress
    def stabilizes(self) -> LeadsTo:
        first, behind = self.counter[0], (self.counter[0] - 1) % self.values
        return eventually_always(
            any(
                all(self.counter[j] == (first if j < i else behind) for j in range(self.size))
                for i in range(self.size + 1)
            )
        )
