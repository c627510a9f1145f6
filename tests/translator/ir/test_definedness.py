"""The condition for raising no exception is true just where CPython raises none."""

import random
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

from tests.translator.campaign import draw
from translator import ir
from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from translator.ir import definedness
from translator.ir.build import TRUE
from translator.ir.evaluation import Evaluator
from translator.ir.instances import bind
from xval.engines.cpython import Fault, Machine

SPEC = """\
from dataclasses import dataclass
from enum import Enum
from xval import Node, Nodes, Spec, action, assumption, initial, invariant, parameter, require

@dataclass(frozen=True)
class Quiet:
    pass

@dataclass(frozen=True)
class Ping:
    n: int

@dataclass(frozen=True)
class Pong:
    n: int
    back: int

class Colour(Enum):
    red = 1
    green = 2

COST = {Colour.red: 1, Colour.green: 2}
SOME_COSTS = {Colour.red: 1}

class Partial(Spec):
    nodes: Nodes[Node] = parameter(2)
    size: int = parameter(2)
    x: int
    k: int
    xs: list[int]
    s: set[int]
    t: set[int]
    d: dict[int, int]
    m: Quiet | Ping | Pong
    colour: Colour

    @assumption
    def has_size(self) -> bool:
        return self.size > 0

    @initial
    def start(self) -> None:
        self.x, self.k, self.xs, self.s, self.t, self.d = 0, 0, [], set(), set(), {}
        self.m, self.colour = Quiet(), Colour.red

    def has(self, key: int) -> bool:
        if key < -1:
            return False
        return key in self.d

    def at(self, key: int) -> int:
        return self.d[key]

    def grown(self, first: list[int]) -> list[int]:
        path = first.copy()
        for n in self.xs:
            if n > 0:
                path.append(n)
        return path

    def shrunk(self) -> list[int]:
        path = [0]
        for n in self.xs:
            path = path[n:]
        return path
"""
ACTION = "\n    @action\n    def a{}(self, i: Node) -> None:\n        {}\n"

