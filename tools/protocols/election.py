"""An election in one term. Each node gives its vote to the first candidate that asks."""

from dataclasses import dataclass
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


class Role(Enum):
    follower = auto()
    candidate = auto()
    leader = auto()


@dataclass(frozen=True)
class Canvass:
    candidate: Node


@dataclass(frozen=True)
class Ballot:
    voter: Node
    candidate: Node


Message = Canvass | Ballot


class Election(Spec):
    """A message may arrive any number of times, or never."""

    nodes: Nodes[Node] = parameter()

    role: dict[Node, Role]
    has_voted: dict[Node, bool]
    supporters: dict[Node, set[Node]]
    sent: set[Message]

    instances = (instance(nodes=2), instance(nodes=3))

    @initial
    def start(self) -> None:
        self.role = dict.fromkeys(self.nodes, Role.follower)
        self.has_voted = dict.fromkeys(self.nodes, False)
        self.supporters = {n: set() for n in self.nodes}
        self.sent = set()

    @action
    def stand(self, n: Node) -> None:
        require(self.role[n] == Role.follower)
        self.role[n] = Role.candidate
        self.sent.add(Canvass(n))

    @action(m=lambda self: self.sent)
    def on_canvass(self, m: Canvass, voter: Node) -> None:
        require(not self.has_voted[voter])
        self.has_voted[voter] = True
        self.sent.add(Ballot(voter, m.candidate))

    @action(m=lambda self: self.sent)
    def on_ballot(self, m: Ballot) -> None:
        self.supporters[m.candidate].add(m.voter)
        if len(self.supporters[m.candidate]) >= len(self.nodes) // 2 + 1:
            self.role[m.candidate] = Role.leader

    @proper_end
    def all_voted(self) -> bool:
        return all(self.has_voted.values())

    @invariant
    def one_leader(self, a: Node, b: Node) -> bool:
        return a == b or not (self.role[a] == Role.leader and self.role[b] == Role.leader)
