"""G. Ricart and A. K. Agrawala, An Optimal Algorithm for Mutual Exclusion in Computer Networks,
CACM 24(1), 1981."""

from dataclasses import dataclass, replace
from typing import Self

from xval import (
    LeadsTo,
    Node,
    Nodes,
    Spec,
    action,
    contract,
    initial,
    instance,
    invariant,
    law,
    needs,
    parameter,
    progress,
    proper_end,
    reduction,
    require,
    scenario,
    stated_in_lean,
    step_property,
    transient,
    weakly_fair,
)


@dataclass(frozen=True, order=True)
class Request:
    """Of two requests the smaller is the earlier, and has priority."""

    timestamp: int
    owner: Node


@dataclass(frozen=True)
class Released:
    pass


@dataclass(frozen=True)
class Wanted:
    timestamp: int


@dataclass(frozen=True)
class Held:
    timestamp: int


Mode = Released | Wanted | Held

A, B, C = Node(0), Node(1), Node(2)


class RicartAgrawala(Spec, proved=True):
    """A node enters once every other node has replied to its timestamped request.

    Channels reorder freely. Each message is a (request, peer) pair that moves through the sets
    seen, replied and delivered, and is never removed.
    """

    nodes: Nodes[Node] = parameter()
    budget: int | None = parameter(None)

    mode: dict[Node, Mode]
    clock: dict[Node, int]
    requests: set[Request]
    seen: set[tuple[Request, Node]]
    replied: set[tuple[Request, Node]]
    delivered: set[tuple[Request, Node]]
    used: dict[Node, int]

    instances = (
        instance(nodes=1, budget=2),
        instance(nodes=2, budget=1),
        instance(nodes=2, budget=2),
        instance(nodes=3, budget=1),
        instance(nodes=2, reduce=True),
        instance(nodes=2, budget=4, deep=True),
    )

    def active(self, i: Node) -> set[int]:
        """The timestamp of i's current request, if it has one."""
        mode = self.mode[i]
        return set() if isinstance(mode, Released) else {mode.timestamp}

    def may_request(self, i: Node) -> bool:
        return self.budget is None or self.used[i] < self.budget

    def has_every_reply(self, r: Request) -> bool:
        return all((r, j) in self.delivered for j in self.nodes if j != r.owner)

    # Steps

    @initial
    def start(self) -> None:
        self.mode = dict.fromkeys(self.nodes, Released())
        self.clock = dict.fromkeys(self.nodes, 0)
        self.requests = set()
        self.seen = set()
        self.replied = set()
        self.delivered = set()
        self.used = dict.fromkeys(self.nodes, 0)

    @action
    def request(self, i: Node) -> None:
        """Stamp a request and send it to every other node."""
        require(isinstance(self.mode[i], Released) and self.may_request(i))
        t = self.clock[i] + 1
        self.mode[i] = Wanted(t)
        self.clock[i] = t
        self.requests.add(Request(t, i))
        if self.budget is not None:
            self.used[i] += 1

    @action(r=lambda self: self.requests)
    def receive(self, r: Request, j: Node) -> None:
        """The request reaches j, whose clock moves past it."""
        require(j != r.owner and (r, j) not in self.seen)
        self.seen.add((r, j))
        self.clock[j] = max(self.clock[j], r.timestamp) + 1

    @action(among=lambda self: self.seen - self.replied)
    def reply(self, r: Request, j: Node) -> None:
        """j replies, unless it is in the critical section or its own request is the earlier."""
        mode = self.mode[j]
        require(
            isinstance(mode, Released)
            or (isinstance(mode, Wanted) and r < Request(mode.timestamp, j))
        )
        self.replied.add((r, j))

    @action(among=lambda self: self.replied - self.delivered)
    def deliver(self, r: Request, j: Node) -> None:
        """j's reply reaches the owner of the request."""
        self.delivered.add((r, j))

    @action(t=active)
    def enter(self, i: Node, t: int) -> None:
        require(self.mode[i] == Wanted(t) and self.has_every_reply(Request(t, i)))
        self.mode[i] = Held(t)

    @action(t=active)
    def leave(self, i: Node, t: int) -> None:
        require(self.mode[i] == Held(t))
        self.mode[i] = Released()

    @proper_end
    def all_served(self) -> bool:
        return all(
            isinstance(self.mode[i], Released) and not self.may_request(i) for i in self.nodes
        )

    # Priority

    @law(a=lambda self: self.requests)
    def priority_irreflexive(self, a: Request) -> bool:
        """No request is earlier than itself."""
        return not a < a

    @law(a=lambda self: self.requests, b=lambda self: self.requests)
    def priority_asymmetric(self, a: Request, b: Request) -> bool:
        """Two requests are not each earlier than the other."""
        return not (a < b and b < a)

    @law(a=lambda self: self.requests, b=lambda self: self.requests, c=lambda self: self.requests)
    def priority_transitive(self, a: Request, b: Request, c: Request) -> bool:
        """Earlier than an earlier request is earlier."""
        return not a < b < c or a < c

    @law(a=lambda self: self.requests, b=lambda self: self.requests)
    def priority_trichotomy(self, a: Request, b: Request) -> bool:
        """Of two different requests, one is earlier."""
        return a < b or a == b or b < a

    # Safety

    @step_property
    def lamport_clock_condition(self, after: Self) -> bool:
        """No clock goes back; request adds one, and receive gives max(clock, timestamp) + 1."""
        return all(
            after.clock[j] >= self.clock[j]
            and (after.clock[j] == self.clock[j] + 1 or not self.steps_to(after, self.request, j))
            and all(
                after.clock[j] == max(self.clock[j], r.timestamp) + 1
                for r in self.requests
                if self.steps_to(after, self.receive, r, j)
            )
            for j in self.nodes
        )

    @invariant
    def permission_order(self) -> bool:
        """A request that j has replied to is earlier than j's active request."""
        return all(r < Request(t, j) for r, j in self.replied for t in self.active(j))

    @invariant
    def reachable_invariant(self) -> bool:
        """Where requests, receipts and replies come from, and what entering took."""
        return (
            all(
                Request(t, i) in self.requests and t <= self.clock[i]
                for i in self.nodes
                for t in self.active(i)
            )
            and self.delivered <= self.replied <= self.seen
            and all(
                r in self.requests and r.owner != j and r.timestamp < self.clock[j]
                for r, j in self.seen
            )
            and self.permission_order()
            and all(
                self.has_every_reply(Request(t, i))
                for i in self.nodes
                for t in self.active(i)
                if self.mode[i] == Held(t)
            )
        )

    @invariant
    def mutual_exclusion_safety(self) -> bool:
        """No two nodes are held."""
        return all(i == j for i in self.nodes if self.held(i) for j in self.nodes if self.held(j))

    @invariant
    def reply_deferral_until_release(self) -> bool:
        """No node has replied to a request that is later than its own active one."""
        return not any(Request(t, j) < r for r, j in self.replied for t in self.active(j))

    @invariant
    def historical_request_clock(self) -> bool:
        """No request's timestamp is ahead of its owner's clock."""
        return all(r.timestamp <= self.clock[r.owner] for r in self.requests)

    @invariant
    def fresh_request_unique(self, i: Node) -> bool:
        """The request that a node would make next has never been made."""
        return Request(self.clock[i] + 1, i) not in self.requests

    @invariant
    def no_stale_reply_for_fresh_request(self, i: Node, j: Node) -> bool:
        """No reply to the request that a node would make next has been sent or delivered."""
        fresh = Request(self.clock[i] + 1, i)
        return (fresh, j) not in self.replied and (fresh, j) not in self.delivered

    # Contracts

    @transient(r=lambda self: self.requests)
    def unseen(self, r: Request, j: Node) -> bool:
        return j != r.owner and (r, j) not in self.seen

    @transient(among=lambda self: self.replied)
    def undelivered(self, r: Request, j: Node) -> bool:
        return (r, j) not in self.delivered

    @transient
    def held(self, i: Node) -> bool:
        return isinstance(self.mode[i], Held)

    ReliableDelivery = contract("Every request and reply arrives.", unseen, undelivered)
    WeakFairness = contract(
        "A reply or entry that stays enabled happens.", weakly_fair(reply), weakly_fair(enter)
    )
    FiniteCS = contract("A held node is eventually released.", held)

    # Progress

    def wanted(self, i: Node) -> bool:
        return isinstance(self.mode[i], Wanted)

    @progress(t=active)
    def request_eventually_enters(self, i: Node, t: int) -> LeadsTo:
        """A wanted request is later held, whatever is requested meanwhile."""
        return LeadsTo(self.mode[i] == Wanted(t), self.mode[i] == Held(t))

    @progress
    def node_eventually_enters(self, i: Node) -> LeadsTo:
        """A wanted node is later held."""
        return LeadsTo(self.wanted(i), self.held(i))

    @progress(t=active)
    def deadlock_freedom_minimal_request(self, i: Node, t: int) -> LeadsTo:
        """The earliest wanted request is later held."""
        return LeadsTo(
            self.mode[i] == Wanted(t)
            and not any(
                Request(u, j) < Request(t, i)
                for j in self.nodes
                if self.wanted(j)
                for u in self.active(j)
            ),
            self.mode[i] == Held(t),
        )

    @progress
    def deadlock_freedom(self) -> LeadsTo:
        """If any node is wanted, some node is later held."""
        return LeadsTo(
            any(self.wanted(i) for i in self.nodes), any(self.held(i) for i in self.nodes)
        )

    withheld_run = needs(
        "On two or more nodes, one request and then idling breaks only ReliableDelivery, "
        "and never enters.",
        request_eventually_enters,
        ReliableDelivery,
        stated_in_lean=True,
    )
    weak_fairness_needed = needs(
        "Without WeakFairness a request can wait forever.", request_eventually_enters, WeakFairness
    )
    finite_cs_needed = needs(
        "Without FiniteCS a request can wait forever.", request_eventually_enters, FiniteCS
    )
    contracts_satisfiable = stated_in_lean(
        "On any number of nodes, some run meets all three contracts and serves a client."
    )

    # Unlimited requests

    def is_active(self, r: Request) -> bool:
        return r.timestamp in self.active(r.owner)

    @reduction(
        validate=[{"budget": 1}, {"budget": 3}],
        without=[historical_request_clock, fresh_request_unique, no_stale_reply_for_fresh_request],
    )
    def forget_the_past(self) -> None:
        """Drop the requests that are over, and count time from the earliest that is left."""
        self.requests = {r for r in self.requests if self.is_active(r)}
        times = set(self.clock.values()) | {r.timestamp for r in self.requests}
        base = min(times, default=0)
        self.seen = {(shift(r, base), j) for r, j in self.seen if r in self.requests}
        self.replied = {(shift(r, base), j) for r, j in self.replied if r in self.requests}
        self.delivered = {(shift(r, base), j) for r, j in self.delivered if r in self.requests}
        self.requests = {shift(r, base) for r in self.requests}
        self.mode = {i: shift_mode(self.mode[i], base) for i in self.nodes}
        self.clock = {i: self.clock[i] - base for i in self.nodes}

    # Scenarios

    def answer(self, r: Request, j: Node) -> None:
        self.reply(r, j)
        self.deliver(r, j)

    def tie(self) -> None:
        self.request(A)
        self.request(B)
        self.receive(Request(1, A), B)
        self.receive(Request(1, B), A)
        self.answer(Request(1, A), B)
        self.enter(A, 1)

    def serve_both(self) -> None:
        self.tie()
        self.leave(A, 1)
        self.answer(Request(1, B), A)
        self.enter(B, 1)
        self.expect(mode=[Released(), Held(1)])
        self.leave(B, 1)

    @scenario(nodes=2)
    def equal_timestamps(self) -> None:
        """On equal timestamps node 0 wins."""
        self.tie()
        self.refused(self.enter, B, 1)
        self.expect(mode=[Held(1), Wanted(1)], clock=[2, 2])

    @scenario(nodes=2)
    def reply_deferred_until_leave(self) -> None:
        """Node 0 defers its reply until it leaves."""
        self.tie()
        self.refused(self.reply, Request(1, B), A)
        self.leave(A, 1)
        self.reply(Request(1, B), A)

    @scenario(nodes=2)
    def both_complete(self) -> None:
        """Both nodes enter and leave."""
        self.serve_both()
        self.expect(mode=[Released(), Released()])
        self.expect(used=[0, 0])

    @scenario(nodes=2)
    def third_request_is_fresh(self) -> None:
        """A third request gets a fresh timestamp and cannot enter on old replies."""
        self.serve_both()
        self.request(A)
        self.expect(mode=[Wanted(3), Released()])
        self.refused(self.enter, A, 3)
        self.refused(self.enter, A, 1)

    @scenario(nodes=2)
    def duplicate_and_unsolicited_replies(self) -> None:
        """A reply needs a request that has arrived, and is sent and delivered once."""
        self.refused(self.reply, Request(1, A), B)
        self.request(A)
        self.refused(self.reply, Request(1, A), B)
        self.refused(self.deliver, Request(1, A), B)
        self.receive(Request(1, A), B)
        self.refused(self.receive, Request(1, A), B)
        self.answer(Request(1, A), B)
        self.refused(self.reply, Request(1, A), B)
        self.refused(self.deliver, Request(1, A), B)

    @scenario(nodes=2)
    def reply_then_later_request(self) -> None:
        """A node replies and then makes its own, later request."""
        self.request(A)
        self.receive(Request(1, A), B)
        self.reply(Request(1, A), B)
        self.request(B)
        self.receive(Request(3, B), A)
        self.refused(self.reply, Request(3, B), A)
        self.deliver(Request(1, A), B)
        self.enter(A, 1)
        self.expect(mode=[Held(1), Wanted(3)], clock=[4, 3])

    @scenario(nodes=3)
    def replies_out_of_order(self) -> None:
        """Replies arrive in another order than they were sent."""
        self.request(A)
        for peer in (B, C):
            self.receive(Request(1, A), peer)
            self.reply(Request(1, A), peer)
        self.deliver(Request(1, A), C)
        self.refused(self.enter, A, 1)
        self.deliver(Request(1, A), B)
        self.enter(A, 1)

    @scenario(nodes=1)
    def one_node_enters_alone(self) -> None:
        """A single node needs no reply."""
        self.request(A)
        self.enter(A, 1)
        self.expect(mode=[Held(1)], delivered=set())
        self.refused(self.enter, A, 1)

    @scenario(nodes=1, budget=1)
    def budget_limits_requests(self) -> None:
        """A node that has used its budget makes no more requests."""
        self.request(A)
        self.enter(A, 1)
        self.leave(A, 1)
        self.expect(used=[1])
        self.expect_stuck()

    @scenario(nodes=0)
    def zero_nodes_have_no_steps(self) -> None:
        """With no nodes, nothing is enabled."""
        self.expect_stuck()


def shift(r: Request, base: int) -> Request:
    return replace(r, timestamp=r.timestamp - base)


def shift_mode(mode: Mode, base: int) -> Mode:
    match mode:
        case Wanted(t):
            return Wanted(t - base)
        case Held(t):
            return Held(t - base)
    return mode
