"""A Lean toolchain: the machine's own, an official release, or else conda-forge's build."""

import functools
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from lean_bridge import Run, Toolchain, find_toolchain
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.toolchains import conda_lean, store
from xval.system.toolchains.downloads import (
    TIMEOUT_SECONDS,
    Pinned,
    Unreachable,
    announce,
    reaching,
)

DEFAULT_TOOLCHAIN = "leanprover/lean4:v4.33.1"
RELEASES = "https://api.github.com/repos/leanprover/lean4/releases/tags"
RELEASE_PLATFORMS = {
    "linux-x86_64": "linux",
    "linux-aarch64": "linux_aarch64",
    "darwin-x86_64": "darwin",
    "darwin-aarch64": "darwin_aarch64",
    "win32-x86_64": "windows",
}

_run = functools.partial(processes.run, limits=Limits())


def find_lean(lean_toolchain_text: str) -> Toolchain:
    """The Lean that a `lean-toolchain` file asks for, or another patch level of that version."""
    wanted = lean_toolchain_text.strip()
    return _look_for(wanted, _run) or _install(wanted)


def installed_lean(lean_toolchain_text: str) -> Toolchain | None:
    """What `find_lean` gives if it need install nothing."""

    def run_offline(
        command: Sequence[str], *, cwd: Path, env: Mapping[str, str]
    ) -> processes.Finished:
        return _run([word for word in command if word != "--install"], cwd=cwd, env=env)

    return _look_for(lean_toolchain_text.strip(), run_offline)


def _look_for(wanted: str, run: Run) -> Toolchain | None:
    stand_in = _cached(conda_lean.VERSION) if _conda_will_do(wanted) else None
    return _cached(_version_of(wanted)) or find_toolchain(wanted, run) or stand_in


def _version_of(wanted: str) -> str:
    """The number of an official release, or nothing for a nightly build or a fork."""
    match = re.fullmatch(r"(?:leanprover/lean4:)?v?(\d+\.\d+\.\d+(?:-rc\d+)?)", wanted)
    return match[1] if match else ""


def _conda_will_do(wanted: str) -> bool:
    same_series = _version_of(wanted).split(".")[:2] == conda_lean.VERSION.split(".")[:2]
    return same_series and store.this_platform() in conda_lean.PLATFORMS


def _install(wanted: str) -> Toolchain:
    remedy = (
        f"Install elan (https://lean-lang.org/install), then run: elan toolchain install {wanted}"
    )
    with store.advising(f"Lean {wanted}", remedy):
        version = _version_of(wanted)
        try:
            return _ensure(version, lambda folder: _fill_from_release(version, folder))
        except Unreachable as error:
            if not _conda_will_do(wanted):
                raise
            announce(f"Using Lean {conda_lean.VERSION} from conda-forge: {error}")
            return _ensure(conda_lean.VERSION, conda_lean.fill)


def _ensure(version: str, fill: Callable[[Path], None]) -> Toolchain:
    def fill_and_try(folder: Path) -> None:
        fill(folder)
        store.run_step([folder / "bin" / "lean", "--version"], "start the downloaded Lean")

    if not version or store.this_platform() not in RELEASE_PLATFORMS:
        raise Incomplete(f"xval knows no such release for {store.this_platform()}")
    store.ensure_installed(_cache_name(version), fill_and_try, _has_programs)
    toolchain = _cached(version)
    assert toolchain is not None
    return toolchain


def _fill_from_release(version: str, folder: Path) -> None:
    """Any version may be asked for, so the hash is the one that GitHub records for the file."""
    import requests

    name = f"lean-{version}-{RELEASE_PLATFORMS[store.this_platform()]}"
    url = f"{RELEASES}/v{version}"
    with reaching(url):
        response = requests.get(url, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        assets = {asset["name"]: asset for asset in response.json()["assets"]}
    asset = assets.get(f"{name}.zip", {})
    if not asset.get("digest"):
        raise Unreachable(f"{url} records no hash for {name}.zip")
    source = Pinned(asset["browser_download_url"], asset["digest"].removeprefix("sha256:"))
    store.download_and_unpack(source, folder)
    for part in list((folder / name).iterdir()):
        part.rename(folder / part.name)
    (folder / name).rmdir()


def _cache_name(version: str) -> str:
    return f"lean-{version}-{store.this_platform()}"


def _has_programs(home: Path) -> bool:
    return all(shutil.which(program, path=home / "bin") for program in ("lean", "lake"))


def _cached(version: str) -> Toolchain | None:
    home = store.home_of(_cache_name(version))
    return Toolchain(home / "bin", version) if _has_programs(home) else None
