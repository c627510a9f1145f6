"""A server that passes queries on to a database, and remembers whose each one was."""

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
Tag = NewType("Tag", int)


@dataclass(frozen=True)
class Request:
    client: Client
    query: Query


@dataclass(frozen=True)
class Lookup:
    tag: Tag
    query: Query


@dataclass(frozen=True)
class Result:
    tag: Tag
    answer: Answer


@dataclass(frozen=True)
class Reply:
    client: Client
    answer: Answer


Message = Request | Lookup | Result | Reply


class DatabaseServer(Spec):
    """Messages are never removed, so each may arrive any number of times, or never."""

    clients: Nodes[Client] = parameter()
    queries: Nodes[Query] = parameter()
    answers: Nodes[Answer] = parameter()
    tags: Nodes[Tag] = parameter()
    right_answers: dict[Query, frozenset[Answer]] = parameter()

    sent: set[Message]
    asked_by: dict[Tag, Client]
    received: dict[Client, set[Answer]]

    instances = (instance(clients=2, answers=2, tags=2, right_answers=[{0}, {0, 1}]),)

    @initial
    def start(self) -> None:
        self.sent = set()
        self.asked_by = {}
        self.received = {client: set() for client in self.clients}

    @action
    def ask(self, client: Client, query: Query) -> None:
        self.sent.add(Request(client, query))

    @action(m=lambda self: self.sent)
    def on_request(self, m: Request, tag: Tag) -> None:
        require(tag not in self.asked_by)
        self.asked_by[tag] = m.client
        self.sent.add(Lookup(tag, m.query))

    @action(m=lambda self: self.sent)
    def on_lookup(self, m: Lookup, answer: Answer) -> None:
        require(answer in self.right_answers[m.query])
        self.sent.add(Result(m.tag, answer))

    @action(m=lambda self: self.sent)
    def on_result(self, m: Result) -> None:
        self.sent.add(Reply(self.asked_by[m.tag], m.answer))

    @action(m=lambda self: self.sent)
    def on_reply(self, m: Reply) -> None:
        self.received[m.client].add(m.answer)

    @proper_end
    def out_of_tags(self) -> bool:
        return all(tag in self.asked_by for tag in self.tags)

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
