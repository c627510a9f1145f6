"""The printed form holds the whole IR, and nothing of the process that made it."""

import dataclasses
import os
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from translator import ir
from translator.frontend.compiler import compile_spec
from translator.immutable import immutable
from translator.ir.dispatch import AnyExpr
from translator.ir.printer import print_spec

ROOT = Path(__file__).parents[3]
SPEC = """\
import wire
from xval import Spec, action, initial, instance, invariant, parameter, scenario

def strict(k: int) -> bool:
    return k < 1

def lax(k: int) -> bool:
    return k < 9

fits = strict if wire.STRICT else lax

class Server(Spec):
    size: int = parameter(wire.SIZE)
    seen: wire.Seen
    instances = [instance(size=1, deep=wire.DEEP)]

    @initial
    def start(self) -> None:
        self.seen = wire.Collection()

    @action(internal=wire.INTERNAL)
    def receive(self, m: wire.Message, mode: wire.Mode) -> None:
        self.seen |= {wire.Ping.hops}

    @invariant(proved=wire.PROVED)
    def small(self) -> bool:
        return fits(len(self.seen))

    @scenario
    def once(self) -> None:
        self.receive(wire.Pong(), wire.FIRST)
"""
WIRE = """\
from dataclasses import dataclass
from enum import Enum

@dataclass(frozen=True)
class Ping:
    hops = 0
@dataclass(frozen=True)
class Pong: ...
@dataclass(frozen=True)
class Reset: ...

Mode = Enum("Mode", {"on": 1, "off": 2})
Message = Ping | Pong
Collection = set
Seen = Collection[int]
STRICT = True
SIZE = 1
DEEP = False
INTERNAL = False
PROVED = False
FIRST = Mode.on
"""


def printed(folder, wire, monkeypatch):
    """`wire` is installed, so its text is not among the spec's sources."""
    module = type(sys)("wire")
    monkeypatch.setitem(sys.modules, "wire", module)
    exec(wire, vars(module))
    return print_spec(compile_spec(folder / "server.py", SPEC.encode()))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ping | Pong", "Ping | Pong | Reset"),
        ("Ping | Pong", "Pong | Ping"),
        ("class Pong: ...", "class Pong:\n    late: bool = False"),
        ('"off": 2', '"off": 2, "broken": 3'),
        ('"off": 2', '"off": 2, "down": 2'),
        ("hops = 0", "hops = 1"),
        ("= set", "= frozenset"),
        ("STRICT = True", "STRICT = False"),
        ("SIZE = 1", "SIZE = 2"),
        ("DEEP = False", "DEEP = True"),
        ("INTERNAL = False", "INTERNAL = True"),
        ("PROVED = False", "PROVED = True"),
        ("Mode.on", "Mode.off"),
    ],
)
def test_change_outside_the_spec_s_files_shows(old, new, tmp_path, monkeypatch):
    before = printed(tmp_path, WIRE, monkeypatch)
    assert before == printed(tmp_path / "moved", WIRE, monkeypatch)
    assert before != printed(tmp_path, WIRE.replace(old, new), monkeypatch)


def test_is_the_same_in_every_process():
    script = (
        "import sys, pathlib, translator.frontend.compiler as c, translator.ir.printer as p\n"
        "for file in sys.argv[1:]: print(p.print_spec(c.compile_spec(pathlib.Path(file))))"
    )
    files = [*ROOT.glob("specs/*.py"), *ROOT.glob("tests/**/specs/[co]*.py")]
    command = [sys.executable, "-c", script, *files]
    texts = {
        subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(texts) == 1


def test_new_field_is_printed_or_is_an_error():
    @immutable(eq=False, kw_only=True)
    class Wider(ir.Spec):
        extra: object

    spec = compile_spec(ROOT / "specs" / "raymond.py")
    fields = {field.name: getattr(spec, field.name) for field in dataclasses.fields(spec)}
    assert print_spec(Wider(**fields, extra=1)) != print_spec(Wider(**fields, extra=2))
    with pytest.raises(TypeError, match="no printed form"):
        print_spec(Wider(**fields, extra=object()))


def test_union_for_dispatch_has_every_kind_of_expression():
    assert set(get_args(AnyExpr)) == set(ir.Expr.__subclasses__())
