"""Other platforms, as far as their names and their system calls can be stood in for."""

import ctypes
import struct
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from packaging.requirements import Requirement

from xval.system import memory, platforms
from xval.system.errors import Incomplete

ROOT = Path(__file__).parents[3]
ON_WINDOWS = """
import runpy, sys, venv, click
sys.platform = "win32"
sys.modules.update(llvmlite=None, fcntl=None)
"""


@pytest.mark.parametrize(
    ("code", "exit_code"),
    [
        ("runpy.run_module('xval', run_name='__main__')", 3),
        ("runpy.run_path('bootstrap.py', run_name='__main__')", 3),
        ("from xval import check", 1),
    ],
)
def test_windows_is_refused_at_once_with_the_way_round(code, exit_code):
    command = [sys.executable, "-c", ON_WINDOWS + code, "check", "specs/raymond.py"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (exit_code, "")
    assert "wsl --install" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("minor", [11, 13, 14])
@pytest.mark.parametrize(
    "platform", ["linux x86_64", "linux aarch64", "darwin arm64", "darwin x86_64", "win32 AMD64"]
)
def test_llvmlite_is_installed_wherever_xval_agrees_to_run(platform, minor, monkeypatch):
    system, machine = platform.split()
    pretend = SimpleNamespace(platform=system, version_info=(3, minor))
    monkeypatch.setattr(platforms, "sys", pretend)
    monkeypatch.setattr(platforms.os, "uname", lambda: SimpleNamespace(machine=machine))
    there = {"sys_platform": system, "platform_machine": machine, "python_version": f"3.{minor}"}
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    llvmlites = [it for it in map(Requirement, listed) if it.name == "llvmlite"]
    if any(it.marker.evaluate(there) for it in llvmlites):
        platforms.require_supported()
    else:
        with pytest.raises(Incomplete, match=r"wsl|Python 3\.11 to 3\.13"):
            platforms.require_supported()


def test_on_macos_the_footprint_counts_and_not_the_resident_size(monkeypatch):
    def proc_pid_rusage(pid, flavor, buffer):
        assert (pid, flavor) == (psutil.Process().pid, 0)
        resident, footprint = 2 << 30, 300 << 20
        usage = struct.pack("16s10Q", b"uuid", 1, 2, 3, 4, 5, 6, resident, footprint, 9, 10)
        assert ctypes.sizeof(buffer._obj) == len(usage)
        ctypes.memmove(buffer, usage, len(usage))

    monkeypatch.setattr(memory, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace(proc_pid_rusage=proc_pid_rusage))
    assert memory.private_bytes(psutil.Process()) == 300 << 20
