"""A loop over a set is accepted only if every order of its items gives one result."""

from copy import deepcopy
from itertools import permutations
from pathlib import Path
from random import Random
from textwrap import indent

import pytest

from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from translator.frontend.language import Disabled

SOURCE = """\
from xval import Node, Nodes, Spec, action, initial, parameter, require

class Loop(Spec):
    nodes: Nodes[Node] = parameter(3)
    items: set[Node]
    n: int
    flag: bool
    last: Node | None
    seen: set[int]
    log: list[int]
    table: dict[Node, int]
    known: dict[int, int]
    pairs: dict[int, tuple[int, int]]
    queues: dict[Node, list[int]]

    @initial
    def start(self) -> None:
        self.items, self.n, self.flag, self.last = set(self.nodes), 1, False, None
        self.seen, self.log, self.known, self.pairs = {1}, [0, 0, 0], {1: 1}, {}
        self.table = {i: 2 - i for i in self.nodes}
        self.queues = {i: [] for i in self.nodes}

    @action
    def step(self) -> None:
        for x in self.items:
"""
KEYS = ["x", "x", "0", "x % 2", "2 - x"]
VALUES = ["x", "1", "2", "self.n", "self.table[{k}]", "len(self.seen)", "self.known.get({k}, 0)"]
TESTS = ["x > 0", "self.flag", "{v} > self.n", "{k} in self.seen", "{k} in self.known"]
TESTS += ["{k} in self.pairs", "self.last is None", "self.queues[{k}]"]
CHANGES = """\
self.n += {v}; self.n = {v}; self.n = max(self.n, {v}); self.n *= 2; self.n = {v} - self.n
self.flag = True; self.flag = self.flag or {t}; self.flag = {t}; self.last = x; self.last = None
self.seen.add({v}); self.seen.discard({v}); self.seen |= {{{v}}}; self.log.append({v})
self.log[{k}] = {v}; self.log[-x] += 1; self.table[{k}] = {v}; self.table[{k}] += {v}
self.known[{k}] = {v}; self.known[{k}] = self.known.get({k}, {v}) + 1; self.known.pop({k}, 0)
self.pairs[{k}] = (1, 2); self.queues[{k}].append({v}); self.queues[{k}].clear(); require({t})
break; continue; return""".replace("\n", "; ").split("; ")


def outcomes(body):
    """What CPython makes of each order. Raises SpecError if the loop is refused."""
    source = SOURCE + indent(body, " " * 12)
    spec = compile_spec(Path("loop.py"), source.encode(), check_slips=False)
    start = spec.cls(nodes=range(3))
    start.start()
    found = []
    for order in permutations(range(3)):
        state = deepcopy(start)
        state.items = order
        try:
            state.step()
        except Disabled:
            found.append("not enabled")
        else:
            found.append(vars(state) | {"items": ()})
    return found


def random_body(random):
    def fill(text):
        text = text.replace("{t}", random.choice(TESTS)).replace("{v}", random.choice(VALUES))
        return text.format(k=random.choice(KEYS))

    lines = []
    for _ in range(random.choice([1, 2, 2, 3])):
        head = random.choice(["", "", "", "if {t}: ", "if {t}: ", "for y in self.nodes: "])
        line = fill(random.choice(CHANGES))
        is_inner = head.startswith("for") and random.random() < 0.5
        lines.append(fill(head) + (line.replace("[x]", "[y]") if is_inner else line))
    return "\n".join(lines)


def test_random_loops_that_are_accepted_have_one_result():
    random, accepted = Random(0), 0
    for _ in range(400):
        body = random_body(random)
        try:
            first, *others = outcomes(body)
        except SpecError as error:
            assert "failed to translate" not in error.problem, body
            continue
        accepted += 1
        assert all(other == first for other in others), body
    assert accepted > 100


@pytest.mark.parametrize(
    "body",
    [
        "self.queues[x].append(self.n)",
        "self.seen.add(x + self.n); self.table[x] += 1",
        "if self.table[x] > 0: self.n += 1; self.flag = True",
        "if x > self.n: self.n = x",
        "self.known[x % 2] = self.known.get(x % 2, 0) + 1",
        "require(self.table[x] < 5); self.table[x] = x",
        "for y in self.nodes: self.table[y] += x",
    ],
)
def test_order_cannot_matter(body):
    first, *others = outcomes(body)
    assert others == [first] * 5


@pytest.mark.parametrize(
    "body",
    [
        "self.log.append(x)",
        "self.last = x",
        "self.table[x] = self.table[0] + 1",
        "self.seen.add(x); self.n += len(self.seen) * x",
        "self.table[x] = 0; break",
        "if x % 2 in self.pairs: self.n += x\nself.pairs[x % 2] = (1, 2)",
    ],
)
def test_order_can_matter(body):
    with pytest.raises(SpecError, match="depends on the order of a set"):
        outcomes(body)
