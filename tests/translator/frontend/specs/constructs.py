"""One action for each construct whose lowering could differ from what CPython does."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Final

from xval import Node, Nodes, Spec, action, initial, parameter, present, require


class Colour(Enum):
    red = auto()
    green = auto()


@dataclass(frozen=True, order=True)
class Stamp:
    time: int
    owner: Node

    def later(self, by: int = 1) -> "Stamp":
        return replace(self, time=self.time + by)


@dataclass(frozen=True)
class Ping:
    count: int
    seen: frozenset[Node] = frozenset()


@dataclass(frozen=True)
class Pong:
    count: int


@dataclass(frozen=True)
class Quiet:
    pass


Message = Ping | Pong | Quiet

QUIET = Quiet()
PRIMES = (2, 3, 5)
LISTS = [[0], [0, 0], [2, 0, 1], [3, -1, 3, 2]]
TABLE = {"a": 1, "b": 2}


def first_above(items: list[int], bound: int) -> int | None:
    for item in items:
        if item > bound:
            return item
    return None


def first_gap(items: list[int]) -> int:
    for k in range(4):
        for item in items:
            if item == k:
                break
            if item == k + 2:
                return -k
        if k not in items:
            return k
    return 99


class Base(Spec):
    nodes: Nodes[Node] = parameter(2)
    STEP: Final = 10

    done: bool
    a: int
    b: int
    xs: list[int]
    ys: list[int]
    group: set[int]
    maybe: int | None
    mail: Message | None
    box: set[Message]
    queues: dict[Node, list[int]]
    sparse: dict[int, int]

    @initial(a=lambda self: (-3, 0, 2), k=lambda self: range(4))
    def start(self, a: int, k: int) -> None:
        self.done = False
        self.a, self.b = a, k
        self.xs, self.ys = LISTS[k].copy(), []
        self.group = set(self.xs)
        self.maybe = None if k == 0 else a
        self.mail = [None, Ping(a), Pong(k), QUIET][k]
        self.box = {Ping(a), Pong(k), QUIET}
        self.queues = {i: [i + k] for i in self.nodes}
        self.sparse = {x: x * a for x in self.group}

    def once(self) -> None:
        require(not self.done)
        self.done = True

    def total(self) -> int:
        return self.a + sum(self.xs)

    def scaled(self) -> int:
        return self.total() * 2

    def offers(self) -> set[int]:
        return {0}

    @action(n=offers)
    def inherited_domain(self, n: int) -> None:
        self.once()
        self.a = n

    @action
    def overridden(self) -> None:
        self.once()
        self.a += 1


class Constructs(Base):
    # Inheritance

    def total(self) -> int:
        return super().total() + self.STEP

    def offers(self) -> set[int]:
        return {7, 8}

    @action
    def overridden(self) -> None:
        super().overridden()
        self.b = self.scaled()

    # Order of reads and writes

    @action
    def helper_sees_writes(self) -> None:
        self.once()
        before = self.total()
        self.xs.append(before)
        self.a = self.total() - before

    @action
    def swap(self) -> None:
        self.once()
        self.a, self.b = self.b, self.a
        xs, a = self.xs.copy(), self.a
        xs.append(a)
        self.xs, self.ys, self.maybe = [], xs.copy(), None

    @action
    def targets_go_left_to_right(self) -> None:
        self.once()
        k = 0
        k, self.xs[k] = len(self.xs) - 1, 42

    @action
    def pop_before_target(self) -> None:
        self.once()
        self.xs.append(9)
        self.xs[len(self.xs) - 1] = self.xs.pop()

    # Aliasing

    @action
    def borrowed_outlives_rebinding(self) -> None:
        self.once()
        old = self.xs
        self.xs = [5]
        self.ys = old + self.xs

    @action
    def owned_local_is_stored(self, i: Node) -> None:
        self.once()
        mine = [x for x in self.xs if x]
        if self.a > 0:
            mine.reverse()
        mine += self.queues[i]
        self.queues[i] = mine
        self.queues[i].append(1)

    @action
    def generators_that_read_elsewhere(self) -> None:
        self.once()
        self.ys.extend(x for x in self.xs if x in self.group)
        self.group.update(x + 1 for x in self.xs)
        self.xs.extend([x for x in self.ys if x not in self.xs])

    # Optionals

    @action
    def narrowing_ends_at_a_write(self) -> None:
        self.once()
        if self.maybe is not None:
            self.a = self.maybe + 1
            self.maybe = None if self.a > 0 else self.a
            self.b = -1 if self.maybe is None else self.maybe

    @action
    def zero_is_false_but_present(self) -> None:
        self.once()
        self.a = self.maybe if self.maybe else -7
        self.b = self.sparse.get(0, 5) + (1 if self.sparse.get(3) is None else 0)

    @action
    def present_guards(self) -> None:
        self.once()
        present(self.mail)
        self.a = present(self.maybe)

    @action
    def merged_optional(self) -> None:
        self.once()
        value = self.maybe
        if value is None:
            value = 4
        self.a = value * 2

    # Branches

    def bump_unless_negative(self) -> None:
        if self.a < 0:
            return
        require(self.b != 1)
        self.a += 1

    @action
    def early_return_of_a_procedure(self) -> None:
        self.once()
        if self.b:
            self.bump_unless_negative()
            self.b += self.a
        self.ys.append(self.a)

    @action
    def patterns(self) -> None:
        self.once()
        match self.mail:
            case Ping(count) | Pong(count) if count > 0:
                self.a = count
            case Ping(seen=seen):
                self.a = len(seen)
            case None:
                self.b = -1
        match self.xs:
            case [only]:
                self.ys = [only]
            case [0, *rest]:
                self.ys = rest.copy()
        match self.a > 0, self.b:
            case True, 2:
                self.group.clear()
            case _, other:
                self.group.add(other)

    @action
    def subjects_with_effects(self) -> None:
        self.once()
        match self.xs.pop(0):
            case 0:
                self.a = len(self.xs)
            case first:
                self.xs.append(first)
        match present(self.mail):
            case Pong(count):
                self.b = -count

    @action(m=lambda self: self.box)
    def member_of_a_union(self, m: Pong) -> None:
        self.once()
        self.a = m.count

    @action(among=lambda self: {(m, i) for m in self.box for i in self.nodes})
    def members_among(self, m: Ping | Quiet, i: Node) -> None:
        self.once()
        self.mail = m
        self.queues[i].clear()

    # Loops

    @action
    def loop_with_break_and_continue(self) -> None:
        self.once()
        for k, x in enumerate(self.xs):
            if x == 0:
                continue
            self.a += x * k
            if x < 2:
                break
            self.ys.append(x)
        self.b = self.a

    @action
    def loop_with_require(self) -> None:
        self.once()
        for x in self.xs:
            for y in range(x):
                require(y + self.a != 4)
                self.bump_unless_negative()
            self.b += 1

    @action
    def loop_returns_from_the_action(self) -> None:
        self.once()
        for x in self.xs:
            self.ys.append(x)
            if x <= self.a:
                return
        self.b = 100

    @action
    def loops_that_return_values(self) -> None:
        self.once()
        self.maybe = first_above(self.xs, self.a)
        self.a = first_gap(self.xs)

    @action
    def stopped_loop_raises_nothing(self) -> None:
        self.once()
        for k in range(9):
            if k == len(self.xs):
                break
            self.a += self.xs[k]

    @action
    def second_pass_takes_another_case(self, i: Node) -> None:
        self.once()
        stamp: Stamp | None = Stamp(1, i)
        for _ in range(2):
            match stamp:
                case Stamp():
                    stamp = None
                case None:
                    self.a = 77

    @action
    def carried_locals(self) -> None:
        self.once()
        best: int | None = None
        previous, current = 0, 1
        for x in reversed(self.xs):
            previous, current = current, previous + x
            if best is None or x > best:
                best = x
        self.maybe, self.a = best, current

    @action
    def comprehension_has_its_own_scope(self) -> None:
        self.once()
        x = self.a
        self.ys = [x + y for x in self.xs for y in range(x) if y != 1]
        self.b = x

    # Values

    @action
    def floor_division(self) -> None:
        self.once()
        self.ys = [self.a // 2, self.a % 2, self.a // -2, self.a % -2, abs(self.a), int(self.done)]

    @action
    def slices(self) -> None:
        self.once()
        a, b = self.a, self.b
        self.ys = self.xs[a:b] + self.xs[b:a] + self.xs[a:] + self.xs[:a] + self.xs[1:-1] * 2
        self.xs.insert(a, 8)
        del self.xs[-2]

    @action
    def orders(self, i: Node) -> None:
        self.once()
        self.ys = sorted(self.xs, key=lambda x: x % 2, reverse=True) + sorted(self.group)
        self.a = max(self.xs, key=lambda x: x % 2) + min((x for x in self.xs if x > 2), default=-5)
        self.b = max(Stamp(x, j) for x in self.xs for j in self.nodes if j <= i).later().time

    @action
    def constants(self) -> None:
        self.once()
        self.a = PRIMES[self.b % 3] + PRIMES[-1] + TABLE["b"] + len(Colour)
        self.mail = Ping(sum(p > self.b for p in PRIMES))

    @action
    def dicts(self) -> None:
        self.once()
        self.a = self.sparse.pop(3, -1)
        self.sparse.update({0: 6, 9: self.a})
        self.b = sum(k * v for k, v in self.sparse.items())
        self.group ^= set(self.sparse.values())
