"""Multi-Paxos: one round of promises serves every slot of a log."""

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
Slot = NewType("Slot", int)
Value = NewType("Value", int)


@dataclass(frozen=True)
class Vote:
    ballot: int
    slot: Slot
    value: Value


@dataclass(frozen=True)
class Prepare:
    ballot: int


@dataclass(frozen=True)
class Promise:
    sender: Acceptor
    ballot: int
    last_votes: frozenset[Vote]


@dataclass(frozen=True)
class Accept:
    ballot: int
    slot: Slot
    value: Value


@dataclass(frozen=True)
class Accepted:
    sender: Acceptor
    ballot: int
    slot: Slot
    value: Value


Message = Prepare | Promise | Accept | Accepted


class MultiPaxos(Spec):
    """Messages are never removed, so each may arrive any number of times, or never."""

    acceptors: Nodes[Acceptor] = parameter()
    slots: Nodes[Slot] = parameter()
    values: Nodes[Value] = parameter(2)
    ballots: int = parameter(2)

    promised: dict[Acceptor, int]
    log: dict[Acceptor, dict[Slot, Vote]]
    leading: set[int]
    sent: set[Message]
    decided: set[Vote]

    instances = (
        instance(acceptors=2, slots=2),
        instance(acceptors=3, slots=1),
        instance(acceptors=2, slots=1, ballots=3),
    )

    def is_majority(self, group: frozenset[Acceptor]) -> bool:
        return 2 * len(group) > len(self.acceptors)

    def is_chosen(self, vote: Vote) -> bool:
        return self.is_majority(
            frozenset(
                a
                for a in self.acceptors
                if Accepted(a, vote.ballot, vote.slot, vote.value) in self.sent
            )
        )

    @initial
    def start(self) -> None:
        self.promised = dict.fromkeys(self.acceptors, -1)
        self.log = {a: {} for a in self.acceptors}
        self.leading = set()
        self.sent = set()
        self.decided = set()

    @action(ballot=lambda self: range(self.ballots))
    def prepare(self, ballot: int) -> None:
        self.sent.add(Prepare(ballot))

    @action(m=lambda self: self.sent)
    def on_prepare(self, m: Prepare, a: Acceptor) -> None:
        require(m.ballot > self.promised[a])
        self.promised[a] = m.ballot
        self.sent.add(Promise(a, m.ballot, frozenset(self.log[a].values())))

    @action(ballot=lambda self: range(self.ballots))
    def lead(self, ballot: int, quorum: frozenset[Acceptor]) -> None:
        """Propose again, in each slot, the latest vote that the quorum reports."""
        require(ballot not in self.leading and self.is_majority(quorum))
        promises = {
            m
            for m in self.sent
            if isinstance(m, Promise) and m.ballot == ballot and m.sender in quorum
        }
        require({m.sender for m in promises} == quorum)
        reported = {vote for m in promises for vote in m.last_votes}
        self.leading.add(ballot)
        self.sent |= {
            Accept(ballot, vote.slot, vote.value)
            for vote in reported
            if all(other.ballot <= vote.ballot for other in reported if other.slot == vote.slot)
        }

    @action(ballot=lambda self: self.leading)
    def propose(self, ballot: int, slot: Slot, value: Value) -> None:
        require(
            not any(
                isinstance(m, Accept) and m.ballot == ballot and m.slot == slot for m in self.sent
            )
        )
        self.sent.add(Accept(ballot, slot, value))

    @action(m=lambda self: self.sent)
    def on_accept(self, m: Accept, a: Acceptor) -> None:
        require(m.ballot >= self.promised[a])
        self.promised[a] = m.ballot
        self.log[a][m.slot] = Vote(m.ballot, m.slot, m.value)
        self.sent.add(Accepted(a, m.ballot, m.slot, m.value))

    @action(m=lambda self: self.sent)
    def learn(self, m: Accepted) -> None:
        vote = Vote(m.ballot, m.slot, m.value)
        require(self.is_chosen(vote))
        self.decided.add(vote)

    @proper_end
    def out_of_ballots(self) -> bool:
        return all(self.promised[a] == self.ballots - 1 for a in self.acceptors)

    @invariant
    def agreement(self) -> bool:
        """All decisions in a slot are for one value."""
        return all(
            a.value == b.value for a in self.decided for b in self.decided if a.slot == b.slot
        )
