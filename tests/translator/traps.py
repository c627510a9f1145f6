"""Each line once broke a back end, or is too rare for the generator."""

from dataclasses import dataclass
from itertools import product

from xval import Node, Nodes, Spec, action, initial, invariant, parameter


@dataclass(frozen=True)
class true:
    it: int


@dataclass(frozen=True)
class it:
    false: bool


class Sequences(Spec):
    nodes: Nodes[Node] = parameter(2)
    fence: frozenset[int] = parameter(frozenset())

    numbers: list[int]
    squares: dict[int, int]
    note: true | it
    wide: dict[tuple[Node, Node, Node, frozenset[Node]], list[dict[Node, int]]]

    @initial
    def start(self) -> None:
        self.numbers = []
        self.squares = {}
        self.note = it(False)
        self.wide = {}

    @action(k=lambda self: (-2, 1, 3))
    def count_to(self, k: int) -> None:
        self.numbers = list(range(1, k))
        self.squares = {n: n * n for n in range(1, k)}

    @action(Probe=lambda self: (-7, -1073741824))
    def divide(self, Probe: int) -> None:
        lowest = -2147483647 - 1
        self.note = true(lowest // Probe + lowest % Probe)

    @action(k=lambda self: self.numbers * -1)
    def never(self, k: int) -> None:
        self.numbers = [self.opposite(k)]

    def opposite(self, k: int) -> int:
        twice = k + k
        return -twice

    @action
    def sift(self) -> None:
        """-- A line comment."""
        seen = set(self.numbers)
        kept = {1} if any(k in seen for k in range(-1, 2)) else (seen & {1, 2}) - {1}
        rows = [{0: sorted(seen)}]
        rows[0][0].clear()
        self.numbers = sorted(kept) + rows[0][0]

    @action(row=lambda self: product(range(2), repeat=len(self.nodes)), k=lambda self: range(1, 3))
    def rotate(self, row: tuple[int, ...], k: int) -> None:
        """Only an index that cannot be negative may go without the test for that."""
        around = [row[j] + row[j - 1] for j in range(2)]
        self.numbers = [row[k - 1], row[k - 2], *around[1:], *row[1:]][: 1 + row[1]]

    @invariant
    def ends_meet(self) -> bool:
        padded = [0, *self.numbers]
        return all(padded[j] >= 0 for j in range(-1, 1)) and any(padded[j - 1] for j in range(2))

    @invariant
    def needless(self) -> bool:
        tables = [dict.fromkeys(self.nodes, [1][0])]
        found = self.squares.get(2, len(tables[0])) + ([tables[0][self.nodes[0]]] * 2).count([1][0])
        large = any([found > [4][k] for k in range(1)])  # noqa: C419
        return large or self.nodes[1] not in tables[-1]

    @invariant
    def extremes(self, DivideStep: frozenset[Node]) -> bool:
        return not DivideStep or min(DivideStep) == max(max(DivideStep), self.nodes[0])

    @invariant(only={divide: lambda self, Probe, i: i > 0})
    def reduced(self, i: Node) -> bool:
        return isinstance(self.note, it) or self.note.it > i
