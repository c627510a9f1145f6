"""Renaming a spec by its case alone, on a disk that ignores case."""

import pytest

from lean_bridge import Toolchain, workspace
from tests.caseless import ignore_case_under
from xval.project import generated
from xval.project.project import find_project
from xval.system.errors import UsageError


def generate(folder, name):
    source = folder.read("specs/lock.py")
    folder.write("specs/lock.py", source.replace("class Lock(", f"class {name}("))
    project = find_project(folder.root)
    expected = generated.expected_files(project, project.load_specs())
    folder.write("specs/lock.py", source)
    generated.write_files(project, expected)
    assert list(generated.stale_files(project, expected)) == []
    return {project.relative(path): path.read_bytes() for path in project.source_files()}


def test_the_files_are_those_of_any_other_disk(folder, monkeypatch):
    folder.settings("")
    wanted = generate(folder, "TwoPC")
    ignore_case_under(folder.root, monkeypatch)
    assert "specs/tla/TwoPc.tla" in generate(folder, "TwoPc")
    folder.write("specs/lean/TwoPc/Mine.lean", "-- mine")
    assert generate(folder, "TwoPC") == wanted | {"specs/lean/TwoPC/Mine.lean": b"-- mine"}


def test_a_persons_file_in_another_case_is_not_overwritten(folder, monkeypatch):
    folder.settings("")
    ignore_case_under(folder.root, monkeypatch)
    folder.write("specs/lean/TWOPC/Generated/Model.lean", "-- mine")
    with pytest.raises(UsageError, match=r"TWOPC/Generated/Model\.lean is where a generated file"):
        generate(folder, "TwoPC")
    assert folder.read("specs/lean/TWOPC/Generated/Model.lean") == "-- mine"


def test_a_build_folder_keeps_no_folder_of_the_old_name(tmp_path):
    toolchain, shared = Toolchain(tmp_path, "4"), {"lakefile.toml": b"name = 'p'"}
    with workspace(shared | {"TwoPc/Model.lean": b""}, toolchain, tmp_path) as root:
        (root / ".lake/build/lib/lean/TwoPc").mkdir(parents=True)
        (root / ".lake/build/lib/lean/TwoPc/Model.olean").touch()
    with workspace(shared | {"TwoPC/Model.lean": b""}, toolchain, tmp_path) as root:
        assert list((root / ".lake/build/lib/lean").iterdir()) == []
