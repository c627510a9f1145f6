"""Gray and Lamport's Paxos Commit: each manager's vote is decided by a Paxos of its own."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NewType

from xval import Nodes, Spec, action, initial, instance, invariant, parameter, require

Manager = NewType("Manager", int)
Acceptor = NewType("Acceptor", int)


class Phase(Enum):
    working = auto()
    prepared = auto()
    committed = auto()
    aborted = auto()


@dataclass(frozen=True)
class Memory:
    """What an acceptor knows of one manager's Paxos. `voted_in` is -1 before its first vote."""

    promised: int
    voted_in: int
    vote: Phase


@dataclass(frozen=True)
class Prepare:
    manager: Manager
    ballot: int


@dataclass(frozen=True)
class Promise:
    manager: Manager
    ballot: int
    acceptor: Acceptor
    voted_in: int
    vote: Phase


@dataclass(frozen=True)
class Propose:
    manager: Manager
    ballot: int
    vote: Phase


@dataclass(frozen=True)
class Accepted:
    manager: Manager
    ballot: int
    acceptor: Acceptor
    vote: Phase


class PaxosCommit(Spec):
    managers: Nodes[Manager] = parameter()
    acceptors: Nodes[Acceptor] = parameter()
    ballots: int = parameter()

    phase: dict[Manager, Phase]
    memory: dict[Manager, dict[Acceptor, Memory]]
    prepares: set[Prepare]
    promises: set[Promise]
    proposals: set[Propose]
    accepted: set[Accepted]
    announced: set[Phase]

    instances = (instance(managers=2, acceptors=3, ballots=2),)

    @initial
    def start(self) -> None:
        self.phase = dict.fromkeys(self.managers, Phase.working)
        blank = Memory(0, -1, Phase.working)
        self.memory = {m: dict.fromkeys(self.acceptors, blank) for m in self.managers}
        self.prepares, self.promises, self.proposals = set(), set(), set()
        self.accepted, self.announced = set(), set()

    def is_majority(self, members: frozenset[Acceptor]) -> bool:
        """Only the smallest count, since a larger one could choose nothing else."""
        return len(members) == len(self.acceptors) // 2 + 1

    def is_chosen(self, m: Manager, vote: Phase) -> bool:
        return any(
            2 * sum(Accepted(m, ballot, a, vote) in self.accepted for a in self.acceptors)
            > len(self.acceptors)
            for ballot in range(self.ballots)
        )

    @action(vote=lambda self: {Phase.prepared, Phase.aborted})
    def cast(self, m: Manager, vote: Phase) -> None:
        require(self.phase[m] == Phase.working)
        self.phase[m] = vote
        self.proposals.add(Propose(m, 0, vote))

    @action(outcome=lambda self: self.announced)
    def learn(self, m: Manager, outcome: Phase) -> None:
        self.phase[m] = outcome

    @action(ballot=lambda self: range(1, self.ballots))
    def prepare(self, m: Manager, ballot: int) -> None:
        self.prepares.add(Prepare(m, ballot))

    @action(asked=lambda self: self.prepares)
    def promise(self, asked: Prepare, a: Acceptor) -> None:
        known = self.memory[asked.manager][a]
        require(known.promised < asked.ballot)
        self.memory[asked.manager][a] = Memory(asked.ballot, known.voted_in, known.vote)
        self.promises.add(Promise(asked.manager, asked.ballot, a, known.voted_in, known.vote))

    @action(
        asked=lambda self: {
            it
            for it in self.prepares
            if not any(p.manager == it.manager and p.ballot == it.ballot for p in self.proposals)
        }
    )
    def propose(self, asked: Prepare, quorum: frozenset[Acceptor]) -> None:
        require(self.is_majority(quorum))
        heard = {
            p
            for p in self.promises
            if p.manager == asked.manager and p.ballot == asked.ballot and p.acceptor in quorum
        }
        require(len(heard) == len(quorum))
        latest = max(p.voted_in for p in heard)
        is_prepared = any(p.voted_in == latest and p.vote == Phase.prepared for p in heard)
        vote = Phase.prepared if is_prepared else Phase.aborted
        self.proposals.add(Propose(asked.manager, asked.ballot, vote))

    @action(offer=lambda self: self.proposals)
    def accept(self, offer: Propose, a: Acceptor) -> None:
        require(self.memory[offer.manager][a].promised <= offer.ballot)
        self.memory[offer.manager][a] = Memory(offer.ballot, offer.ballot, offer.vote)
        self.accepted.add(Accepted(offer.manager, offer.ballot, a, offer.vote))

    @action
    def commit(self) -> None:
        require(all(self.is_chosen(m, Phase.prepared) for m in self.managers))
        self.announced.add(Phase.committed)

    @action
    def abort(self) -> None:
        require(any(self.is_chosen(m, Phase.aborted) for m in self.managers))
        self.announced.add(Phase.aborted)

    @invariant
    def consistent(self) -> bool:
        return not (Phase.committed in self.phase.values() and Phase.aborted in self.phase.values())
