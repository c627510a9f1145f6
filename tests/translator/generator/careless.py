"""Random statements written with no regard for types, as a newcomer's first draft may be.

They mix lists with tuples and strings with members, call methods that a value lacks, and use
iterators as if they were lists. Most must be refused. The rest must mean what they do in CPython.
"""

from dataclasses import dataclass
from random import Random

_HEAD = """\
import collections
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from itertools import combinations, permutations, product
from typing import NamedTuple
from xval import Node, Nodes, Spec, action, initial, parameter, require

class Mode(Enum):
    idle = 1
    busy = 2
    working = 2

class Level(IntEnum):
    low = 0
    high = 1

@dataclass(frozen=True, order=True)
class Msg:
    n: int
    mode: Mode = Mode.idle

class Row(NamedTuple):
    n: int
    m: int
"""
_VARIABLES = {
    "n": ("int", "1"),
    "flag": ("bool", "True"),
    "text": ("str", "'busy'"),
    "mode": ("Mode", "Mode.busy"),
    "maybe": ("int | None", "None"),
    "pair": ("tuple[int, int]", "(1, 0)"),
    "items": ("list[int]", "[1, 0]"),
    "frozen": ("tuple[int, ...]", "(1, 0)"),
    "some": ("set[int]", "{0, 1}"),
    "fixed": ("frozenset[int]", "frozenset({1})"),
    "groups": ("set[frozenset[int]]", "{frozenset({1})}"),
    "known": ("dict[int, int]", "{0: 1, 1: 0}"),
    "ranks": ("dict[frozenset[int], int]", "{frozenset({1}): 0}"),
    "table": ("dict[Node, int]", "{i: 1 for i in self.nodes}"),
    "msg": ("Msg", "Msg(1)"),
    "row": ("Row", "Row(1, 0)"),
    "level": ("Level", "Level.high"),
    "queue": ("deque[int]", "deque([1, 0])"),
    "tally": ("Counter[int]", "Counter([1, 1])"),
    "node": ("Node", "1"),
}
_LOOKALIKES = [
    ["1", "True", "Level.high", "0", "None"],
    ["Mode.busy", "'busy'", "Mode.working", "Mode.idle", "2"],
    ["(1, 0)", "[1, 0]", "(1,)", "(True, 0)", "range(2)", "Row(1, 0)", "deque([1, 0])"],
    ["{1}", "frozenset({1})", "[1]", "set()"],
    ["Msg(1)", "Msg(True)", "Msg(1, 'busy')", "Msg(1, Mode.busy)", "(1, Mode.idle)"],
]
_HOLDERS = [
    *("{0}", "[{0}, {1}]", "({0}, {1})", "({0},)", "{{0: {0}, 1: {1}}}", "[[{0}], [{1}]]"),
    *("collections.defaultdict(int, {{1: {0}}})", "iter([{0}, {1}])"),
]
_RECORD_BODIES = [
    *("n: int", "n: int = field(compare=False)", "n: int = field(repr=False)"),
    "n: int\n    def __post_init__(self): object.__setattr__(self, 'n', 0)",
    "n: int\n    def __eq__(self, other): return True",
    "n: int\n    def __lt__(self, other): return True",
    "n: int\n    def __bool__(self): return False",
    "n: int\n    def __str__(self): return 'odd'",
]
_FUNCTIONS = """
    len reversed enumerate zip list tuple set frozenset dict sorted sum min max any all abs int bool
    range reversed list len Msg Odd dict.fromkeys deque Counter Row Level Mode next iter
    combinations permutations product map filter
"""
_METHODS = """
    copy count index get keys values items union intersection difference issubset isdisjoint
"""
_CHANGES = """
    add discard remove clear update append extend insert pop sort reverse difference_update
    popleft appendleft extendleft setdefault
"""
_OPERATORS = "+ - * // % | & ^ == != < <= in in == is and or / ** << >>"
_KEYWORDS = ("reverse=True", "key=lambda x: x", "key=len", "default=0", "start=1")


@dataclass(frozen=True)
class Draft:
    """`statement` may use the constant and the class that `definitions` makes."""

    definitions: str
    statement: str

    @property
    def source(self) -> str:
        members = [f"    {name}: {kind}" for name, (kind, _) in _VARIABLES.items()]
        starts = [f"        self.{name} = {value}" for name, (_, value) in _VARIABLES.items()]
        return "\n".join(
            [
                *(_HEAD, self.definitions, "class Draft(Spec):"),
                *("    nodes: Nodes[Node] = parameter(2)", "    done: bool", *members),
                *(
                    "    @initial",
                    "    def start(self) -> None:",
                    "        self.done = False",
                    *starts,
                ),
                *("    @action", "    def step(self) -> None:", "        require(not self.done)"),
                *("        self.done = True", f"        {self.statement}\n"),
            ]
        )


class Careless:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._pick = random.choice

    def draft(self) -> Draft:
        alike = self._pick(_LOOKALIKES)
        constant = self._pick(_HOLDERS).format(self._pick(alike), self._pick(alike))
        record = f"@dataclass(frozen=True)\nclass Odd:\n    {self._pick(_RECORD_BODIES)}"
        return Draft(f"CONSTANT = {constant}\n{record}", self._statement())

    def _statement(self) -> str:
        value, place = self._value(self._pick([1, 1, 2])), self._place()
        forms = [
            *[f"self.flag = bool({value})"] * 2,
            f"self.flag = {place} {self._pick(['in', '=='])} {self._pick(['CONSTANT', value])}",
            f"self.flag = {value} in CONSTANT",
            f"self.n = len({value})",
            f"self.n = sum(1 for _ in {value})",
            f"{place} = {value}",
            f"{place} {self._pick(['+', '|', '-', '*', '&'])}= {value}",
            f"{place}[{self._value(0)}] = {self._value(0)}",
            f"{place}.{self._pick(_CHANGES.split())}({self._arguments(1)})",
        ]
        return self._pick(forms)

    def _place(self) -> str:
        return f"self.{self._pick(list(_VARIABLES))}"

    def _value(self, depth: int) -> str:
        if depth == 0:
            others = ["CONSTANT", "CONSTANT", "0", "1", "self.nodes", "Mode", "Odd(1)", "None"]
            return self._place() if self._random.random() < 0.7 else self._pick(others)
        inner, other = self._value(depth - 1), self._value(0)
        function = self._pick(_FUNCTIONS.split())
        forms = [
            *[f"{function}({inner})"] * 4,
            f"{function}({self._arguments(depth)})",
            f"{function}(x for x in {inner})",
            *[f"({inner}).{self._pick(_METHODS.split())}({self._arguments(1)})"] * 2,
            *[f"({inner} {self._pick(_OPERATORS.split())} {other})"] * 3,
            f"({inner})[{self._pick(['0', '-1', ':1', other])}]",
            self._pick(["[{}, {}]", "({}, {})", "{{{}, {}}}", "{{{}: {}}}"]).format(inner, other),
        ]
        return self._pick(forms)

    def _arguments(self, depth: int) -> str:
        given = [self._value(depth - 1) for _ in range(self._pick([0, 1, 1, 2]))]
        if self._random.random() < 0.15:
            given.append(self._pick(_KEYWORDS))
        return ", ".join(given)
