"""Tables of plain values, which steps change item by item, in every kind of use."""

from enum import Enum, auto

from xval import (
    Node,
    Nodes,
    Spec,
    action,
    initial,
    invariant,
    parameter,
    reduction,
    require,
    step_property,
    witness,
)


class Light(Enum):
    red = auto()
    amber = auto()
    green = auto()


class Amendments(Spec):
    nodes: Nodes[Node] = parameter()

    level: dict[Node, int]
    light: dict[Node, Light]
    friend: dict[Node, Node | None]
    marked: dict[Node, bool]

    def lit(self, table: dict[Node, Light]) -> set[Node]:
        return {i for i in self.nodes if table[i] != Light.red}

    @initial
    def start(self) -> None:
        self.level = dict.fromkeys(self.nodes, 0)
        self.light = dict.fromkeys(self.nodes, Light.red)
        self.friend = dict.fromkeys(self.nodes, None)
        self.marked = dict.fromkeys(self.nodes, False)

    @action(i=lambda self: self.nodes[:2], j=lambda self: self.nodes[:2])
    def pour(self, i: Node, j: Node) -> None:
        """With one node for both, the second store replaces the first."""
        require(self.level[i] > -5 and self.level[j] < 3)
        self.level[i], self.level[j] = self.level[i] - 3, self.level[j] + 2

    @action
    def turn(self, i: Node) -> None:
        require(i < 2)
        if self.light[i] == Light.green:
            self.friend[i] = self.nodes[-1]
        if self.level[i] < 0:
            self.light[i] = Light.green if self.light[i] == Light.amber else Light.amber

    @action
    def forget(self, i: Node) -> None:
        """It leads back to states that were stored when the fields were narrower."""
        require(i < 2)
        self.level[i] = 0
        self.friend[i] = None

    @action
    def mark(self) -> None:
        for i in self.nodes:
            self.marked[i] = self.friend[i] is not None

    @invariant
    def few_are_lit(self) -> bool:
        return len(self.lit(self.light)) < 2

    @witness
    def is_dark_and_deep(self) -> bool:
        dark = self.light == dict.fromkeys(self.nodes, Light.red)
        return dark and sum(self.level.values()) < -5

    @step_property
    def lights_stay(self, after: "Amendments") -> bool:
        return after.light == self.light

    @reduction(validate=[{"nodes": 2}])
    def drop_marks(self) -> None:
        self.marked = dict.fromkeys(self.nodes, False)
        for i in self.nodes:
            if self.friend[i] is not None:
                self.friend[i] = i
