"""Small specs, and drivers that follow them, for the tests to spoil."""

import random
from dataclasses import dataclass
from enum import Enum

import xval
from xval import (
    Node,
    Nodes,
    Spec,
    action,
    contract,
    initial,
    instance,
    parameter,
    require,
    weakly_fair,
)


class Pool(Spec):
    users: Nodes[Node] = parameter(2)
    size: int = parameter(1)

    holders: set[Node]
    is_open: bool

    instances = (instance(users=3, size=2),)

    @initial
    def start(self) -> None:
        self.holders, self.is_open = set(), True

    @action
    def borrow(self, user: Node) -> None:
        require(self.is_open and user not in self.holders and len(self.holders) < self.size)
        self.holders.add(user)

    @action(user=lambda self: self.holders)
    def give_back(self, user: Node) -> None:
        self.holders.remove(user)

    @action
    def close(self) -> None:
        self.is_open = False


class PoolDriver:
    def __init__(self, size):
        self.size, self.holders, self.is_open = size, [], True

    def borrow(self, user):
        self.holders.append(user)

    def give_back(self, user):
        self.holders.remove(user)

    def close(self):
        self.is_open = False

    def read_state(self):
        return {"holders": self.holders, "is_open": self.is_open}


class Counter(Spec):
    """It has no bound."""

    count: int

    @initial
    def start(self) -> None:
        self.count = 0

    @action(amount=lambda self: [1, 2])
    def add(self, amount: int) -> None:
        self.count += amount

    @action
    def halve(self) -> None:
        self.count //= 2


class CounterDriver:
    count = 0

    def add(self, amount):
        self.count += amount

    def halve(self):
        self.count //= 2

    def read_state(self):
        return {"count": self.count}


class Slots(Spec):
    slots: Nodes[Node] = parameter(3)

    used: set[Node]

    @initial
    def start(self) -> None:
        self.used = set()

    @action
    def allocate(self, slot: Node) -> None:
        require(slot not in self.used)
        self.used.add(slot)

    @action(slot=lambda self: self.used)
    def free(self, slot: Node) -> None:
        self.used.remove(slot)


class SlotsDriver:
    """The implementation chooses the slot."""

    chance = random.Random(0)

    def __init__(self, slots):
        self.free_slots, self.slots = list(slots), slots

    def _pick(self):
        return self.chance.choice(self.free_slots)

    def allocate(self):
        slot = self._pick()
        self.free_slots.remove(slot)
        return {"slot": slot}

    def free(self, slot):
        self.free_slots.append(slot)

    def read_state(self):
        return {"used": set(self.slots) - set(self.free_slots)}


class Colour(Enum):
    red = 1
    blue = 2


@dataclass(frozen=True)
class Job:
    type: Colour
    tags: frozenset[int]


class Worker(Spec):
    waiting: list[Job]
    done: list[Job]

    @initial
    def start(self) -> None:
        self.waiting, self.done = [], []

    @action(job=lambda self: [Job(Colour.red, frozenset({1, -2})), Job(Colour.blue, frozenset())])
    def submit(self, job: Job) -> None:
        require(len(self.waiting) + len(self.done) < 3)
        self.waiting.append(job)

    @action(internal=True)
    def work(self) -> None:
        require(len(self.waiting) > 0)
        job = self.waiting.pop(0)
        self.done.append(job)


class PromptWorker(Worker):
    Works = contract("Every job gets done.", weakly_fair(Worker.work))


class WorkerDriver:
    def __init__(self):
        self.done = []

    def submit(self, job):
        self.done.append(job)

    def read_state(self):
        return {"done": self.done}


def failure(*args, kind=xval.Divergence, **options):
    try:
        coverage = xval.drive(*args, **options)
    except kind as error:
        return error
    raise AssertionError(f"it passed: {coverage}")
