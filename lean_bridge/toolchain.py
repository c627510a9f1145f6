"""Finding a Lean toolchain, and starting its programs."""

import hashlib
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


class Finished(Protocol):
    @property
    def returncode(self) -> int: ...

    @property
    def output(self) -> str:
        """Standard output and standard error together."""


class Run(Protocol):
    """Runs a command to its end, and sees to limits and clean-up.

    If it stops a build or an audit with `ToolFailure`, the results so far are kept.
    """

    def __call__(
        self, command: Sequence[str], /, *, cwd: Path, env: Mapping[str, str]
    ) -> Finished: ...


# These would point Lake at another Lean, or Lean at modules that the package does not name.
_REDIRECTIONS = {"LEAN", "LEAN_PATH", "LEAN_SYSROOT", "LEAN_GITHASH", "LAKE_OVERRIDE_LEAN"}


@dataclass(frozen=True)
class Toolchain:
    bin_dir: Path
    version: str
    """As Lean prints it, such as "4.33.0"."""

    @property
    def key(self) -> str:
        """Names its cache folders. Two builds of one version may not read each other's files."""
        return f"{self.version}-{hashlib.sha256(bytes(self.bin_dir)).hexdigest()[:8]}"

    def program(self, name: str) -> str:
        return str(self.bin_dir / name)

    def environment(self) -> dict[str, str]:
        inherited = {key: value for key, value in os.environ.items() if key not in _REDIRECTIONS}
        return inherited | {
            # Last, because an emulated toolchain holds a C compiler for another processor.
            "PATH": os.pathsep.join([*os.get_exec_path(), str(self.bin_dir)]),
            # Products must be in the package's own folder to be sealed and audited.
            "LAKE_ARTIFACT_CACHE": "false",
        }


def find_elan() -> str | None:
    home = Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan")
    return shutil.which("elan") or shutil.which("elan", path=home / "bin")


def find_toolchain(wanted: str, run: Run) -> Toolchain | None:
    """The toolchain that the text of a `lean-toolchain` file names: from elan, or else on PATH.

    This installs nothing. elan installs whatever it is asked to run, so it is asked what it has.
    """
    wanted = wanted.strip()
    if elan := find_elan():
        listed = run([elan, "toolchain", "list"], cwd=Path.cwd(), env=os.environ).output.split()
        for name in (it for it in (wanted, _elan_name(wanted)) if it in listed):
            if found := _identify([elan, "run", name, "lean"], run):
                return found
    lean = shutil.which("lean")
    # One that lies beside elan is elan itself under another name.
    if not lean or shutil.which("elan", path=Path(lean).resolve().parent):
        return None
    found = _identify([lean], run)
    version = wanted.rpartition(":")[2].removeprefix("v")
    return found if found and found.version == version else None


def install_with_elan(wanted: str, run: Run) -> Toolchain | None:
    elan = find_elan()
    if not (elan and re.fullmatch(r"\w[\w./:+-]*", wanted)):
        return None
    return _identify([elan, "run", "--install", wanted, "lean"], run)


def _elan_name(wanted: str) -> str:
    """As elan lists a toolchain that it has downloaded."""
    origin, _, release = wanted.rpartition(":")
    origin = origin or "leanprover/lean4"
    if release.startswith("nightly"):
        origin = f"{origin.removesuffix('-nightly')}-nightly"
    return f"{origin}:{'v' if release[:1].isdigit() else ''}{release}"


def _identify(lean: list[str], run: Run) -> Toolchain | None:
    banner = run([*lean, "--version"], cwd=Path.cwd(), env=os.environ)
    version = re.search(r"^Lean \(version ([^,\s]+)", banner.output, re.MULTILINE)
    if banner.returncode or not version:
        return None
    prefix = run([*lean, "--print-prefix"], cwd=Path.cwd(), env=os.environ)
    bin_dir = Path(prefix.output.strip().rpartition("\n")[2]) / "bin"
    if prefix.returncode or not shutil.which("lake", path=bin_dir):
        return None
    return Toolchain(bin_dir, version[1])
