"""Consensus in one term: nodes elect a leader by messages, and the leader picks the value."""

from dataclasses import dataclass
from typing import NewType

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

Value = NewType("Value", int)


@dataclass(frozen=True)
class RequestVote:
    candidate: Node
    voter: Node


@dataclass(frozen=True)
class Vote:
    candidate: Node
    voter: Node


Message = RequestVote | Vote


class LeaderConsensus(Spec):
    """A message may arrive any number of times, or never."""

    nodes: Nodes[Node] = parameter()
    values: Nodes[Value] = parameter(2)

    network: set[Message]
    voted: set[Node]
    votes: dict[Node, set[Node]]
    leaders: set[Node]
    decision: dict[Node, Value | None]

    instances = (instance(nodes=2), instance(nodes=3))

    def is_majority(self, group: frozenset[Node]) -> bool:
        return 2 * len(group) > len(self.nodes)

    @initial
    def start(self) -> None:
        self.network = set()
        self.voted = set()
        self.votes = {n: set() for n in self.nodes}
        self.leaders = set()
        self.decision = dict.fromkeys(self.nodes, None)

    @action
    def request_vote(self, candidate: Node, voter: Node) -> None:
        self.network.add(RequestVote(candidate, voter))

    @action(m=lambda self: self.network)
    def on_request_vote(self, m: RequestVote, duplicated: bool) -> None:
        require(m.voter not in self.voted)
        if not duplicated:
            self.network.remove(m)
        self.voted.add(m.voter)
        self.network.add(Vote(m.candidate, m.voter))

    @action(m=lambda self: self.network)
    def on_vote(self, m: Vote) -> None:
        self.votes[m.candidate].add(m.voter)

    @action
    def become_leader(self, n: Node) -> None:
        require(self.is_majority(frozenset(self.votes[n])))
        self.leaders.add(n)

    @action
    def decide(self, n: Node, value: Value) -> None:
        require(n in self.leaders and self.decision[n] is None)
        self.decision[n] = value

    @proper_end
    def all_voted(self) -> bool:
        return self.voted == set(self.nodes)

    @invariant
    def agreement(self) -> bool:
        """At most one value is decided."""
        return len({value for value in self.decision.values() if value is not None}) <= 1
