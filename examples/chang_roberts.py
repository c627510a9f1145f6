"""E. Chang and R. Roberts, An Improved Algorithm for Decentralized Extrema-Finding in Circular
Configurations of Processes, CACM 22(5), 1979."""

from dataclasses import dataclass

from xval import (
    LeadsTo,
    Node,
    Nodes,
    Spec,
    action,
    assumption,
    contract,
    initial,
    instance,
    invariant,
    needs,
    parameter,
    progress,
    proper_end,
    require,
    weakly_fair,
)


@dataclass(frozen=True)
class Candidate:
    rank: int


@dataclass(frozen=True)
class Elected:
    leader: Node


Message = Candidate | Elected


class ChangRoberts(Spec):
    """Ranks travel round a ring, each until it meets a greater one. The one that gets home wins.

    Links keep the order of their messages.
    """

    nodes: Nodes[Node] = parameter()
    rank: dict[Node, int] = parameter()

    awake: set[Node]
    leader: dict[Node, Node | None]
    inbox: dict[Node, list[Message]]

    instances = (
        instance(rank=[1]),
        instance(rank=[1, 2, 3]),
        instance(rank=[3, 2, 1]),
        instance(rank=[3, 1, 4, 2]),
    )

    @assumption
    def ranks_differ(self) -> bool:
        return len(set(self.rank.values())) == len(self.nodes)

    def send(self, i: Node, m: Message) -> None:
        self.inbox[self.nodes[(i + 1) % len(self.nodes)]].append(m)

    @initial
    def start(self) -> None:
        self.awake = set()
        self.leader = dict.fromkeys(self.nodes, None)
        self.inbox = {i: [] for i in self.nodes}

    @action
    def wake(self, i: Node) -> None:
        """Any node may start the election."""
        require(i not in self.awake)
        self.awake.add(i)
        self.send(i, Candidate(self.rank[i]))

    @action
    def receive(self, i: Node) -> None:
        require(self.inbox[i])
        match self.inbox[i].pop(0):
            case Candidate(rank) if rank == self.rank[i]:
                self.leader[i] = i
                self.send(i, Elected(i))
            case Candidate(rank) if rank > self.rank[i] or i not in self.awake:
                self.awake.add(i)
                self.send(i, Candidate(max(rank, self.rank[i])))
            case Elected(leader) if leader != i:
                self.leader[i] = leader
                self.send(i, Elected(leader))

    @proper_end
    def everyone_knows(self) -> bool:
        return None not in self.leader.values()

    @invariant
    def only_the_greatest_leads(self, i: Node) -> bool:
        """A node that names a leader names the one of greatest rank."""
        leader = self.leader[i]
        return leader is None or self.rank[leader] == max(self.rank.values())

    Delivery = contract("A message that waits is received.", weakly_fair(receive))

    @progress
    def election_ends(self) -> LeadsTo:
        """Once any node wakes, every node learns the leader."""
        return LeadsTo(len(self.awake) > 0, self.everyone_knows())

    delivery_needed = needs("Without Delivery it can stall.", election_ends, Delivery)
