"""A Lean toolchain: the machine's own, an official release, or else conda-forge's build."""

import functools
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from lean_bridge import Toolchain, find_elan, find_toolchain, install_with_elan
from xval.system import processes
from xval.system.console import announce
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.platforms import this_platform
from xval.system.toolchains import conda_lean, lean_releases, store
from xval.system.toolchains.faults import Undelivered, Unreachable

DEFAULT_TOOLCHAIN = "leanprover/lean4:v4.33.1"

_run = functools.partial(processes.run, limits=Limits())


def find_lean(lean_toolchain_text: str) -> Toolchain:
    """The Lean that a `lean-toolchain` file asks for, or another patch level of that version."""
    return installed_lean(lean_toolchain_text) or install_lean(lean_toolchain_text)


def installed_lean(lean_toolchain_text: str) -> Toolchain | None:
    """What `find_lean` gives if it need install nothing."""
    wanted = lean_toolchain_text.strip()
    return _exactly(wanted) or _installed_fallback(wanted)


def install_lean(lean_toolchain_text: str) -> Toolchain:
    """Get the Lean that is asked for, in place of any fallback, or else the fallback."""
    wanted = lean_toolchain_text.strip()
    remedy = (
        f"Install elan (https://lean-lang.org/install), then run: elan toolchain install {wanted}"
    )
    with store.advising(f"Lean {wanted}", remedy):
        try:
            toolchain = _exactly(wanted) or _from_elan(wanted) or _from_release(wanted)
        except Undelivered as error:
            if fallback := _installed_fallback(wanted):
                announce(f"Keeping Lean {fallback.version} from conda-forge: {error}")
                return fallback
            if not (isinstance(error, Unreachable) and _conda_will_do(wanted)):
                raise
            announce(f"Using Lean {conda_lean.VERSION} from conda-forge: {error}")
            return _ensure(_fallback_home(), conda_lean.VERSION, conda_lean.fill)
    if _installed_fallback(wanted):
        store.remove(_fallback_home())
    return toolchain


def is_fallback(toolchain: Toolchain) -> bool:
    return toolchain.bin_dir.parent == _fallback_home()


def _exactly(wanted: str) -> Toolchain | None:
    version = _version_of(wanted)
    return _cached(_release_home(version), version) or find_toolchain(wanted, _run)


def _installed_fallback(wanted: str) -> Toolchain | None:
    return _cached(_fallback_home(), conda_lean.VERSION) if _conda_will_do(wanted) else None


def _version_of(wanted: str) -> str:
    """The number of an official release, or nothing for a nightly build or a fork."""
    match = re.fullmatch(r"(?:leanprover/lean4:)?v?(\d+\.\d+\.\d+(?:-rc\d+)?)", wanted)
    return match[1] if match else ""


def _conda_will_do(wanted: str) -> bool:
    same_series = _version_of(wanted).split(".")[:2] == conda_lean.VERSION.split(".")[:2]
    return same_series and this_platform() in conda_lean.PLATFORMS


def _from_elan(wanted: str) -> Toolchain | None:
    if not find_elan():
        return None
    announce(f"Installing Lean {wanted} with elan, which can take some minutes")
    toolchain = install_with_elan(wanted, _run)
    if toolchain is None:
        announce(f"elan could not install it; `elan toolchain install {wanted}` shows why")
    return toolchain


def _from_release(wanted: str) -> Toolchain:
    version = _version_of(wanted)
    if not version or this_platform() not in lean_releases.PLATFORMS:
        raise Incomplete(f"xval knows no such release for {this_platform()}")
    return _ensure(_release_home(version), version, functools.partial(lean_releases.fill, version))


def _ensure(home: Path, version: str, fill: Callable[[Path], None]) -> Toolchain:
    def fill_and_try(folder: Path) -> None:
        fill(folder)
        store.run_step([folder / "bin" / "lean", "--version"], "start the downloaded Lean")

    return Toolchain(store.ensure_folder(home, fill_and_try, _has_programs) / "bin", version)


def _release_home(version: str) -> Path:
    return store.home_of(f"lean-v{version}-{this_platform()}")


def _fallback_home() -> Path:
    return store.home_of(f"lean-{conda_lean.VERSION}-{this_platform()}")


def _has_programs(home: Path) -> bool:
    return all(shutil.which(program, path=home / "bin") for program in ("lean", "lake"))


def _cached(home: Path, version: str) -> Toolchain | None:
    return Toolchain(home / "bin", version) if _has_programs(home) else None
