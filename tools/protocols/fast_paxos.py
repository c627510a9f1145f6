"""Fast Paxos (L. Lamport, Distributed Computing 19(2), 2006)."""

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


@dataclass(frozen=True)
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
class AcceptAny:
    ballot: int


@dataclass(frozen=True)
class Accepted:
    sender: Acceptor
    ballot: int
    value: Value


Message = Prepare | Promise | Accept | AcceptAny | Accepted


class FastPaxos(Spec):
    """In a fast ballot acceptors may take values straight from clients, and three quarters decide.

    Messages are never removed, so each may arrive any number of times, or never.
    """

    acceptors: Nodes[Acceptor] = parameter()
    values: Nodes[Value] = parameter(2)
    ballots: int = parameter(2)
    fast: frozenset[int] = parameter()

    promised: dict[Acceptor, int]
    last_vote: dict[Acceptor, Vote | None]
    sent: set[Message]
    decided: set[Vote]

    instances = (
        instance(acceptors=3, fast={0}),
        instance(acceptors=2, ballots=3, fast={1, 2}),
        instance(acceptors=4, fast={0}),
    )

    def is_majority(self, group: frozenset[Acceptor]) -> bool:
        return 2 * len(group) > len(self.acceptors)

    def is_fast_quorum(self, group: frozenset[Acceptor]) -> bool:
        return 4 * len(group) >= 3 * len(self.acceptors)

    def can_decide(self, ballot: int, group: frozenset[Acceptor]) -> bool:
        return self.is_fast_quorum(group) if ballot in self.fast else self.is_majority(group)

    def is_chosen(self, vote: Vote) -> bool:
        return self.can_decide(
            vote.ballot,
            frozenset(
                a for a in self.acceptors if Accepted(a, vote.ballot, vote.value) in self.sent
            ),
        )

    def has_begun(self, ballot: int) -> bool:
        return AcceptAny(ballot) in self.sent or any(
            Accept(ballot, value) in self.sent for value in self.values
        )

    def may_be_chosen_fast(self, vote: Vote, ballot: int, quorum: frozenset[Acceptor]) -> bool:
        """Those who report the vote and those who were not asked make a fast quorum."""
        return self.is_fast_quorum(
            frozenset(
                a
                for a in self.acceptors
                if a not in quorum or Promise(a, ballot, vote) in self.sent
            )
        )

    def cast(self, a: Acceptor, ballot: int, value: Value) -> None:
        last = self.last_vote[a]
        require(ballot >= self.promised[a] and (last is None or last.ballot < ballot))
        self.promised[a] = ballot
        self.last_vote[a] = Vote(ballot, value)
        self.sent.add(Accepted(a, ballot, value))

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
        """Of the latest votes that the quorum reports, keep the one that may have been chosen."""
        require(self.is_majority(quorum) and not self.has_begun(ballot))
        promises = {
            m
            for m in self.sent
            if isinstance(m, Promise) and m.ballot == ballot and m.sender in quorum
        }
        require({m.sender for m in promises} == quorum)
        reported = {m.last_vote for m in promises if m.last_vote is not None}
        if reported:
            top = max(vote.ballot for vote in reported)
            latest = {vote for vote in reported if vote.ballot == top}
            possible = {vote for vote in latest if self.may_be_chosen_fast(vote, ballot, quorum)}
            require(Vote(top, value) in (possible if possible else latest))
            self.sent.add(Accept(ballot, value))
        elif ballot in self.fast:
            self.sent.add(AcceptAny(ballot))
        else:
            self.sent.add(Accept(ballot, value))

    @action(m=lambda self: self.sent)
    def on_accept(self, m: Accept, a: Acceptor) -> None:
        self.cast(a, m.ballot, m.value)

    @action(m=lambda self: self.sent)
    def on_accept_any(self, m: AcceptAny, a: Acceptor, value: Value) -> None:
        self.cast(a, m.ballot, value)

    @action(m=lambda self: self.sent)
    def learn(self, m: Accepted) -> None:
        vote = Vote(m.ballot, m.value)
        require(self.is_chosen(vote))
        self.decided.add(vote)

    @proper_end
    def out_of_ballots(self) -> bool:
        return all(self.promised[a] == self.ballots - 1 for a in self.acceptors)

    @invariant
    def agreement(self) -> bool:
        """All decisions are for one value."""
        return all(a.value == b.value for a in self.decided for b in self.decided)
