"""A spec class is compiled wherever Python has run it."""

import ast
import importlib
import linecache
import runpy
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from textwrap import indent

import pytest

from tests.translator.frontend.demo import DEMO, appended
from translator import tla
from translator.errors import SpecError
from translator.frontend.compiler import compile_class, compile_spec
from translator.ir.traversal import all_expressions
from xval import Spec, action, initial, invariant
from xval.engines.search import survey
from xval.system.limits import Limits

CAPPED = appended("require(len(self.ready) <= 1)\nassert self.count < 2", 2)


class Counter(Spec):
    count: int

    @initial
    def start(self) -> None:
        self.count = 0

    @action
    def tick(self) -> None:
        assert self.count < 3, "pytest rewrites this line"
        self.count = (self.count + 1) % 3


class Capped(Counter):
    @invariant
    def small(self) -> bool:
        return self.count < 3


def states(cls):
    spec = compile_class(cls)
    return survey(spec, spec.instances[0], [], engine="python", limits=Limits()).states


@pytest.fixture
def imported(tmp_path, write, monkeypatch):
    """Imports a module that `write` has saved, and forgets it afterwards."""
    monkeypatch.syspath_prepend(tmp_path / "my specs")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield lambda name: importlib.invalidate_caches() or importlib.import_module(name)
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in (vars(module).get("__file__") or ""):
            del sys.modules[name]


def run_cell(text, names, monkeypatch):
    """As a notebook does: from linecache, and one statement at a time."""
    file = f"<cell {len(names)}>"
    monkeypatch.setitem(linecache.cache, file, (len(text), None, text.splitlines(True), file))
    for statement in ast.parse(text).body:
        exec(compile(ast.Module([statement], []), file, "exec"), names)


def test_several_specs_in_a_module_that_pytest_rewrote():
    assert [it.name for it in compile_class(Counter).claims] == []
    spec = compile_class(Capped)
    assert (spec.cls, [it.name for it in spec.claims]) == (Capped, ["small"])
    assert "Assert" in {type(it).__name__ for it in all_expressions(spec)}
    assert states(Capped) == 3


@pytest.mark.parametrize("size", [2, 5])
def test_spec_in_a_function_uses_the_types_and_values_there(size):
    @dataclass(frozen=True)
    class Slot:
        number: int

    class Ring(Spec):
        slot: Slot

        @initial
        def start(self) -> None:
            self.slot = Slot(0)

        @action
        def turn(self) -> None:
            self.slot = Slot((self.slot.number + 1) % size)

    assert compile_class(Ring).variables[0].type.variants[0].cls is Slot
    assert states(Ring) == size


def test_lazy_annotations_in_a_function(write, imported):
    body = appended("@action(m=lambda self: self.sent)\ndef get(self, m: Msg) -> None: ...", 1)
    head = "from __future__ import annotations\nfrom xval import Node\ndef make():\n"
    write(head + indent(f"{body}return Demo\n", "    "), "lazy.py")
    assert [it.name for it in compile_class(imported("lazy").make()).actions] == ["step", "get"]


def test_class_gives_what_its_file_gives(write, imported):
    path = write(CAPPED, "capped.py")
    by_class = compile_class(imported("capped").Demo)
    assert tla.spec_files(by_class) == tla.spec_files(compile_spec(path))


def test_base_and_helper_in_other_modules_of_a_package(write, imported):
    write("", "app/__init__.py")
    write(DEMO, "app/base.py")
    write("def most() -> int:\n    return 1\n", "app/sizes.py")
    source = """
        from xval import Node, action, require
        from . import sizes
        from .base import Demo

        class Few(Demo):
            @action
            def step(self, i: Node) -> None:
                require(len(self.ready) < sizes.most())
                super().step(i)
    """
    write(source, "app/few.py")
    assert states(imported("app.few").Few) == 3


def test_zipped_package(tmp_path, imported, monkeypatch):
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.writestr("zipped.py", CAPPED)
    monkeypatch.syspath_prepend(tmp_path / "app.zip")
    assert states(imported("zipped").Demo) == 3


def test_notebook_cells(monkeypatch):
    names = {"__name__": "__main__"}
    run_cell(DEMO, names, monkeypatch)
    first = names["Demo"]
    again = appended("xval.require(len(self.ready) < 2)", 2).partition("class Demo")
    run_cell("import xval\n" + "".join(again[1:]), names, monkeypatch)
    assert (states(first), states(names["Demo"])) == (4, 3)


def test_script_with_lazy_annotations_that_is_no_module(write):
    names = runpy.run_path(str(write(f"from __future__ import annotations\n{CAPPED}")))
    assert states(names["Demo"]) == 3


@pytest.mark.parametrize(
    ("flags", "says"), [([], "Demo"), (["-O"], "python -O has left out a part of step")]
)
def test_main_module(flags, says, write):
    tail = "from translator.frontend.compiler import compile_class\nprint(compile_class(Demo).name)"
    command = [sys.executable, *flags, write(CAPPED + tail)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert says in (done.stderr if flags else done.stdout)


def test_class_with_no_source():
    names = {"__name__": "typed"}
    exec(DEMO, names)
    with pytest.raises(SpecError, match="the source of this code cannot be found"):
        compile_class(names["Demo"])


@pytest.mark.parametrize(
    "edited",
    [
        CAPPED.replace("<= 1", "<= 2"),
        CAPPED.replace("count < 2", "count > 2"),
        "\n" + CAPPED,
        CAPPED + "    @invariant\n    def safe(self) -> bool:\n        return False\n",
        "print('no spec')",
    ],
    ids=["constant", "assert", "moved", "new claim", "gone"],
)
def test_file_that_has_changed_since_the_import(edited, write, imported):
    write(CAPPED, "edited.py")
    cls = imported("edited").Demo
    write(edited, "edited.py")
    with pytest.raises(SpecError, match="the file has changed since"):
        compile_class(cls)


@pytest.mark.parametrize("wrong", [Counter(), int, Spec, "Counter"])
def test_what_is_no_spec_class(wrong):
    with pytest.raises(TypeError, match=r"inherits from xval\.Spec"):
        compile_class(wrong)


def test_threads_leave_the_interpreter_as_it_was(write, imported):
    write(appended("self.count += 1\n" * 250, 2), "long.py")
    cls, path = imported("long").Demo, write(DEMO)

    def settings():
        return sys.getrecursionlimit(), list(sys.meta_path), set(sys.modules), sys.stdout

    with ThreadPoolExecutor(3) as pool:
        before = settings()
        jobs = [pool.submit(compile_class, it) for it in [cls, Capped] * 2]
        jobs.append(pool.submit(compile_spec, path))
        assert [it.result().name for it in jobs] == ["Demo", "Capped", "Demo", "Capped", "Demo"]
    assert settings() == before
