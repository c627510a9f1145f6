"""A correct spec, as text, and ways to put something into it."""

from textwrap import indent

DEMO = """\
import functools, itertools, random
from collections import deque
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple, Self

from xval import Node, Nodes, Spec, action, contract, initial, instance, invariant
from xval import parameter, progress, require, scenario, weakly_fair
from xval import LeadsTo, assumption, step_property, transient, witness

LIMITS = [1, 1]


class Mode(Enum):
    idle = 1
    busy = 2


@dataclass(frozen=True)
class Msg:
    sender: Node
    value: int


class Demo(Spec):
    nodes: Nodes[Node] = parameter(2)
    limit: int = parameter(1)

    count: int
    leader: Node | None
    mode: dict[Node, Mode]
    ready: set[Node]
    log: list[int]
    inbox: dict[Node, list[int]]
    sent: set[Msg]

    def is_idle(self, i: Node) -> bool:
        return self.mode[i] == Mode.idle

    @initial
    def start(self) -> None:
        self.count = 0
        self.leader = None
        self.mode = {i: Mode.idle for i in self.nodes}
        self.ready = set()
        self.log = []
        self.inbox = {i: [] for i in self.nodes}
        self.sent = set()

    @action
    def step(self, i: Node) -> None:
        require(self.is_idle(i))
        self.ready.add(i)
"""


def appended(text, depth):
    """At depth 2 the text continues the action, at 1 the class, and at 0 the file."""
    return DEMO + indent(text, "    " * depth) + "\n"