# For each group of state: guards, and statements that some of those guards cover.
GROUPS = [
    (
        "self.k in self.d; self.x in self.d; self.has(self.k); self.k in self.d or self.x > 0; "
        "self.k in self.d and self.x > 0; len(self.d) > 0; self.k != self.x",
        "self.x = self.d[self.k] | self.x = self.at(self.k) | del self.d[self.k] | "
        "self.d[self.k] += 1 | self.d[self.x] = 1; self.x = self.d[self.k] | "
        "self.d.pop(self.x, 0); self.x = self.d[self.k] | self.k += 1; self.x = self.d[self.k] | "
        "self.x = min(self.d) | self.x = self.d[min(self.d)] | self.x = sum(self.d.values()) | "
        "self.x = int(any(self.d[n] > 0 for n in self.xs)) | "
        "self.x = int(all(self.d[j] > 0 for j in self.nodes)) | "
        "self.x = len({self.d[n] for n in self.s if n in self.d}) | "
        "self.x = len({self.d[n] for n in self.s - set(self.d)})",
    ),
    (
        "self.xs; len(self.xs) > 1; len(self.xs) == 1; len(self.xs) != 0; self.k < len(self.xs); "
        "0 <= self.k < len(self.xs); 0 <= self.k <= len(self.xs); self.k in self.xs; "
        "-1 <= self.k < len(self.xs); any(n > 0 for n in self.xs); all(n > 0 for n in self.xs); "
        "self.k in range(len(self.xs))",
        "self.x = self.xs[0] | self.x = self.xs[-1] | self.x = self.xs[1] | self.x = self.xs[-2] | "
        "self.x = self.xs[self.k] | self.xs[self.k] = 1 | self.x = self.xs[self.k + 1] | "
        "self.x = self.xs[self.k - 1] | self.x = self.xs[len(self.xs) - 1] | self.xs.pop(0) | "
        "self.xs.pop(0); self.xs.pop(0) | self.xs.pop(); self.xs.pop() | self.xs.remove(self.k) | "
        "self.xs.append(1); self.x = self.xs[1] | self.x = self.xs[self.k % len(self.xs)] | "
        "self.x = max(self.xs) | self.x = sorted(self.xs)[0] | self.x = self.grown([0])[-1] | "
        "self.x = self.grown(self.xs[1:])[-1] | self.x = self.shrunk()[0] | "
        "self.x = [n for n in self.xs if n > 0][0] | self.x = self.xs[self.xs.index(self.k)] | "
        "for n in range(len(self.xs)): self.x += self.xs[n] | "
        "for n in range(2): self.xs.pop() | for n in range(3): self.x = 4 // (self.x + n)",
    ),
    (
        "self.k in self.s; self.k in self.s - self.t; self.k in self.t - self.s; "
        "self.k in self.s & self.t; self.k in (self.s | self.t); self.s; self.s & self.t; "
        "self.k in {n for n in self.t if n in self.s}",
        "self.s.remove(self.k) | self.t.remove(self.k) | self.x = min(self.s) | "
        "self.s.remove(max(self.s)) | self.t.remove(min(self.s - self.t)) | "
        "self.s.add(self.x); self.s.remove(self.k) | self.s.discard(self.x); self.s.remove(self.k)",
    ),
    (
        "self.k > 0; self.k >= 0; self.k != 0; self.k < self.x; self.k == 1; self.k < 0; "
        "0 <= self.k < len(self.nodes); self.k > 0 or self.k < -1",
        "self.x //= self.k | self.x %= self.k + 1 | self.x %= self.size - 1 | "
        "self.x //= max(self.k, 1) | self.x //= min(self.k, 1) | self.x = self.nodes[self.k] | "
        "self.x = self.nodes[(i + 1) % len(self.nodes)] | self.x = self.nodes[i + 1] | "
        "self.x = self.nodes[self.x % self.k] | self.x = self.nodes[-self.k] | "
        "assert self.k <= self.x | assert self.k != -1 | self.x = COST[self.colour] | "
        "self.x = SOME_COSTS[self.colour]",
    ),
    (
        "isinstance(self.m, Ping); isinstance(self.m, Quiet); isinstance(self.m, Ping | Pong); "
        "isinstance(self.m, Pong); self.m == Ping(self.k); self.m == Quiet(); "
        "isinstance(self.m, Pong) or self.x > 0",
        "self.x = self.m.n | self.x = self.m.back | self.m = Ping(1); self.x = self.m.n",
    ),
]
COVERED = """\
require(self.k in self.d); self.x = self.d[self.k]
require(self.has(self.k)); self.d[self.k] = self.at(self.k) + 1
self.d[self.k] = 1; del self.d[self.k]
self.x = sum(self.d[n] for n in self.d) + sum(self.d.values())
self.x = self.d.get(self.k, 0) + min(self.s, default=0)
self.x = int(self.k not in self.d or self.d[self.k] > 0)
require(self.k in self.s - self.t); self.s.remove(self.k)
require(len(self.s) > 0); self.s.remove(min(self.s))
require(len(self.xs) > 0); self.x = self.xs.pop(0)
require(len(self.xs) >= 2); self.xs.pop(0); self.xs.pop(0)
require(self.k in self.xs); self.xs.remove(self.k)
require(0 <= self.k < len(self.xs)); self.xs[self.k] += 1
for n, item in enumerate(self.xs): self.x += self.xs[n] * item
self.x = self.grown([0])[-1]
self.x = self.nodes[(i + 1) % len(self.nodes)]
self.x %= self.size
self.x = COST[self.colour]
require(isinstance(self.m, Ping | Pong)); self.x = self.m.n
require(not isinstance(self.m, Quiet)); self.x = self.m.n
require(self.m == Pong(1, self.k)); self.x = self.m.back
""".splitlines()


def compiled(statements, more=""):
    actions = "".join(ACTION.format(*numbered) for numbered in enumerate(statements))
    return compile_spec(Path("partial.py"), (SPEC + actions + more).encode(), check_slips=False)


def random_states(spec, count):
    types = {variable.name: variable.type for variable in spec.variables}
    quiet, ping, pong = (variant.cls for variant in types["m"].variants)
    chance = random.Random(0)

    def numbers():
        return [chance.randint(-1, 2) for _ in range(chance.randint(0, 3))]

    for _ in range(count):
        yield (
            *(chance.randint(-2, 2), chance.randint(-2, 3), tuple(numbers())),
            *(frozenset(numbers()), frozenset(numbers())),
            frozenset((key, chance.randint(0, 1)) for key in set(numbers())),
            chance.choice([quiet(), ping(1), pong(1, 0)]),
            chance.choice(list(types["colour"].cls)),
        )


