import os
from functools import partial

import pytest

from lean_bridge import find_toolchain
from xval.system import processes
from xval.system.limits import Limits

run = partial(processes.run, limits=Limits())


@pytest.fixture(autouse=True)
def no_elan(monkeypatch, tmp_path):
    monkeypatch.setenv("ELAN_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))


def test_lean_on_the_path_must_be_the_version_wanted(toolchain, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([str(toolchain.bin_dir), os.defpath]))
    found = find_toolchain(f"leanprover/lean4:v{toolchain.version}\r\n", run)
    assert (found.bin_dir.resolve(), found.version) == (
        toolchain.bin_dir.resolve(),
        toolchain.version,
    )
    assert find_toolchain("leanprover/lean4:v4.0.0", run) is None


def test_elan_is_asked_to_install_the_toolchain(tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("elan", "lake"):
        (tmp_path / "bin" / name).write_text(
            f"""#!/bin/sh
            case "$*" in
            "run --install v4.9.0 lean --version") echo "Lean (version 4.9.0, Release)";;
            "run --install v4.9.0 lean --print-prefix") echo '{tmp_path}';;
            *) exit 1;;
            esac"""
        )
        (tmp_path / "bin" / name).chmod(0o755)
    found = find_toolchain("v4.9.0", run)
    assert (found.bin_dir, found.version) == (tmp_path / "bin", "4.9.0")
    assert find_toolchain("v4.8.0", run) is None


def test_nothing_is_found_on_a_bare_machine():
    assert find_toolchain("leanprover/lean4:v4.33.1", run) is None
