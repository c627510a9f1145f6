"""Low-level Python means what it means in CPython, or is refused."""

import array
import ctypes
import importlib.util
import itertools
import sys
import textwrap
from types import SimpleNamespace

import pytest

from translator.native.subset import compile_modules
from xval.engines.explorer import jit

HEAD = """\
from os import getpid
from typing import cast
from translator.native.lowlevel import Bytes, Ints, Words, call, free, lowest_bit, rarely

LIMIT = 5
TEXT = "5"

class Point:
    x: int
    y: int

class Line:
    y: int

def tick(cells: Words) -> int:
    cells[0] += 1
    return cells[0] % 4

alias = tick

def f(a: int, b: int, cells: Words) -> int:
"""
NUMBERS = (-7, -1, 0, 1, 2, 3, 12)

ACCEPTED = """\
return a + b * 3 - (a ^ b) + (a | b) * (a & b) + ~a - -b
return a // b if b else LIMIT
return a % b if b else -LIMIT
return a // 4 * 100 + a % 4
return (a << 3) + (b >> 1)
return (a < b) + (a <= b) * 2 + (a == b) * 4 + (a != b) * 8 + (a > b) * 16 + (a >= b) * 32
return min(a, b) * 100 + max(a, b) + (not a)
return a and b
return a or b or LIMIT
return (a and tick(cells)) or (b and tick(cells) + 10)
return tick(cells) if a else tick(cells) * 10 - tick(cells)
return alias(cells)
cells[tick(cells)] += 10; return 0
cells[0] += tick(cells); return 0
cells[tick(cells)] = tick(cells); return 0
t = 0\\nfor k in range(a): t = t * 2 + k\\nreturn t
t = 0\\nfor k in range(a, b): t = t * 2 + k\\nreturn t
k = 99\\nfor k in range(a, b): b = 0\\nreturn k
t = 0\\nfor k in range(a):\\n k += 5\\n t += k\\nreturn t
for a in range(b, a): cells[1] += a\\nreturn a
for k in range(tick(cells), tick(cells) + a): cells[1] += k\\nreturn 0
for k in range(a):\\n if k == b: continue\\n if k > 7: break\\n cells[1] += k\\nreturn 0
for k in range(a):\\n for k in range(b):\\n  if k: break\\n  cells[1] += 1\\nreturn 0
while a < b:\\n a += 2\\n if a % 3: continue\\n if a > 5: return -a\\nreturn a
if a > b: return 1\\nelif a: b = 7\\nelse: b -= 1\\nreturn b
"""
REFUSED = """\
for k in range(0, a, 2): b += k
for k in range(a, b, -1): b += k
for k in range(): b += k
for k in range(a, step=2): b += k
for k in range(*cells): b += k
for k in reversed(a): b += k
for k in cells: b += k
for k in range(a): b += k\\nelse: b = 0
while a: a -= 1\\nelse: b = 0
range = a\\nfor k in range(a): b += k
return min(a, b, key=tick)
return min(a, b, 0)
min = a; return min(a, b)
return a / b
return a ** b
a **= b
return a is b
return a in cells
return a < b < 3
return 1.5
return TEXT
return Point
return 18446744073709551616
return undefined
LIMIT += 1
b = LIMIT; LIMIT = 3
return getpid()
return abs(a)
return tick(cells, a)
return tick()
return tick(cells=cells)
return free()
return call()
return cells[-1]
return cells[a:b]
return a[0]
return a.x
return cast(Point, a).z
return cast("Point", a)
p = cast(Point, a); p = cast(Line, b); return p.y
a = b = 0
a, b = b, a
assert a
global LIMIT
return (lambda: a)()
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load_module(source):
        path = tmp_path / "low.py"
        path.write_text(source)
        spec = importlib.util.spec_from_file_location("low", path)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "low", module)
        spec.loader.exec_module(module)
        return module

    return load_module


def with_body(body):
    return HEAD + textwrap.indent(body.replace("\\n", "\n"), "    ") + "\n"


def compiled(module):
    library = jit.link(jit.assemble(str(compile_modules([module])), "optimized"), {}, ["f"])
    native = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)(library["f"])
    # The code is unloaded with its library.
    return SimpleNamespace(
        f=lambda a, b, cells: native(a, b, cells.buffer_info()[0]), library=library
    )


@pytest.mark.parametrize("body", ACCEPTED.splitlines())
def test_results_and_effects_are_those_of_cpython(load, body):
    module = load(with_body(body))
    native = compiled(module)
    for a, b in itertools.product(NUMBERS, repeat=2):
        ours, theirs = array.array("q", range(4)), array.array("q", range(4))
        assert (native.f(a, b, ours), ours) == (module.f(a, b, theirs), theirs), (a, b)


@pytest.mark.parametrize(
    ("body", "result", "cells"),
    [
        ("return 0x7FFFFFFFFFFFFFFF + a", -(2**63), [0, 0]),
        ("return 0xFFFFFFFFFFFFFFFF", -1, [0, 0]),
        ("p = cast(Point, cells); p.y = b; p.x += a; return p.y", -2, [1, -2]),
        ("cast(Bytes, cells)[8] = b; return cast(Bytes, cells)[8]", 254, [0, 254]),
        ("cast(Ints, cells)[2] = b; return cast(Ints, cells)[2]", -2, [0, 2**32 - 2]),
        ("return call(alias, cells)", 1, [1, 0]),
        ("return rarely(b) * 10 + (3 if rarely(a < b) else 4)", 14, [0, 0]),
        ("return lowest_bit(b << 40) * 10 + lowest_bit(a)", 410, [0, 0]),
    ],
)
def test_what_only_compiled_code_does(load, body, result, cells):
    memory = array.array("q", [0, 0])
    native = compiled(load(with_body(body)))
    assert (native.f(1, -2, memory), list(memory)) == (result, cells)


@pytest.mark.parametrize("body", REFUSED.splitlines())
def test_a_statement_is_refused_with_its_line(load, body):
    module = load(with_body(body))
    with pytest.raises(SyntaxError, match=r"^low:2[23]: "):
        compile_modules([module])


@pytest.mark.parametrize(
    "head",
    [
        "def f(a: int = 1) -> int",
        "def f(*a: int) -> int",
        "def f(*, a: int) -> int",
        "def f(a: int, /) -> int",
        "def f(a) -> int",
        "def f(a: int)",
        "async def f(a: int) -> int",
        "@staticmethod\ndef f(a: int) -> int",
        "def f(a: int) -> int: return 1\ndef f(a: int) -> int",
    ],
)
def test_a_function_is_refused_with_its_line(load, head):
    module = load(f"{head}: return 0\n")
    with pytest.raises(SyntaxError, match=r"^low:[12]: .*\bf\b"):
        compile_modules([module])
