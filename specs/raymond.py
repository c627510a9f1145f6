"""K. Raymond, A Tree-Based Algorithm for Distributed Mutual Exclusion, ACM TOCS 7(1), 1989."""

from dataclasses import dataclass, replace
from enum import Enum, auto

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
    present,
    progress,
    proper_end,
    reduction,
    require,
    scenario,
    stated_in_lean,
    transient,
    weakly_fair,
    witness,
)


class Mode(Enum):
    idle = auto()
    requesting = auto()
    in_cs = auto()


class Phase(Enum):
    """After each event a node runs the paper's ASSIGN_PRIVILEGE and then its MAKE_REQUEST."""

    ready = auto()
    assign = auto()
    make_request = auto()


@dataclass(frozen=True)
class Request:
    """The serial only tells one message from another; no node reads it."""

    sender: Node
    destination: Node
    serial: int


@dataclass(frozen=True)
class Flight:
    """The privilege on its way along an edge."""

    source: Node
    destination: Node


A, B, C = Node(0), Node(1), Node(2)

# Each shape of tree with each place for the first owner, up to renumbering.
SMALL_TREES = [[0], [0, 0], [0, 0, 0], [0, 0, 1]]
FOUR_NODE_TREES = [[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 1], [0, 0, 1, 2]]
FIVE_NODE_TREES = [
    *([0, 0, 0, 0, 0], [0, 0, 0, 0, 1], [0, 0, 0, 1, 1], [0, 0, 0, 1, 2], [0, 0, 0, 1, 3]),
    *([0, 0, 1, 1, 1], [0, 0, 1, 1, 2], [0, 0, 1, 2, 2], [0, 0, 1, 2, 3]),
]


