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
    witness,
)

Acceptor = NewType("Acceptor", int)
Value = NewType("Value", int)


@dataclass(frozen=True, order=True)
class Proposal:
    ballot: int
    value: Value


@dataclass(frozen=True)
class Prepare:
    ballot: int


@dataclass(frozen=True)
class Promise:
    """The sender will accept nothing below the ballot; `last` is what it accepted last."""

    sender: Acceptor
    ballot: int
    last: Proposal | None


@dataclass(frozen=True)
class Accept:
    proposal: Proposal


@dataclass(frozen=True)
class Accepted:
    sender: Acceptor
    proposal: Proposal


Message = Prepare | Promise | Accept | Accepted


def reaches(proposal: Proposal | None, ballot: int) -> bool:
    return proposal is not None and proposal.ballot >= ballot


class Paxos(Spec):
    """A value is chosen once a majority of acceptors have accepted it in one ballot.

    Each ballot has a leader of its own, which needs no state. Messages are never removed, so each
    may arrive any number of times, or never.
    """

    acceptors: Nodes[Acceptor] = parameter()
    values: Nodes[Value] = parameter(2)
    ballots: int = parameter(2)

    promised: dict[Acceptor, int]
    last: dict[Acceptor, Proposal | None]
    sent: set[Message]

    instances = (instance(acceptors=2), instance(acceptors=3), instance(acceptors=3, ballots=1))

    def is_majority(self, group: frozenset[Acceptor]) -> bool:
        return 2 * len(group) > len(self.acceptors)

    def proposals(self) -> set[Proposal]:
        return {m.proposal for m in self.sent if isinstance(m, Accept)}

    @initial
    def start(self) -> None:
        self.promised = dict.fromkeys(self.acceptors, -1)
        self.last = dict.fromkeys(self.acceptors, None)
        self.sent = set()

    @action(ballot=lambda self: range(self.ballots))
    def prepare(self, ballot: int) -> None:
        """Phase 1a."""
        self.sent.add(Prepare(ballot))

    @action(m=lambda self: self.sent)
    def promise(self, m: Prepare, a: Acceptor) -> None:
        """Phase 1b."""
        require(m.ballot > self.promised[a])
        self.promised[a] = m.ballot
        self.sent.add(Promise(a, m.ballot, self.last[a]))

    @action(ballot=lambda self: range(self.ballots))
    def propose(self, ballot: int, value: Value, quorum: frozenset[Acceptor]) -> None:
        """Phase 2a: the latest value that the quorum has accepted, or any if it has none."""
        require(self.is_majority(quorum) and all(p.ballot != ballot for p in self.proposals()))
        promises = {
            m
            for m in self.sent
            if isinstance(m, Promise) and m.ballot == ballot and m.sender in quorum
        }
        require({m.sender for m in promises} == quorum)
        earlier = {m.last for m in promises if m.last is not None}
        require(not earlier or value == max(earlier).value)
        self.sent.add(Accept(Proposal(ballot, value)))

    @action(m=lambda self: self.sent)
    def accept(self, m: Accept, a: Acceptor) -> None:
        """Phase 2b."""
        require(m.proposal.ballot >= self.promised[a])
        self.promised[a] = m.proposal.ballot
        self.last[a] = m.proposal
        self.sent.add(Accepted(a, m.proposal))

    @proper_end
    def out_of_ballots(self) -> bool:
        return all(self.promised[a] == self.ballots - 1 for a in self.acceptors)

    def chosen(self) -> set[Proposal]:
        return {
            p
            for p in self.proposals()
            if self.is_majority(frozenset(a for a in self.acceptors if Accepted(a, p) in self.sent))
        }

    @invariant
    def agreement(self) -> bool:
        """At most one value is chosen."""
        return len({p.value for p in self.chosen()}) <= 1

    @invariant
    def later_proposals_keep_the_choice(self) -> bool:
        """Once a value is chosen, every higher ballot proposes it."""
        return all(
            p.value == c.value
            for c in self.chosen()
            for p in self.proposals()
            if p.ballot > c.ballot
        )

    @witness
    def chosen_in_two_ballots(self) -> bool:
        return len(self.chosen()) > 1

    # Lemmas, from which `xval prove` proves the two invariants above

    @invariant
    def proposals_are_in_range(self) -> bool:
        return all(0 <= p.ballot < self.ballots for p in self.proposals())

    @invariant
    def one_proposal_per_ballot(self) -> bool:
        return all(
            p.value == q.value
            for p in self.proposals()
            for q in self.proposals()
            if p.ballot == q.ballot
        )

    @invariant
    def accepted_was_proposed(self) -> bool:
        return all(Accept(m.proposal) in self.sent for m in self.sent if isinstance(m, Accepted))

    @invariant
    def last_was_accepted(self, a: Acceptor) -> bool:
        last = self.last[a]
        return last is None or (Accepted(a, last) in self.sent and last.ballot <= self.promised[a])

    @invariant
    def last_is_the_latest(self) -> bool:
        return all(
            reaches(self.last[m.sender], m.proposal.ballot)
            for m in self.sent
            if isinstance(m, Accepted)
        )

    @invariant
    def promises_are_remembered(self) -> bool:
        return all(m.ballot <= self.promised[m.sender] for m in self.sent if isinstance(m, Promise))

    @invariant
    def reported_was_accepted(self) -> bool:
        return all(
            Accepted(m.sender, m.last) in self.sent
            for m in self.sent
            if isinstance(m, Promise) and m.last is not None
        )

    @invariant
    def reported_is_the_latest(self) -> bool:
        return all(
            reaches(m.last, vote.proposal.ballot)
            for m in self.sent
            if isinstance(m, Promise)
            for vote in self.sent
            if isinstance(vote, Accepted)
            and vote.sender == m.sender
            and vote.proposal.ballot < m.ballot
        )

    @invariant(ballot=lambda self: range(self.ballots))
    def other_values_are_ruled_out(
        self, ballot: int, value: Value, quorum: frozenset[Acceptor]
    ) -> bool:
        """Below a proposal of another value, each majority has a member who will never accept."""
        return not self.is_majority(quorum) or all(
            any(
                self.promised[a] > ballot and Accepted(a, Proposal(ballot, value)) not in self.sent
                for a in quorum
            )
            for p in self.proposals()
            if p.ballot > ballot and p.value != value
        )
