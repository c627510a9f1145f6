import os
from functools import partial

import pytest

from lean_bridge import find_toolchain, install_with_elan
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


@pytest.mark.parametrize(
    ("wanted", "listed"),
    [
        ("leanprover/lean4:v4.9.0", "leanprover/lean4:v4.9.0 (default)"),
        ("4.9.0", "leanprover/lean4:v4.9.0"),
        ("leanprover/lean4:nightly-2026-01-01", "leanprover/lean4-nightly:nightly-2026-01-01"),
        ("my-build", "my-build"),
    ],
)
def test_elan_is_asked_to_run_only_what_it_has(elan, wanted, listed):
    assert find_toolchain(wanted, run) is None
    assert elan.installed() == []
    elan.has(listed)
    assert find_toolchain(wanted, run).bin_dir.resolve() == elan.bin
    assert elan.installed() == [listed]


def test_elan_installs_a_toolchain_but_takes_no_option_for_one(elan):
    assert install_with_elan("--help", run) is None
    assert install_with_elan("leanprover/lean4:v4.9.0", run).version == "4.9.0"
    assert elan.installed() == ["leanprover/lean4:v4.9.0"]


def test_nothing_is_found_on_a_bare_machine():
    assert find_toolchain("leanprover/lean4:v4.33.1", run) is None
