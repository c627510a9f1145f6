"""Vertical Paxos: a master gives each ballot acceptors of its own."""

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

Acceptor = NewType("Acceptor", int)
Value = NewType("Value", int)


@dataclass(frozen=True, order=True)
class Vote:
    ballot: int
    value: Value


@dataclass(frozen=True)
class Promise:
    sender: Acceptor
    ballot: int
    last_vote: Vote | None


@dataclass(frozen=True)
class Accept:
    ballot: int
    value: Value


@dataclass(frozen=True)
class Accepted:
    sender: Acceptor
    ballot: int
    value: Value


@dataclass(frozen=True)
class Complete:
    """No leader need ask the acceptors of a lower ballot any more."""

    ballot: int


Message = Promise | Accept | Accepted | Complete


class VerticalPaxos(Spec):
    """The leader of a ballot asks the acceptors of each one from `since[ballot]` up to its own.

    Messages are never removed, so each may arrive any number of times, or never.
    """

    acceptors: Nodes[Acceptor] = parameter()
    values: Nodes[Value] = parameter(2)
    ballots: int = parameter(2)

    next_ballot: int
    complete: int
    members: dict[int, frozenset[Acceptor]]
    since: dict[int, int]
    promised: dict[Acceptor, int]
    last_vote: dict[Acceptor, Vote | None]
    sent: set[Message]
    decided: set[Vote]

    instances = (instance(acceptors=2), instance(acceptors=1, ballots=3))

    def is_quorum(self, ballot: int, group: frozenset[Acceptor]) -> bool:
        return 2 * len(group & self.members[ballot]) > len(self.members[ballot])

    def voters(self, ballot: int, value: Value) -> frozenset[Acceptor]:
        return frozenset(a for a in self.acceptors if Accepted(a, ballot, value) in self.sent)

    @initial
    def start(self) -> None:
        self.next_ballot = 0
        self.complete = 0
        self.members = {}
        self.since = {}
        self.promised = dict.fromkeys(self.acceptors, -1)
        self.last_vote = dict.fromkeys(self.acceptors, None)
        self.sent = set()
        self.decided = set()

    @action
    def configure(self, members: frozenset[Acceptor]) -> None:
        require(self.next_ballot < self.ballots and len(members) > 0)
        self.members[self.next_ballot] = members
        self.since[self.next_ballot] = self.complete
        self.next_ballot += 1

    @action(m=lambda self: self.sent)
    def on_complete(self, m: Complete) -> None:
        self.complete = max(self.complete, m.ballot)

    @action(ballot=lambda self: range(self.next_ballot))
    def promise(self, ballot: int, a: Acceptor) -> None:
        require(ballot > self.promised[a])
        self.promised[a] = ballot
        self.sent.add(Promise(a, ballot, self.last_vote[a]))

    @action(ballot=lambda self: range(self.next_ballot))
    def propose(self, ballot: int, value: Value, asked: frozenset[Acceptor]) -> None:
        require(
            all(self.is_quorum(earlier, asked) for earlier in range(self.since[ballot], ballot))
        )
        require(not any(isinstance(m, Accept) and m.ballot == ballot for m in self.sent))
        promises = {
            m
            for m in self.sent
            if isinstance(m, Promise) and m.ballot == ballot and m.sender in asked
        }
        require({m.sender for m in promises} == asked)
        reported = {m.last_vote for m in promises if m.last_vote is not None}
        if reported:
            require(value == max(reported).value)
        else:
            self.sent.add(Complete(ballot))
        self.sent.add(Accept(ballot, value))

    @action(m=lambda self: self.sent)
    def on_accept(self, m: Accept, a: Acceptor) -> None:
        require(a in self.members[m.ballot] and m.ballot >= self.promised[a])
        self.promised[a] = m.ballot
        self.last_vote[a] = Vote(m.ballot, m.value)
        self.sent.add(Accepted(a, m.ballot, m.value))

    @action(m=lambda self: self.sent)
    def learn(self, m: Accepted) -> None:
        require(self.is_quorum(m.ballot, self.voters(m.ballot, m.value)))
        self.decided.add(Vote(m.ballot, m.value))
        self.sent.add(Complete(m.ballot))

    @proper_end
    def out_of_ballots(self) -> bool:
        return all(self.promised[a] == self.ballots - 1 for a in self.acceptors)

    @invariant
    def agreement(self) -> bool:
        """All decisions are for one value."""
        return all(a.value == b.value for a in self.decided for b in self.decided)
