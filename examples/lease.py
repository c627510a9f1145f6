"""A lease with fencing tokens. lease_sqlite/ has an implementation, and a test that holds it to
this spec."""

from typing import NewType, Self

from xval import (
    Nodes,
    Spec,
    action,
    assumption,
    constraint,
    initial,
    instance,
    invariant,
    parameter,
    require,
    step_property,
    witness,
)

Client = NewType("Client", int)


class Lease(Spec):
    """One client at a time holds a lease, which runs out unless it is renewed.

    A client may not notice that its lease is gone. So each grant comes with a larger token, and the
    store turns away a write whose token is older than that of the last write.
    """

    clients: Nodes[Client] = parameter()
    duration: int = parameter(2)
    grants: int = parameter(3)

    holder: Client | None
    time_left: int
    issued: int
    tokens: dict[Client, int]
    fence: int
    writer: Client | None

    instances = (instance(clients=2), instance(clients=3, duration=3, grants=4))

    @assumption
    def lasts(self) -> bool:
        return self.duration > 0

    @constraint
    def few_grants(self) -> bool:
        return self.issued <= self.grants

    @initial
    def start(self) -> None:
        self.holder, self.time_left, self.issued = None, 0, 0
        self.tokens = dict.fromkeys(self.clients, 0)
        self.fence, self.writer = 0, None

    @action(token=lambda self: [self.issued + 1])
    def acquire(self, client: Client, token: int) -> None:
        require(self.holder is None)
        self.holder, self.time_left, self.issued = client, self.duration, token
        self.tokens[client] = token

    @action
    def renew(self, client: Client) -> None:
        require(self.holder == client)
        self.time_left = self.duration

    @action
    def release(self, client: Client) -> None:
        require(self.holder == client)
        self.holder, self.time_left = None, 0

    @action
    def write(self, client: Client) -> None:
        """With the last token that the client got, whether or not it still holds the lease."""
        require(self.tokens[client] > 0 and self.tokens[client] >= self.fence)
        self.fence, self.writer = self.tokens[client], client

    @action
    def tick(self) -> None:
        self.time_left = max(0, self.time_left - 1)
        if self.time_left == 0:
            self.holder = None

    @action
    def restart(self) -> None:
        """The service stops and starts again, and loses nothing."""

    @invariant
    def holder_can_write(self, client: Client) -> bool:
        return self.holder != client or self.tokens[client] >= self.fence

    @step_property
    def writes_follow_grants(self, after: Self) -> bool:
        """Nobody overwrites what a later holder wrote."""
        return after.fence >= self.fence

    @witness
    def someone_is_fenced_out(self) -> bool:
        return any(0 < self.tokens[client] < self.fence for client in self.clients)
