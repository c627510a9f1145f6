"""A false invariant names its part and the values."""

import textwrap

import pytest

SPEC = """
from enum import Enum
from typing import Self
from xval import *

class Mode(Enum):
    idle = 0
    busy = 1

class Pool(Spec):
    nodes: Nodes[Node] = parameter(3)
    mode: dict[Node, Mode]
    count: int

    @initial
    def start(self) -> None:
        self.mode, self.count = {i: Mode.idle for i in self.nodes}, 0

    @action
    def work(self, i: Node) -> None:
        require(self.mode[i] == Mode.idle and i > 0)
        self.mode[i] = Mode.busy
        self.count += 1
"""


def explained(check, text):
    source = SPEC + textwrap.indent(textwrap.dedent(text), "    ")
    result = check(source, claims=["claim"], engine="explorer")
    heading, *values = result["claims"]["claim"]["trace"]["explanation"]
    place, _, part = heading.partition(": ")
    line = source.splitlines()[int(place.rpartition(":")[2]) - 1]
    assert part.rpartition(" is ")[0].split()[0].strip("(") in line
    return [part, *map(str.strip, values)]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("self.count >= 0 and self.count < 2", ["self.count < 2 is False", "self.count = 2"]),
        (
            "all(self.mode[i] == Mode.idle or i < 2 for i in self.nodes)",
            ["self.mode[i] == Mode.idle or i < 2 is False", "i = 2", "self.mode[i] = Mode.busy"],
        ),
        (
            "not any(self.count > 1 and i > j + 1 for i in self.nodes for j in self.nodes)",
            [
                "self.count > 1 and i > j + 1 is True",
                "i = 2",
                "j = 0",
                "self.count = 2",
                "j + 1 = 1",
            ],
        ),
        (
            "self.count < 2 or all(m != Mode.busy for m in self.mode.values())",
            ["m != Mode.busy is False", "m = Mode.busy"],
        ),
    ],
)
def test_parts_of_an_expression(check, body, lines):
    assert explained(check, f"\n@invariant\ndef claim(self) -> bool:\n    return {body}\n") == lines


def test_a_loop_and_a_helper(check):
    text = """
    def is_calm(self, node: Node) -> bool:
        return self.count >= 0 and self.mode[node] != Mode.busy

    @invariant
    def claim(self) -> bool:
        for i in self.nodes:
            if not self.is_calm(i):
                return False
        return True
    """
    said = ["self.mode[node] != Mode.busy is False", "node = 1", "self.mode[node] = Mode.busy"]
    assert explained(check, text) == said


def test_a_step_property(check):
    text = """
    @step_property
    def claim(self, after: Self) -> bool:
        return after.count <= self.count
    """
    said = ["after.count <= self.count is False", "after.count = 1", "self.count = 0"]
    assert explained(check, text) == said
