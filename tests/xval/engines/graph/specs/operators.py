"""Uses every operator of the IR on a spread of operands. Each step stores what it computed."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from xval import (
    Node,
    Nodes,
    Spec,
    action,
    initial,
    invariant,
    parameter,
    require,
    step_property,
    witness,
)


class Colour(Enum):
    red = auto()
    green = auto()


@dataclass(frozen=True, order=True)
class Point:
    x: int
    y: int


@dataclass(frozen=True)
class Blank:
    pass


@dataclass(frozen=True)
class Plain:
    size: int


@dataclass(frozen=True)
class Named:
    name: str
    size: int


Shape = Blank | Plain | Named


class Operators(Spec):
    nodes: Nodes[Node] = parameter(3)
    greeting: str = parameter("hello")
    weights: dict[str, int] = parameter({"zebra": 1, "hello": -2})

    a: int
    b: int
    xs: list[int]
    done: bool
    numbers: list[int]
    flags: list[bool]
    sets: list[frozenset[int]]
    lists: list[tuple[int, ...]]
    table: dict[Node, list[int]]
    entries: dict[Point, set[str]]
    shapes: set[Shape]
    maybe_number: int | None
    maybe_node: Node | None
    maybe_point: Point | None
    point: Point
    chosen: set[tuple[Colour | None, frozenset[Node]]]

    @initial(a=lambda self: range(-4, 5), b=lambda self: {-2, 0, 1, 3})
    def start(self, a: int, b: int, is_empty: bool) -> None:
        self.a = a
        self.b = b
        self.xs = [] if is_empty else [a, 2, b, 2]
        self.done = False
        self.numbers = []
        self.flags = []
        self.sets = []
        self.lists = []
        self.table = {i: [] for i in self.nodes}
        self.entries = {}
        self.shapes = set()
        self.maybe_number = None
        self.maybe_node = None
        self.maybe_point = None
        self.point = Point(0, 0)
        self.chosen = set()

    def once(self) -> None:
        require(not self.done)
        self.done = True

    def shape(self) -> Shape:
        if self.a < 0:
            return Blank()
        return Plain(self.a) if self.b < 0 else Named(self.greeting, self.b)

    @action
    def arithmetic(self) -> None:
        self.once()
        a, b = self.a, self.b
        self.numbers = [a + b, a - b, a * b, -a, min(a, b), max(a, b), a * 2000000000 * 2000000]
        if b != 0:
            self.numbers.append(a // b)
            self.numbers.append(a % b)
        self.flags = [a < b, a <= b, a > b, a >= b, a == b, a != b, not (a < 0 and b < 0)]
        self.flags.append(a > 0 or b > 0 or a == b)
        self.flags.append(Point(a, b) < Point(b, a))

    @action
    def on_sets(self) -> None:
        self.once()
        s, t = frozenset(self.xs), frozenset({self.b, 2, -1})
        self.sets = [s | t, s & t, s - t, frozenset(x for x in t if x > self.a)]
        self.sets.append(frozenset(x * x for x in t))
        self.sets.append(frozenset(x + y for x in s for y in t))
        self.sets.append(frozenset((k * 7 + self.a) % 23 for k in range(40)))
        grown = set(t)
        grown.add(self.a)
        grown.discard(2)
        self.sets.append(frozenset(grown))
        self.numbers = [len(s), min(t), max(t), sum(x for x in s)]
        self.flags = [s <= t, self.a in t, all(x > 0 for x in s), any(x > 2 for x in s)]
        self.flags.append(all(6 // (x * x + 1) > 0 for x in s))
        self.flags.append(all(x > 1 for x in s if x != self.a))

    @action
    def on_lists(self) -> None:
        self.once()
        xs = self.xs.copy()
        a = self.a
        self.lists = [tuple(xs[:a]), tuple(xs[a:]), tuple(xs + xs[a:]), tuple(reversed(xs))]
        self.lists.append(tuple(range(a, self.b)))
        self.lists.append(tuple(x + 1 for x in xs if x != a))
        self.lists.append(tuple(y for x in xs for y in range(x)))
        self.lists.append(tuple(sorted(xs, key=lambda x: x % 2)))
        self.lists.append(tuple(sorted(set(xs))))
        self.flags = [
            a in xs,
            all(x > 0 for x in xs),
            any(x == 2 or 1 // (x - x) > 0 for x in xs[1:]),
        ]
        self.numbers = [sum(xs), xs.count(2)]
        if -len(xs) <= a < len(xs):
            self.numbers.append(xs[a] + xs.index(2))
            self.xs[a] = 9

    @action
    def in_loops(self) -> None:
        self.once()
        total, last = 0, self.a
        for x in self.xs:
            if x > last:
                total += x
            last = x
        self.numbers = [total, last]
        for i in self.nodes:
            self.table[i].append(i + total)

    @action
    def on_dicts(self) -> None:
        self.once()
        self.entries = {p: {self.greeting} for p in {Point(x, self.b) for x in self.xs}}
        self.entries[Point(2, 0)] = {"zebra", "apple"}
        self.entries[Point(2, 0)].add("")
        if Point(self.a, 1) in self.entries:
            del self.entries[Point(self.a, 1)]
        self.numbers = [len(self.entries), self.weights[self.greeting], self.weights.get("x", 7)]

    @action
    def on_records(self) -> None:
        self.once()
        found = self.shape()
        self.shapes = {found, Plain(1), Named("apple", self.a)}
        self.numbers = [0 if isinstance(found, Blank) else found.size]
        self.point = replace(Point(self.a, 0), y=self.b)
        self.maybe_point = self.point if self.a > 0 else None
        self.maybe_number = self.b if self.a >= 0 else None
        self.maybe_node = self.nodes[self.b % 3] if self.a != 1 else None
        if self.maybe_number is not None and self.maybe_node is not None:
            self.numbers.append(self.maybe_number + self.maybe_node)

    @action
    def choose(self, colour: Colour | None, some: frozenset[Node]) -> None:
        require(self.a == 0 and self.b == 0)
        self.once()
        self.chosen = {(colour, some), (None, frozenset(self.nodes))}

    @action(among=lambda self: {(x, Point(x, self.b)) for x in self.xs})
    def pick(self, x: int, p: Point) -> None:
        self.once()
        self.point = replace(p, y=x)

    @step_property
    def picks_nothing(self, after: Self) -> bool:
        return not any(self.steps_to(after, self.pick, x, Point(x, 1)) for x in range(-9, 9))

    @witness
    def has_a_point(self) -> bool:
        return self.maybe_point is not None and self.maybe_point.x == 2

    @invariant(x=lambda self: self.xs)
    def is_small(self, x: int, i: Node) -> bool:
        return x + i < 5

    # Each of these raises in some state.

    @invariant
    def raises_dividing(self) -> bool:
        return self.a // self.b < 9

    @invariant
    def raises_on_remainder(self) -> bool:
        return self.a % self.b < 9

    @invariant
    def raises_past_the_end(self) -> bool:
        return not self.xs or self.xs[self.a] < 99

    @invariant
    def raises_before_the_start(self) -> bool:
        return not self.xs or self.xs[-1 - self.b * self.b] < 99

    @invariant
    def raises_finding(self) -> bool:
        return not self.xs or self.xs.index(self.a) < 9

    @invariant
    def raises_on_least_of_none(self) -> bool:
        return min(set(self.xs)) < 9

    @invariant
    def raises_on_missing_key(self) -> bool:
        return not self.entries or len(self.entries[Point(2, 1)]) < 9

    @invariant
    def raises_on_missing_field(self) -> bool:
        return all(it.size < 99 for it in self.shapes)

    @invariant
    def raises_asserting(self) -> bool:
        assert not self.flags
        return True