class Raymond(Spec, proved=True):
    """One privilege moves along the edges of a tree, toward the nodes that ask for it.

    toward[i] is i's neighbour on the path to the first owner, who points at itself. Channels
    reorder freely.
    """

    nodes: Nodes[Node] = parameter()
    toward: dict[Node, Node] = parameter()
    budget: int | None = parameter(None)

    mode: dict[Node, Mode]
    holder: dict[Node, Node]
    queue: dict[Node, list[Node]]
    asked: dict[Node, bool]
    phase: dict[Node, Phase]
    serial: dict[Node, int]
    owners: set[Node]
    flight: Flight | None
    sent: set[Request]
    received: set[Request]
    request_sends: int
    privilege_sends: int
    used: dict[Node, int]

    instances = (
        instance(toward=[1, 1], budget=2),
        *(instance(toward=tree, budget=1) for tree in SMALL_TREES),
        *(instance(toward=tree, reduce=True) for tree in SMALL_TREES + FOUR_NODE_TREES),
        *(instance(toward=tree, reduce=True, deep=True) for tree in FIVE_NODE_TREES),
    )

    def walk(self, pointer: dict[Node, Node], origin: Node) -> list[Node]:
        """The nodes from origin to one that points at itself, giving up after a hop per node."""
        path = [origin]
        for _ in self.nodes:
            if pointer[path[-1]] != path[-1]:
                path.append(pointer[path[-1]])
        return path

    @assumption
    def toward_is_a_tree(self) -> bool:
        """One node points at itself, and the pointers lead there from every node."""
        return any(
            self.toward[owner] == owner
            and all(self.walk(self.toward, i)[-1] == owner for i in self.nodes)
            for owner in self.nodes
        )

    def may_request(self, i: Node) -> bool:
        return self.budget is None or self.used[i] < self.budget

    def begin_event(self, i: Node) -> None:
        require(self.phase[i] == Phase.ready)
        self.phase[i] = Phase.assign

    # Steps

    @initial
    def start(self) -> None:
        self.mode = dict.fromkeys(self.nodes, Mode.idle)
        self.holder = self.toward.copy()
        self.queue = {i: [] for i in self.nodes}
        self.asked = dict.fromkeys(self.nodes, False)
        self.phase = dict.fromkeys(self.nodes, Phase.ready)
        self.serial = dict.fromkeys(self.nodes, 0)
        self.owners = {i for i in self.nodes if self.toward[i] == i}
        self.flight = None
        self.sent = set()
        self.received = set()
        self.request_sends = 0
        self.privilege_sends = 0
        self.used = dict.fromkeys(self.nodes, 0)

    @action
    def request(self, i: Node) -> None:
        """The node's client wants the critical section."""
        require(self.mode[i] == Mode.idle and self.may_request(i))
        self.begin_event(i)
        self.mode[i] = Mode.requesting
        self.queue[i].append(i)
        if self.budget is not None:
            self.used[i] += 1

    @action(r=lambda self: self.sent - self.received)
    def receive(self, r: Request) -> None:
        """A neighbour's request arrives."""
        self.begin_event(r.destination)
        self.received.add(r)
        self.queue[r.destination].append(r.sender)

    @action
    def deliver(self) -> None:
        """The privilege arrives."""
        d = present(self.flight).destination
        self.begin_event(d)
        self.owners.add(d)
        self.flight = None
        self.holder[d] = d

    @action
    def leave(self, i: Node) -> None:
        require(self.mode[i] == Mode.in_cs)
        self.begin_event(i)
        self.mode[i] = Mode.idle

    @action(internal=True)
    def assign(self, i: Node) -> None:
        """An owner that is not using the privilege gives it to the head of its queue."""
        require(self.phase[i] == Phase.assign)
        self.phase[i] = Phase.make_request
        if i in self.owners and self.mode[i] != Mode.in_cs and self.queue[i]:
            j = self.queue[i].pop(0)
            self.asked[i] = False
            self.holder[i] = j
            if j == i:
                self.mode[i] = Mode.in_cs
            else:
                self.owners.discard(i)
                self.flight = Flight(i, j)
                self.privilege_sends += 1

    @action(internal=True)
    def make_request(self, i: Node) -> None:
        """A node with a queue and no privilege asks its holder, once."""
        require(self.phase[i] == Phase.make_request)
        self.phase[i] = Phase.ready
        if self.holder[i] != i and self.queue[i] and not self.asked[i]:
            self.asked[i] = True
            self.sent.add(Request(i, self.holder[i], self.serial[i]))
            self.serial[i] += 1
            self.request_sends += 1

    @proper_end
    def all_served(self) -> bool:
        return all(self.mode[i] == Mode.idle and not self.may_request(i) for i in self.nodes)

    # Safety

    tree_initialization_exists = stated_in_lean(
        "Every connected acyclic graph and choice of owner has its toward."
    )

    @invariant
    def privilege_conservation_invariant(self) -> bool:
        """Owners plus flights number exactly one."""
        return len(self.owners) + (0 if self.flight is None else 1) == 1

    @invariant
    def in_cs_is_owner(self) -> bool:
        """A node in the critical section is an owner."""
        return all(i in self.owners for i in self.nodes if self.in_cs(i))

    @invariant
    def mutual_exclusion_safety(self) -> bool:
        """No two nodes are in the critical section."""
        return all(i == j for i in self.nodes if self.in_cs(i) for j in self.nodes if self.in_cs(j))

    privilege_conservation_for_any_pointers = stated_in_lean(
        "Owners plus flights number exactly one, from any first owner and pointers, tree or not."
    )
    mutual_exclusion_for_any_pointers = stated_in_lean(
        "No two nodes are in the critical section, from any first owner and pointers, tree or not."
    )

    def adjacent(self, u: Node, v: Node) -> bool:
        return u != v and (self.toward[u] == v or self.toward[v] == u)

    @invariant
    def edge_locality(self) -> bool:
        """Requests, flights, queue entries and holder pointers, self aside, follow tree edges."""
        return (
            all(self.adjacent(r.sender, r.destination) for r in self.sent)
            and (self.flight is None or self.adjacent(self.flight.source, self.flight.destination))
            and all(u == v or self.adjacent(u, v) for v in self.nodes for u in self.queue[v])
            and all(self.holder[u] == u or self.adjacent(u, self.holder[u]) for u in self.nodes)
        )

    def is_root(self, i: Node) -> bool:
        """The node has the privilege, or is about to."""
        return i in self.owners or (self.flight is not None and self.flight.destination == i)

    def path_to_root(self, origin: Node) -> list[Node]:
        """Where the holder pointers lead, the root's own being ignored."""
        return self.walk({i: i if self.is_root(i) else self.holder[i] for i in self.nodes}, origin)

    @invariant
    def holder_graph_acyclicity(self, i: Node) -> bool:
        """The holder pointers form a simple path from each node to the root."""
        path = self.path_to_root(i)
        return self.is_root(path[-1]) and len(set(path)) == len(path)

    @invariant
    def effective_holder_termination(self, i: Node) -> bool:
        """The walk to the root takes fewer hops than there are nodes."""
        path = self.path_to_root(i)
        return self.is_root(path[-1]) and len(path) - 1 < len(self.nodes)

    @witness
    def raw_holder_two_cycle_reachable(self) -> bool:
        """With the privilege in flight and no owner, two nodes can point at each other."""
        return (
            len(self.nodes) == 2
            and all(self.holder[i] != i for i in self.nodes)
            and self.flight is not None
            and not self.owners
        )

    @invariant
    def queue_nodup_preservation(self, i: Node) -> bool:
        """No queue has a duplicate."""
        return len(set(self.queue[i])) == len(self.queue[i])

    def demand(self, u: Node, v: Node) -> int:
        """u's requests to v that are on their way, in v's queue, or being answered."""
        pending = {r for r in self.sent - self.received if r.sender == u and r.destination == v}
        return len(pending) + self.queue[v].count(u) + (1 if self.flight == Flight(v, u) else 0)

    @invariant
    def request_balance(self, u: Node, v: Node) -> bool:
        """A node that has asked has one demand, at its holder; it queues itself when requesting."""
        if u == v:
            return (u in self.queue[u]) == (self.mode[u] == Mode.requesting)
        return self.demand(u, v) == (1 if self.asked[u] and self.holder[u] == v else 0)

    @invariant
    def credit_routing(self, u: Node, v: Node) -> bool:
        """A node's demand is at its holder."""
        return u == v or self.holder[u] == v or self.demand(u, v) == 0

    @invariant(only={request: lambda self, i, u: i == u})
    def isolated_request_message_bound(self, u: Node) -> bool:
        """If only u ever requests, entering has cost one request and one transfer per hop."""
        distance = len(self.walk(self.toward, u)) - 1
        return not self.in_cs(u) or self.request_sends == self.privilege_sends == distance

    isolated_cost_is_graph_distance = stated_in_lean(
        "If only u ever requests, requests and transfers each number the edges of a shortest walk "
        "from u to the first owner."
    )

    # Contracts and progress

    @transient(r=lambda self: self.sent)
    def unreceived(self, r: Request) -> bool:
        return r not in self.received

    @transient
    def in_flight(self) -> bool:
        return self.flight is not None

    @transient
    def in_cs(self, i: Node) -> bool:
        return self.mode[i] == Mode.in_cs

    ReliableDelivery = contract("Every request and privilege arrives.", unreceived, in_flight)
    WeakFairness = contract("Every handler runs.", weakly_fair(assign), weakly_fair(make_request))
    FiniteCS = contract("A node in the critical section eventually leaves.", in_cs)

    @progress
    def starvation_freedom_under_liveness(self, i: Node) -> LeadsTo:
        """A requesting node later enters, whatever is requested meanwhile."""
        return LeadsTo(self.mode[i] == Mode.requesting, self.in_cs(i))

    reliable_delivery_needed = needs(
        "Without ReliableDelivery a node can starve.",
        starvation_freedom_under_liveness,
        ReliableDelivery,
    )
    weak_fairness_needed = needs(
        "Without WeakFairness a node can starve.", starvation_freedom_under_liveness, WeakFairness
    )
    finite_cs_needed = needs(
        "Without FiniteCS a node can starve.", starvation_freedom_under_liveness, FiniteCS
    )
    contracts_satisfiable = stated_in_lean(
        "On any tree, some run meets all three contracts and serves a client."
    )

    # Unlimited requests

    @reduction(validate=[{"budget": 1}, {"budget": 2}])
    def forget_the_past(self) -> None:
        """Keep only the pending requests, and none of the numbering or counting."""
        self.sent = {replace(r, serial=0) for r in self.sent - self.received}
        self.received = set()
        self.serial = dict.fromkeys(self.nodes, 0)
        self.request_sends = 0
        self.privilege_sends = 0

    # Scenarios

    def handle(self, i: Node) -> None:
        self.assign(i)
        self.make_request(i)

    def ask(self, i: Node) -> None:
        self.request(i)
        self.handle(i)

    def hear(self, sender: Node, destination: Node) -> None:
        self.receive(Request(sender, destination, 0))
        self.handle(destination)

    def take_privilege(self, i: Node) -> None:
        self.deliver()
        self.handle(i)

    def finish(self, i: Node) -> None:
        self.leave(i)
        self.handle(i)

    @scenario(toward=[0, 0])
    def retained_token_reentry(self) -> None:
        """Entering again with a retained privilege costs no message."""
        self.ask(A)
        self.finish(A)
        self.ask(A)
        self.expect(mode=["in_cs", "idle"], request_sends=0, privilege_sends=0)
        self.expect(used=[0, 0])

    @scenario(toward=[0, 0])
    def two_node_transit(self) -> None:
        """The privilege crosses one edge, and has no owner on the way."""
        self.ask(B)
        self.hear(B, A)
        self.expect(owners=set(), flight=Flight(A, B), holder=[B, A])
        self.take_privilege(B)
        self.expect(mode=["idle", "in_cs"], owners={B}, flight=None, holder=[B, B])

    @scenario(toward=[0, 0])
    def fabricated_and_duplicate_receipts(self) -> None:
        """Only a message that was sent arrives, and only once."""
        self.refused(self.receive, Request(B, A, 0))
        self.refused(self.deliver)
        self.ask(B)
        self.expect(serial=[0, 1])
        self.refused(self.receive, Request(B, A, 1))
        self.hear(B, A)
        self.refused(self.receive, Request(B, A, 0))
        self.take_privilege(B)
        self.refused(self.deliver)

    @scenario(toward=[0, 0])
    def handlers_are_serialized(self) -> None:
        """A node takes no external step while one of its handlers runs."""
        self.ask(B)
        self.request(A)
        self.refused(self.receive, Request(B, A, 0))
        self.refused(self.make_request, A)
        self.assign(A)
        self.refused(self.assign, A)
        self.refused(self.receive, Request(B, A, 0))
        self.refused(self.leave, A)
        self.make_request(A)
        self.hear(B, A)

    @scenario(toward=[0, 0, 0])
    def competing_requests_on_a_star(self) -> None:
        """Two leaves ask at once, and are served in the order of arrival."""
        self.ask(B)
        self.ask(C)
        self.hear(B, A)
        self.hear(C, A)
        self.take_privilege(B)
        self.hear(A, B)
        self.expect(mode=["idle", "in_cs", "requesting"])
        self.finish(B)
        self.take_privilege(A)
        self.take_privilege(C)
        self.expect(mode=["idle", "idle", "in_cs"], request_sends=3, privilege_sends=3)

    @scenario(toward=[0, 0])
    def request_overtakes_token(self) -> None:
        """A request overtakes the privilege on one edge, and both clients complete."""
        self.ask(B)
        self.hear(B, A)
        self.ask(A)
        self.hear(A, B)
        self.expect(flight=Flight(A, B), queue=[[A], [B, A]])
        self.take_privilege(B)
        self.expect(mode=["requesting", "in_cs"])
        self.finish(B)
        self.take_privilege(A)
        self.expect(mode=["in_cs", "idle"])
        self.finish(A)

    @scenario(toward=[0], budget=1)
    def budget_limits_requests(self) -> None:
        """A node that has used its budget makes no more requests."""
        self.ask(A)
        self.finish(A)
        self.expect(used=[1])
        self.expect_stuck()

    @scenario(toward=[0, 0, 1, 2, 3])
    def five_node_chain(self) -> None:
        """From one end of a five-node chain to the other costs four requests and four transfers."""
        self.ask(self.nodes[4])
        for k in (4, 3, 2, 1):
            self.hear(self.nodes[k], self.nodes[k - 1])
        for i in self.nodes[1:]:
            self.take_privilege(i)
        self.expect(mode=["idle"] * 4 + ["in_cs"], request_sends=4, privilege_sends=4)
