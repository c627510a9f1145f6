"""Specs as people save them, and specs made of several files."""

import codecs
import subprocess
import sys
from pathlib import Path

import pytest

import xval
from tests.translator.frontend.demo import DEMO, appended
from translator import lean, tla
from translator.errors import SpecError
from translator.frontend.compiler import compile_file, compile_spec
from translator.frontend.language import PUBLIC_NAMES
from xval.engines.search import survey
from xval.system.limits import Limits

ROOT = Path(__file__).parents[3]
DOCUMENTED = appended('@invariant\ndef safe(self):\n    """Één.\n\n    Two."""\n    return True', 1)


def generated(path):
    spec = compile_spec(path)
    return tla.spec_files(spec), lean.spec_files(spec)


def states(spec, engine="explorer"):
    found = survey(spec, spec.instances[0], [], engine=engine, limits=Limits())
    assert found.complete
    return found.states


@pytest.mark.parametrize(
    "saved",
    [
        DOCUMENTED.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + DOCUMENTED.encode(),
        DOCUMENTED.replace("    ", "\t").encode(),
        DOCUMENTED.rstrip().encode(),
        f"# coding: latin-1\n{DOCUMENTED}".encode("latin-1"),
        f"from __future__ import annotations\n{DOCUMENTED}".encode(),
    ],
    ids=["crlf", "bom", "tabs", "no final newline", "declared latin-1", "lazy annotations"],
)
def test_way_of_saving_changes_nothing(saved, write):
    assert generated(write(saved)) == generated(write(DOCUMENTED))


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_other_encodings_are_refused(encoding, write):
    with pytest.raises(SpecError, match=r"spec\.py:\d+: [\s\S]*UTF-8"):
        compile_spec(write(DOCUMENTED.encode(encoding)))


def test_non_ascii_names(write):
    source = DEMO.replace("ready", "prêt").replace("step(", "шаг(").replace("Demo", "演示")
    spec = compile_spec(write(source, "démo.py"))
    assert (spec.key, spec.name, spec.actions[0].name) == ("démo", "演示", "шаг")
    assert states(spec) == states(spec, "python") == 4


def test_helpers_come_from_modules_and_packages_beside_the_spec(write):
    helpers = [
        write("def cap() -> int:\n    return 1\n", "lib/caps.py"),
        write("from .caps import cap\n", "lib/__init__.py"),
        write("import lib\ndef most() -> int:\n    return lib.cap() + 1\n", "common.py"),
    ]
    path = write("from common import most\n" + appended("require(len(self.ready) < most())", 2))
    spec = compile_spec(path)
    assert set(spec.sources) == {path, *helpers}
    assert states(spec) == 3
    assert compile_file(helpers[-1]) is None
    assert "common" not in sys.modules


def test_mistake_in_a_helper_is_reported_in_its_file(write):
    helper = write("def half(n: int) -> int:\n    return n / 2\n", "common.py")
    path = write("from common import half\n" + appended("self.count = half(4)", 2))
    with pytest.raises(SpecError) as caught:
        compile_spec(path)
    assert str(caught.value).startswith(f"{helper}:2: / gives a float")


def test_spec_extends_another_file_s_spec(write):
    write(DOCUMENTED, "demo.py")
    path = write("""
        from demo import Demo
        from xval import Node, action, instance, require

        class InTurn(Demo):
            instances = [instance(nodes=3)]

            @action
            def step(self, i: Node) -> None:
                require(i == len(self.ready))
                super().step(i)
    """)
    spec = compile_spec(path)
    assert (spec.name, [it.name for it in spec.claims]) == ("InTurn", ["safe"])
    assert states(spec) == states(spec, "python") == 4


def test_edit_of_the_same_size_is_seen_at_once(write):
    path = write("from common import MOST\n" + appended("require(len(self.ready) <= MOST)", 2))
    for most, expected in ((1, 3), (2, 4)):
        write(f"MOST = {most}\n", "common.py")
        assert states(compile_spec(path), "python") == expected


def test_what_a_spec_prints_stays_out_of_standard_output(write, capsys):
    compile_spec(write(appended('print("loading")', 0)))
    assert tuple(capsys.readouterr()) == ("", "loading\n")


def test_advice_knows_every_public_name():
    assert sorted(PUBLIC_NAMES) == sorted(xval.__all__)


def test_specs_pass_strict_mypy_with_no_ignores(tmp_path):
    paths = [*ROOT.glob("specs/*.py"), *ROOT.glob("examples/*.py")]
    paths.append(Path(__file__).parent / "specs" / "constructs.py")
    assert not any("type: ignore" in it.read_text(encoding="utf-8") for it in paths)
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", tmp_path, *paths]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout


def test_any_module_of_the_front_end_can_be_imported_first():
    script = """
import importlib, pkgutil, sys, translator.frontend as package
for module in list(pkgutil.walk_packages(package.__path__, "translator.frontend.")):
    for name in [it for it in sys.modules if it.startswith("translator.frontend")]:
        del sys.modules[name]
    importlib.import_module(module.name)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
