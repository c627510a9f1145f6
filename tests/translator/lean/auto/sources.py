"""Specs whose claims, between them, need each kind of fact. A `lemma_` is no claim of its spec."""

from dataclasses import replace
from pathlib import Path

from translator.frontend.compiler import compile_spec

HEAD = """\
from dataclasses import dataclass
from enum import Enum, auto
from typing import NewType, Self

from xval import (
    Node, Nodes, Spec, action, assumption, initial, invariant, law, parameter, require,
    step_property,
)
"""

COUNCIL = """
Value = NewType("Value", int)

class Phase(Enum):
    idle = auto()
    voted = auto()

@dataclass(frozen=True)
class Ask:
    urgency: int

@dataclass(frozen=True)
class Vote:
    voter: Node
    value: Value

Message = Ask | Vote

class Council(Spec):
    nodes: Nodes[Node] = parameter(3)
    values: Nodes[Value] = parameter(2)

    phase: dict[Node, Phase]
    sent: set[Message]
    decided: set[Value]
    chair: Node | None
    members: set[Node]
    minutes: set[Node]
    log: set[tuple[Node, int, str]]
    busy: bool

    def voters(self, value: Value) -> set[Node]:
        return {n for n in self.nodes if Vote(n, value) in self.sent}

    @initial
    def start(self) -> None:
        self.phase = dict.fromkeys(self.nodes, Phase.idle)
        self.sent, self.decided, self.log = {Ask(0)}, set(), set()
        self.chair, self.members, self.minutes, self.busy = None, set(), set(), False

    @action(m=lambda self: self.sent)
    def vote(self, m: Ask, n: Node, value: Value) -> None:
        require(self.phase[n] == Phase.idle)
        self.phase[n] = Phase.voted
        self.sent.add(Vote(n, value))
        self.log.add((n, m.urgency, "voted"))

    @action
    def decide(self, value: Value, quorum: frozenset[Node]) -> None:
        require(len(quorum) > len(self.nodes) // 2 and quorum <= self.voters(value))
        self.decided.add(value)

    @action
    def elect(self, n: Node) -> None:
        self.chair = n
        self.members.add(n)
        self.minutes = {n} | self.minutes
        self.busy = self.phase[n] == Phase.idle or bool(self.decided)

    @invariant
    def agreement(self) -> bool:
        return len(self.decided) <= 1

    @invariant
    def nobody_slept(self) -> bool:
        return all(what != "slept" and self.phase[n] != Phase.idle for n, _, what in self.log)

    @invariant
    def minutes_are_right(self) -> bool:
        return self.minutes == self.members

    @invariant
    def a_chair_needs_members(self) -> bool:
        return self.chair is None or len(self.members) > 0

    @step_property
    def elections_count(self, after: Self) -> bool:
        return self.decided <= after.decided and all(
            after.chair == n for n in self.nodes if self.steps_to(after, self.elect, n)
        )

    @law
    def nodes_are_in_line(self, a: Node, b: Node) -> bool:
        return a < b or a == b or a > b

    @invariant
    def lemma_chair_is_a_member(self) -> bool:
        return self.chair is None or self.chair in self.members

    @invariant
    def lemma_majority(self) -> bool:
        return all(2 * len(self.voters(value)) > len(self.nodes) for value in self.decided)

    @invariant
    def lemma_one_vote(self, n: Node, a: Value, b: Value) -> bool:
        return Vote(n, a) not in self.sent or (
            self.phase[n] == Phase.voted and (a == b or Vote(n, b) not in self.sent)
        )
"""

DEPOT = """
@dataclass(frozen=True, order=True)
class Parcel:
    weight: int
    owner: Node

class Depot(Spec):
    nodes: Nodes[Node] = parameter(2)
    room: int = parameter(2)

    queue: list[int]
    made: int
    credit: dict[Node, int]
    shelf: dict[int, Node]
    parcels: set[Parcel]
    heaviest: int
    told: set[tuple[Node, int]]
    awake: dict[Node, bool]
    turn: Node
    load: int

    @assumption
    def has_room(self) -> bool:
        return self.room > 0

    @initial(first=lambda self: range(3))
    def start(self, first: int, n: Node) -> None:
        self.queue, self.made, self.shelf, self.parcels = [], first + 6 // self.room, {}, set()
        self.credit = {m: 2 for m in self.nodes}
        self.awake = {m: False for m in self.nodes}
        self.heaviest, self.told, self.turn, self.load = 0, set(), n, 0

    @action
    def put(self) -> None:
        require(len(self.queue) < self.room)
        self.queue.append(self.made)
        self.load += self.made + 1
        self.made += 1

    @action
    def shelve(self, n: Node) -> None:
        require(self.queue)
        number = self.queue.pop(0)
        self.load -= number + 1
        self.shelf[number] = n
        self.parcels.add(Parcel(number, n))
        self.heaviest = max(self.parcels).weight

    @action(among=lambda self: self.told)
    def hear(self, n: Node, number: int) -> None:
        self.credit[self.shelf[number]] += 1
        self.credit[n] -= 1

    @action(number=lambda self: self.shelf.keys())
    def announce(self, number: int) -> None:
        for n in self.nodes:
            self.told.add((n, number))
            self.awake[n] = True

    @action
    def pass_on(self) -> None:
        self.turn = self.nodes[(self.turn + 1) % len(self.nodes)]

    @invariant
    def fits(self) -> bool:
        return len(self.queue) <= self.room

    @invariant(k=lambda self: range(len(self.queue)))
    def first_in_first_out(self, k: int) -> bool:
        return self.queue[k] == self.made - len(self.queue) + k

    @invariant
    def credit_is_conserved(self) -> bool:
        return sum(self.credit.values()) == 2 * len(self.nodes)

    @invariant
    def load_is_counted(self) -> bool:
        return self.load == sum(number + 1 for number in self.queue)

    @invariant
    def heaviest_is_known(self) -> bool:
        return all(parcel.weight <= self.heaviest for parcel in self.parcels)

    @invariant
    def all_wake_together(self) -> bool:
        for n in self.nodes:
            if self.awake[n] != self.awake[self.turn]:
                return False
        return True

    @invariant
    def few_are_awake(self) -> bool:
        return sum(1 for n in self.nodes if self.awake[n]) <= len(self.nodes)

    @invariant
    def lemma_told_of_the_shelf(self) -> bool:
        return all(number in self.shelf for _, number in self.told)
"""


def compiled(source):
    """The spec and its lemmas."""
    whole = compile_spec(Path("spec.py"), (HEAD + source).encode(), check_slips=False)
    lemmas = [claim for claim in whole.claims if claim.name.startswith("lemma_")]
    return replace(whole, claims=tuple(it for it in whole.claims if it not in lemmas)), lemmas
