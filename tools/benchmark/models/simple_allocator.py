"""An allocator that hands sets of resources to clients, who give them back in the end."""

from typing import NewType

from xval import (
    LeadsTo,
    Nodes,
    Spec,
    action,
    always_eventually,
    contract,
    initial,
    instance,
    invariant,
    parameter,
    progress,
    require,
    strongly_fair,
    weakly_fair,
)

Client = NewType("Client", int)
Resource = NewType("Resource", int)


class SimpleAllocator(Spec):
    clients: Nodes[Client] = parameter()
    resources: Nodes[Resource] = parameter()

    wanted: dict[Client, frozenset[Resource]]
    held: dict[Client, frozenset[Resource]]

    instances = (instance(clients=3, resources=2),)

    @initial
    def start(self) -> None:
        self.wanted = {c: frozenset() for c in self.clients}
        self.held = {c: frozenset() for c in self.clients}

    @action
    def ask(self, c: Client, some: frozenset[Resource]) -> None:
        require(len(some) > 0 and not self.wanted[c] and not self.held[c])
        self.wanted[c] = some

    @action
    def grant(self, c: Client, some: frozenset[Resource]) -> None:
        require(len(some) > 0 and some <= self.wanted[c])
        require(not any(some & self.held[other] for other in self.clients))
        self.wanted[c] -= some
        self.held[c] |= some

    @action
    def return_some(self, c: Client, some: frozenset[Resource]) -> None:
        require(len(some) > 0 and some < self.held[c])
        self.held[c] -= some

    @action
    def return_all(self, c: Client) -> None:
        require(len(self.held[c]) > 0)
        self.held[c] = frozenset()

    Fair = contract(
        "Clients give everything back, and none is passed over for ever.",
        weakly_fair(return_all),
        strongly_fair(grant, each="c"),
    )

    @invariant
    def exclusive(self, c: Client, d: Client) -> bool:
        return c == d or not self.held[c] & self.held[d]

    @progress
    def returned(self, c: Client) -> LeadsTo:
        return LeadsTo(not self.wanted[c], not self.held[c])

    @progress
    def obtained(self, c: Client, r: Resource) -> LeadsTo:
        return LeadsTo(r in self.wanted[c], r in self.held[c])

    @progress
    def often_satisfied(self, c: Client) -> LeadsTo:
        return always_eventually(not self.wanted[c])
