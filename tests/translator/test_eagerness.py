"""What Python evaluates, the explorer does too, even where the value is not needed."""

import pytest

from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.engines.search import survey
from xval.system.limits import Limits

SPEC = """\
from dataclasses import dataclass, replace
from xval import Node, Nodes, Spec, action, initial, parameter

@dataclass(frozen=True, order=True)
class Box:
    n: int

class Eager(Spec):
    nodes: Nodes[Node] = parameter(2)
    k: int = parameter()
    x: int
    none: list[int]
    one: list[int]
    boxes: list[Box]
    pairs: list[tuple[int, int]]
    known: dict[int, int]
    unknown: dict[int, int]
    families: set[frozenset[int]]
    tables: list[dict[Node, int]]
    lists: dict[int, list[int]]
    sets: dict[int, set[int]]
    dicts: dict[int, dict[int, int]]

    @initial
    def start(self) -> None:
        self.x, self.none, self.one, self.boxes, self.pairs = 0, [], [0], [Box(0)], [(0, 0)]
        self.known, self.unknown, self.families = {0: 0}, {}, set()
        self.tables = [dict.fromkeys(self.nodes, 0)]
        self.lists, self.sets, self.dicts = {0: [0]}, {0: {0}}, {0: {0: 0}}

    def ignore(self, n: int) -> int:
        return 0

    def skip(self, n: int) -> None:
        pass

    @action
    def step(self, i: Node) -> None:
        self.skip(0)
        STATEMENT
"""
# Each raises if k is 1.
HOLES = {
    "INT": "self.one[self.k]",
    "BOX": "self.boxes[self.k]",
    "PAIR": "self.pairs[self.k]",
    "TABLE": "self.tables[self.k]",
}
CASES = """\
self.x = len([INT] * 0)
self.x = len([0] * (INT - 1))
self.x = len(dict.fromkeys(self.none, INT))
self.x = self.known.get(0, INT)
self.x = self.known.pop(0, INT)
self.x = TABLE.get(i, 0)
self.known.pop(0, INT)
self.x = min(self.one, default=INT)
self.x = max(self.one, key=lambda n: -n, default=INT)
self.x = max(self.one, key=lambda n: INT)
self.x = len(sorted(self.one, key=lambda n: INT))
self.x = self.none.count(INT)
self.x = int(INT in self.none)
self.x = int(0 in (0, INT))
self.x = int(INT in self.unknown.values())
self.x = int(frozenset({INT}) in self.families)
self.x = replace(BOX, n=0).n
self.x = int(isinstance(BOX, Box))
self.x = int(any([n == 0 or INT == 0 for n in range(2)]))
self.x = int(all([n > 0 and INT == 0 for n in range(2)]))
self.x = int(any({n == 0 or INT == 0 for n in range(2)}))
self.x = int(any(n == 0 for n in [0, INT]))
self.x = sum(1 for _ in [INT])
self.x = len([0 for _ in self.none for _ in [0]] + [INT][:0])
self.x = len(TABLE)
self.x = int(i in TABLE)
self.x = int(bool(TABLE))
self.x = len({j for j in TABLE})
self.x = len({j: 0 for j in TABLE.keys()})
self.x = sum(1 for _ in TABLE.values())
self.x = sum(1 for _ in zip(self.none, [INT]))
self.x = (0, INT)[0]
self.x = int((0, INT) < (1, 0))
self.x = int(INT is None)
self.x = self.ignore(INT)
self.x = 0 * INT
self.x = len({0: INT, 0: 0})
self.x, _ = 0, INT
self.x, _ = PAIR
_ = INT
self.x = INT; self.x = 0
if INT == 0: pass
for _ in [INT]: pass
for _ in [INT]: break
match INT:\\n            case _: pass
match BOX:\\n            case Box(): pass
match PAIR:\\n            case (_, _): pass
match (0, INT):\\n            case (0, _): pass
self.skip(INT)
self.x = len([0 for a, b in [(0, INT)]])
self.x = len(self.none[INT:0])
self.x = len(set(self.none) & {INT})
self.x = int(set(self.none).issubset([INT]))
self.lists[self.k].clear()
self.sets[self.k].clear()
self.dicts[self.k].clear()
self.sets[self.k].discard(1)
self.dicts[self.k][0] = 1
TABLE[i] = 1
self.tables[0].update(TABLE)
self.one.insert(0, INT); self.one.pop(0)
"""


@pytest.mark.parametrize("statement", CASES.splitlines())
def test_an_operand_that_is_not_needed_still_raises(statement, tmp_path):
    for hole, text in HOLES.items():
        statement = statement.replace(hole, text)
    path = tmp_path / "eager.py"
    path.write_text(SPEC.replace("STATEMENT", statement.replace("\\n", "\n")))
    spec = compile_spec(path, check_slips=False)
    for k in (0, 1):
        instance = bind(spec.parameters, {"k": k})
        python, explorer = (
            survey(spec, instance, [], engine=engine, limits=Limits())
            for engine in ("python", "explorer")
        )
        if k:
            assert python.fault.steps == explorer.fault.steps == ()
        else:
            assert (python.fault, explorer.fault, python.states) == (None, None, explorer.states)