def runs(machine, declaration, state):
    """Whether CPython raises nothing, for any choice of arguments."""
    run = machine.apply if isinstance(declaration, ir.Action) else machine.evaluate
    try:
        for args in machine.choices(declaration, state):
            run(declaration, state, args)
    except Fault:
        return False
    return True


@pytest.mark.parametrize(("guards", "uses"), GROUPS, ids=["dict", "list", "set", "int", "union"])
def test_each_guard_with_each_use(guards, uses):
    tests = ["True", *(f"{no}({it})" for it in guards.split("; ") for no in ("", "not "))]
    statements = [f"if {test}:\n            {use}" for test in tests for use in uses.split(" | ")]
    spec = compiled(statements)
    instance = bind(spec.parameters, {"size": 1})
    machine = Machine(spec, instance)
    states = [(it, Evaluator(spec, instance, it)) for it in random_states(spec, 80)]
    for statement, action in zip(statements, spec.actions, strict=True):
        condition = definedness.action_defined(spec, action)
        for state, evaluate in states:
            assert evaluate(condition) == runs(machine, action, state), (statement, state)


def test_a_plain_guard_leaves_nothing_to_prove():
    spec = compiled(COVERED)
    conditions = [definedness.action_defined(spec, action) for action in spec.actions]
    assert [text for text, it in zip(COVERED, conditions, strict=True) if it != TRUE] == []


DECLARATIONS = """
    @action(key=lambda self: self.s - self.t)
    def from_a_domain(self, key: int) -> None:
        self.s.remove(key)

    @action(among=lambda self: self.d.items())
    def from_items(self, key: int, value: int) -> None:
        del self.d[key]

    @action(m=lambda self: {self.m})
    def from_a_union(self, m: Pong) -> None:
        self.x = m.back

    @invariant(key=lambda self: self.d)
    def in_its_domain(self, key: int) -> bool:
        return self.d[key] > 0

    @invariant
    def asserts(self) -> bool:
        assert self.x > 0
        return True

    @invariant
    def in_parts(self) -> bool:
        n = self.xs[0]
        return n >= 0 and all(self.at(j) > 0 for j in self.nodes if self.xs[j] > 0)

    @invariant
    def negated(self) -> bool:
        return not self.in_parts()
"""


def test_a_domain_covers_what_it_offers():
    spec = compiled([], DECLARATIONS)
    claim = next(it for it in spec.claims if it.name == "in_its_domain")
    assert definedness.steps_defined(spec) == TRUE
    assert definedness.claim_body(spec, claim) is claim.body.function.body


@pytest.mark.parametrize("name", ["asserts", "in_parts", "negated"])
def test_a_claim_holds_where_it_returns_true(name):
    spec = compiled([], DECLARATIONS)
    claim = next(it for it in spec.claims if it.name == name)
    instance = bind(spec.parameters, {})
    machine, body = Machine(spec, instance), definedness.claim_body(spec, claim)
    seen = set()
    for state in random_states(spec, 300):
        holds = runs(machine, claim, state) and machine.holds(claim, state)
        assert Evaluator(spec, instance, state)(body) == holds
        seen.add(holds)
    assert seen == {False, True}


def nearest_states(machine, most):
    found = machine.initial_states()
    for state in islice(found, most):
        for action in machine.spec.actions:
            if runs(machine, action, state):
                afters = (machine.apply(action, state, it) for it in machine.choices(action, state))
                found += [it for it in dict.fromkeys(afters) if it is not None and it not in found]
    return found[:most]


def test_random_specs():
    outcomes = Counter()
    for drawn in draw(25, seed=1):
        try:
            spec = compile_spec(Path("random_spec.py"), drawn.source.encode())
        except SpecError:
            continue
        instance = bind(spec.parameters, {"fence": set()})
        machine = Machine(spec, instance)
        if not runs(machine, spec.initial, (None,) * len(spec.variables)):
            continue
        states = nearest_states(machine, 40)
        invariants = [it for it in spec.claims if type(it) is ir.Invariant]
        for declaration in (*spec.actions, *invariants):
            condition = definedness.defined_for_each(spec, declaration.choices, declaration.body)
            for state in states:
                quiet = runs(machine, declaration, state)
                found = Evaluator(spec, instance, state)(condition)
                assert found == quiet, (declaration.name, state, drawn.source)
                outcomes[quiet] += 1
    assert min(outcomes[False], outcomes[True]) > 20
