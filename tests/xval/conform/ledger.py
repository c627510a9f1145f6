"""A spec that keeps history in every kind of collection, and has no reduction."""

from dataclasses import dataclass

from xval import Node, Nodes, Spec, action, initial, parameter, require


@dataclass(frozen=True)
class Order:
    number: int
    owner: Node


@dataclass(frozen=True)
class Receipt:
    number: int


Message = Order | Receipt


class Ledger(Spec):
    nodes: Nodes[Node] = parameter(2)

    sent: set[Message]
    handled: set[Message]
    journal: list[int]
    own: dict[Node, list[int]]
    owner: dict[int, Node]
    by_parity: dict[int, set[int]]

    @initial
    def start(self) -> None:
        self.sent = set()
        self.handled = set()
        self.journal = []
        self.own = {i: [] for i in self.nodes}
        self.owner = {}
        self.by_parity = {0: set(), 1: set()}

    @action(number=lambda self: range(len(self.owner) + 1))
    def order(self, i: Node, number: int) -> None:
        require(number not in self.owner)
        require(all(m.number != number for m in self.sent))
        self.sent.add(Order(number, i))
        self.owner[number] = i
        self.own[i].append(number)

    @action(m=lambda self: self.sent - self.handled, internal=True)
    def book(self, m: Order) -> None:
        self.handled.add(m)
        self.journal.append(m.number)
        self.by_parity[m.number % 2].add(m.number)

    @action(m=lambda self: {m for m in self.sent if m not in self.handled})
    def cancel(self, m: Order) -> None:
        self.sent.remove(m)
        self.own[m.owner].pop()

    @action
    def confirm(self) -> None:
        require(len(self.journal) > 0)
        last = self.journal[-1]
        require(any(isinstance(m, Order) and m.number == last for m in self.sent))
        require(not any(isinstance(m, Receipt) and m.number == last for m in self.sent))
        self.sent |= {Receipt(last)}
        self.handled |= {Receipt(last)}
