"""Two-phase commit among participants that may crash."""

from enum import Enum, auto

from xval import (
    Node,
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


class Vote(Enum):
    yes = auto()
    no = auto()


class Outcome(Enum):
    commit = auto()
    abort = auto()


class AtomicCommit(Spec):
    """The coordinator sees all votes and crashes. It commits if every vote is yes."""

    nodes: Nodes[Node] = parameter()

    vote: dict[Node, Vote | None]
    crashed: set[Node]
    announced: Outcome | None
    outcome: dict[Node, Outcome | None]

    instances = (instance(nodes=2), instance(nodes=4))

    def in_trouble(self) -> bool:
        return any(self.vote[n] == Vote.no or n in self.crashed for n in self.nodes)

    @initial
    def start(self) -> None:
        self.vote = dict.fromkeys(self.nodes, None)
        self.crashed = set()
        self.announced = None
        self.outcome = dict.fromkeys(self.nodes, None)

    @action
    def cast(self, n: Node, vote: Vote) -> None:
        """A participant that votes no need not wait for the coordinator."""
        require(n not in self.crashed and self.vote[n] is None and self.outcome[n] is None)
        self.vote[n] = vote
        if vote == Vote.no:
            self.outcome[n] = Outcome.abort

    @action
    def crash(self, n: Node) -> None:
        self.crashed.add(n)

    @action
    def announce_commit(self) -> None:
        require(self.announced is None and all(self.vote[n] == Vote.yes for n in self.nodes))
        self.announced = Outcome.commit

    @action
    def announce_abort(self) -> None:
        require(self.announced is None and self.in_trouble())
        self.announced = Outcome.abort

    @action
    def follow(self, n: Node) -> None:
        require(n not in self.crashed and self.announced is not None)
        self.outcome[n] = self.announced

    @proper_end
    def all_crashed(self) -> bool:
        return self.crashed == set(self.nodes)

    @invariant
    def agreement(self, a: Node, b: Node) -> bool:
        """No participant commits while another aborts."""
        return not (self.outcome[a] == Outcome.commit and self.outcome[b] == Outcome.abort)

    @invariant
    def commit_is_unanimous(self, n: Node) -> bool:
        """A commit means that all voted yes."""
        return self.outcome[n] != Outcome.commit or all(
            vote == Vote.yes for vote in self.vote.values()
        )

    @invariant
    def abort_has_a_cause(self, n: Node) -> bool:
        """An abort means that some participant voted no or crashed."""
        return self.outcome[n] != Outcome.abort or self.in_trouble()
