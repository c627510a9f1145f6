"""A spec with a value of every kind for a log to observe."""

from dataclasses import dataclass
from enum import Enum, auto

from xval import Node, Nodes, Spec, action, initial, parameter, require


class Light(Enum):
    off = auto()
    on = auto()


@dataclass(frozen=True)
class Letter:
    sender: Node
    size: int


@dataclass(frozen=True)
class Card:
    pass


Mail = Letter | Card


class Mailbox(Spec):
    nodes: Nodes[Node] = parameter(2)
    ticks: int = parameter(0)

    clock: int
    light: dict[Node, Light]
    box: list[Mail]
    last: Mail | None
    sizes: dict[int, bool]
    route: set[tuple[Node, Node]]

    @initial
    def start(self, first: Light) -> None:
        self.clock = 0
        self.light = dict.fromkeys(self.nodes, first)
        self.box = []
        self.last = None
        self.sizes = {}
        self.route = set()

    @action(size=lambda self: range(1, 3))
    def post(self, i: Node, size: int) -> None:
        require(self.light[i] == Light.off and len(self.box) < 4)
        self.light[i] = Light.on
        self.box += [Letter(i, size), Card()]
        self.sizes[size] = True
        self.route.add((i, self.nodes[0]))

    @action
    def collect(self) -> None:
        self.last = self.box.pop(0)

    @action
    def count(self) -> None:
        self.clock += 1

    @action(internal=True)
    def tick(self) -> None:
        require(self.clock < self.ticks)
        self.clock += 1
