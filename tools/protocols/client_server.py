"""A server that answers queries. A reply does not say which query it answers."""

from dataclasses import dataclass
from typing import NewType

from xval import (
    Nodes,
    Spec,
    action,
    initial,
    instance,
    invariant,
    parameter,
    proper_end,
    require,
)

Client = NewType("Client", int)
Query = NewType("Query", int)
Answer = NewType("Answer", int)


@dataclass(frozen=True)
class Request:
    client: Client
    query: Query


@dataclass(frozen=True)
class Reply:
    client: Client
    answer: Answer


Message = Request | Reply


class ClientServer(Spec):
    """Messages are never removed, so each may arrive any number of times, or never."""

    clients: Nodes[Client] = parameter()
    queries: Nodes[Query] = parameter()
    answers: Nodes[Answer] = parameter()
    right_answers: dict[Query, frozenset[Answer]] = parameter()

    sent: set[Message]
    received: dict[Client, set[Answer]]

    instances = (
        instance(clients=2, answers=2, right_answers=[{0}, {0, 1}]),
        instance(clients=2, answers=3, right_answers=[{0, 1}, {1, 2}, set()]),
    )

    @initial
    def start(self) -> None:
        self.sent = set()
        self.received = {client: set() for client in self.clients}

    @action
    def ask(self, client: Client, query: Query) -> None:
        self.sent.add(Request(client, query))

    @action(m=lambda self: self.sent)
    def on_request(self, m: Request, answer: Answer) -> None:
        require(answer in self.right_answers[m.query])
        self.sent.add(Reply(m.client, answer))

    @action(m=lambda self: self.sent)
    def on_reply(self, m: Reply) -> None:
        self.received[m.client].add(m.answer)

    @proper_end
    def all_asked(self) -> bool:
        return all(
            Request(client, query) in self.sent for client in self.clients for query in self.queries
        )

    @invariant
    def only_what_was_asked(self, client: Client) -> bool:
        """Whatever a client receives answers one of its own queries."""
        return all(
            any(
                Request(client, query) in self.sent and answer in self.right_answers[query]
                for query in self.queries
            )
            for answer in self.received[client]
        )
