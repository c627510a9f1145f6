"""Single-decree Paxos (L. Lamport, Paxos Made Simple, ACM SIGACT News 32(4), 2001)."""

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
class Prepare:
    ballot: int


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


Message = Prepare | Promise | Accept | Accepted


class BasicPaxos(Spec):
    """Messages are never removed, so each may arrive any number of times, or never."""

    acceptors: Nodes[Acceptor] = parameter()
    values: Nodes[Value] = parameter(2)
    ballots: int = parameter(2)

    promised: dict[Acceptor, int]
    last_vote: dict[Acceptor, Vote | None]
    sent: set[Message]
    decided: set[Vote]

    instances = (instance(acceptors=2), instance(acceptors=3), instance(acceptors=2, ballots=3))

    def can_lead(self, group: frozenset[Acceptor]) -> bool:
        return 2 * len(group) > len(self.acceptors)

    def can_decide(self, group: frozenset[Acceptor]) -> bool:
        return 2 * len(group) > len(self.acceptors)

    def voters(self, ballot: int, value: Value) -> frozenset[Acceptor]:
        return frozenset(a for a in self.acceptors if Accepted(a, ballot, value) in self.sent)

    @initial
    def start(self) -> None:
        self.promised = dict.fromkeys(self.acceptors, -1)
        self.last_vote = dict.fromkeys(self.acceptors, None)
        self.sent = set()
        self.decided = set()

    @action(ballot=lambda self: range(self.ballots))
    def prepare(self, ballot: int) -> None:
        self.sent.add(Prepare(ballot))

    @action(m=lambda self: self.sent)
    def on_prepare(self, m: Prepare, a: Acceptor) -> None:
        require(m.ballot > self.promised[a])
        self.promised[a] = m.ballot
        self.sent.add(Promise(a, m.ballot, self.last_vote[a]))

    @action(ballot=lambda self: range(self.ballots))
    def propose(self, ballot: int, value: Value, quorum: frozenset[Acceptor]) -> None:
        """The value of the latest vote that the quorum reports, or any if it reports none."""
        require(self.can_lead(quorum))
        require(not any(isinstance(m, Accept) and m.ballot == ballot for m in self.sent))
        promises = {
            m
            for m in self.sent
            if isinstance(m, Promise) and m.ballot == ballot and m.sender in quorum
        }
        require({m.sender for m in promises} == quorum)
        reported = {m.last_vote for m in promises if m.last_vote is not None}
        require(not reported or value == max(reported).value)
        self.sent.add(Accept(ballot, value))

    @action(m=lambda self: self.sent)
    def on_accept(self, m: Accept, a: Acceptor) -> None:
        require(m.ballot >= self.promised[a])
        self.promised[a] = m.ballot
        self.last_vote[a] = Vote(m.ballot, m.value)
        self.sent.add(Accepted(a, m.ballot, m.value))

    @action(m=lambda self: self.sent)
    def learn(self, m: Accepted) -> None:
        require(self.can_decide(self.voters(m.ballot, m.value)))
        self.decided.add(Vote(m.ballot, m.value))

    @proper_end
    def out_of_ballots(self) -> bool:
        return all(self.promised[a] == self.ballots - 1 for a in self.acceptors)

    @invariant
    def agreement(self) -> bool:
        """All decisions are for one value."""
        return all(a.value == b.value for a in self.decided for b in self.decided)
