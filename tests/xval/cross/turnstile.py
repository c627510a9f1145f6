"""A toy with every kind of claim, of which the last five are false."""

from typing import Self

from xval import (
    LeadsTo,
    Node,
    Nodes,
    Spec,
    action,
    assumption,
    contract,
    initial,
    instance,
    invariant,
    law,
    parameter,
    progress,
    proper_end,
    reduction,
    require,
    step_property,
    transient,
    weakly_fair,
    witness,
)


class Turnstile(Spec):
    nodes: Nodes[Node] = parameter()
    fare: int = parameter(2)

    paid: dict[Node, int]
    inside: set[Node]

    instances = (instance(nodes=1), instance(nodes=3), instance(nodes=2, reduce=True))

    @assumption
    def costs_something(self) -> bool:
        return self.fare > 0

    @initial
    def start(self, credit: bool) -> None:
        self.paid = dict.fromkeys(self.nodes, 1 if credit else 0)
        self.inside = set()

    @action(coin=lambda self, i: range(1, self.fare - self.paid[i] + 1))
    def pay(self, i: Node, coin: int) -> None:
        require(i not in self.inside)
        self.paid[i] += coin

    @action
    def enter(self, i: Node) -> None:
        require(self.paid[i] == self.fare and i not in self.inside)
        self.inside.add(i)

    @proper_end
    def all_inside(self) -> bool:
        return len(self.inside) == len(self.nodes)

    @reduction(validate=[{"fare": 1}])
    def forget_payments(self) -> None:
        self.paid = {i: self.fare if i in self.inside else self.paid[i] for i in self.nodes}

    @transient
    def owing(self, i: Node) -> bool:
        return self.paid[i] < self.fare

    Paying = contract("Everyone pays and enters.", owing, weakly_fair(enter))

    @progress(amount=lambda self, i: {self.paid[i]})
    def gets_further(self, i: Node, amount: int) -> LeadsTo:
        return LeadsTo(amount < self.fare, self.paid[i] > amount)

    @invariant(i=lambda self: self.inside)
    def has_paid(self, i: Node) -> bool:
        return self.paid[i] >= self.fare

    @witness
    def crowded(self) -> bool:
        return len(self.inside) > 1

    @invariant
    def stays_empty(self) -> bool:
        return not self.inside

    @invariant(i=lambda self: self.inside)
    def rides_free(self, i: Node) -> bool:
        return self.paid[i] == 0

    @invariant(u=lambda self: set(self.nodes), only={pay: lambda self, i, coin, u: i == u})
    def waits_alone(self, u: Node) -> bool:
        return u not in self.inside

    @law(amount=lambda self: range(3))
    def amounts_are_small(self, amount: int) -> bool:
        return amount * amount < 4

    @step_property
    def pays_by_ones(self, after: Self) -> bool:
        return all(after.paid[i] <= self.paid[i] + 1 for i in self.nodes)
