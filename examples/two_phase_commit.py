"""Two-phase commit, after TwoPhase in the TLA+ examples (J. Gray and L. Lamport, Consensus on
Transaction Commit, ACM TODS 31(1), 2006)."""

from dataclasses import dataclass
from enum import Enum, auto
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

Manager = NewType("Manager", int)


class Work(Enum):
    working = auto()
    prepared = auto()
    committed = auto()
    aborted = auto()


class Decision(Enum):
    undecided = auto()
    commit = auto()
    abort = auto()


@dataclass(frozen=True)
class Prepared:
    sender: Manager


@dataclass(frozen=True)
class Commit:
    pass


@dataclass(frozen=True)
class Abort:
    pass


Message = Prepared | Commit | Abort


class TwoPhaseCommit(Spec):
    """A coordinator commits once every resource manager is prepared, and may abort before that.

    Messages are never removed, so each may arrive any number of times, or never.
    """

    managers: Nodes[Manager] = parameter()

    work: dict[Manager, Work]
    decision: Decision
    heard: set[Manager]
    sent: set[Message]

    instances = (instance(managers=2), instance(managers=3))

    @initial
    def start(self) -> None:
        self.work = dict.fromkeys(self.managers, Work.working)
        self.decision = Decision.undecided
        self.heard = set()
        self.sent = set()

    # The coordinator

    @action(m=lambda self: self.sent)
    def hear_prepared(self, m: Prepared) -> None:
        require(self.decision == Decision.undecided)
        self.heard.add(m.sender)

    @action
    def decide_commit(self) -> None:
        require(self.decision == Decision.undecided and self.heard == set(self.managers))
        self.decision = Decision.commit
        self.sent.add(Commit())

    @action
    def decide_abort(self) -> None:
        require(self.decision == Decision.undecided)
        self.decision = Decision.abort
        self.sent.add(Abort())

    # The resource managers

    @action
    def prepare(self, r: Manager) -> None:
        require(self.work[r] == Work.working)
        self.work[r] = Work.prepared
        self.sent.add(Prepared(r))

    @action
    def give_up(self, r: Manager) -> None:
        """A manager that has not prepared may abort by itself."""
        require(self.work[r] == Work.working)
        self.work[r] = Work.aborted

    @action
    def hear_commit(self, r: Manager) -> None:
        require(Commit() in self.sent)
        self.work[r] = Work.committed

    @action
    def hear_abort(self, r: Manager) -> None:
        require(Abort() in self.sent)
        self.work[r] = Work.aborted

    @proper_end
    def finished(self) -> bool:
        return all(work in (Work.committed, Work.aborted) for work in self.work.values())

    # Claims

    @invariant
    def consistent(self, r: Manager, s: Manager) -> bool:
        """No manager commits while another aborts."""
        return not (self.work[r] == Work.committed and self.work[s] == Work.aborted)

    @witness
    def all_can_commit(self) -> bool:
        return all(work == Work.committed for work in self.work.values())
