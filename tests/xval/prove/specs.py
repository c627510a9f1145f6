"""Small specs to prove."""

from translator.frontend.compiler import compile_spec

DOOR = '''\
from xval import Node, Nodes, Spec, action, initial, instance, invariant, parameter, require


class Door(Spec):
    """`one_inside` is true, but not inductive: it needs a lemma about the key."""

    people: Nodes[Node] = parameter()
    key_is_free: bool
    inside: set[Node]

    instances = (instance(people=2),)

    @initial
    def start(self) -> None:
        self.key_is_free = True
        self.inside = set()

    @action
    def enter(self, i: Node) -> None:
        require(self.key_is_free)
        self.key_is_free = False
        self.inside.add(i)

    @action
    def leave(self, i: Node) -> None:
        require(i in self.inside)
        self.inside.discard(i)
        self.key_is_free = True

    @invariant
    def one_inside(self, i: Node, j: Node) -> bool:
        return i == j or i not in self.inside or j not in self.inside
'''

KEY_LEMMA = """\
@invariant
def key_is_taken(self, i: Node) -> bool:
    return i not in self.inside or not self.key_is_free"""

CROWD = """\
from xval import Node, Nodes, Spec, action, initial, instance, invariant, parameter, require


class Crowd(Spec):
    people: Nodes[Node] = parameter()
    inside: set[Node]

    instances = (instance(people=2),)

    @initial
    def start(self) -> None:
        self.inside = set()

    @action
    def enter(self, i: Node) -> None:
        self.inside.add(i)

    @invariant
    def room_for_all(self) -> bool:
        return len(self.inside) <= 8
"""

YARD = """\
from xval import Spec, action, initial, invariant, parameter, require


class Yard(Spec):
    most: int = parameter(2)
    side: int
    area: int

    @initial
    def start(self) -> None:
        self.side = 0
        self.area = 0

    @action
    def grow(self) -> None:
        require(0 <= self.side < self.most)
        self.area = self.side * self.side
        self.side += 1

    @invariant
    def has_area(self) -> bool:
        return self.area >= 0
"""

SOCKS = """\
from xval import Spec, action, initial, invariant, parameter, require


class Socks(Spec):
    most: int = parameter(4)
    socks: int

    @initial
    def start(self) -> None:
        self.socks = 0

    @action
    def buy(self) -> None:
        require(self.socks < self.most)
        self.socks += 2

    @action
    def wear_out(self) -> None:
        require(self.socks > 0)
        self.socks -= 2

    @invariant
    def never_negative(self) -> bool:
        return self.socks >= 0
"""


def compiled(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return compile_spec(path)
