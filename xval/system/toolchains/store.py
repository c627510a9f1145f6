"""Installs that are whole or absent, however many runs attempt them and however those end."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xval.system import processes
from xval.system.console import announce
from xval.system.errors import Incomplete
from xval.system.files import cache_dir, writing
from xval.system.limits import Limits
from xval.system.toolchains.downloads import Pinned, download
from xval.system.toolchains.faults import PassingFault


def home_of(name: str) -> Path:
    return (cache_dir() / "toolchains").resolve() / name


def ensure_installed(
    name: str, fill: Callable[[Path], None], intact: Callable[[Path], bool]
) -> Path:
    return ensure_folder(home_of(name), fill, intact)


def ensure_folder(home: Path, fill: Callable[[Path], None], intact: Callable[[Path], bool]) -> Path:
    """Unless the folder is `intact`, `fill` makes it anew in another place."""
    name = home.name
    if intact(home):
        return home
    with writing(home), _locked(home):
        if intact(home):
            return home
        if home.exists():
            announce(f"{home} is corrupt; installing it again")
            shutil.rmtree(home)
        draft = _draft_of(home)
        shutil.rmtree(draft, ignore_errors=True)
        try:
            draft.mkdir()
            fill(draft)
            if not intact(draft):
                raise Incomplete(f"the download of {name} does not hold what it should")
            draft.rename(home)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return home


def remove(home: Path) -> None:
    """It stops counting as installed before its first file goes."""
    draft = _draft_of(home)
    with writing(home), _locked(home):
        if home.exists():
            announce(f"Removing {home}, which is no longer needed")
            shutil.rmtree(draft, ignore_errors=True)
            shutil.rmtree(home.rename(draft), ignore_errors=True)


def _draft_of(home: Path) -> Path:
    return home.with_name(f"{home.name}.partial")


@contextmanager
def _locked(home: Path) -> Iterator[None]:
    import filelock

    home.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(home.with_name(f"{home.name}.lock"))
    waits = 0
    while not lock.is_locked:
        processes.raise_if_stopping()
        try:
            lock.acquire(timeout=processes.POLL_SECONDS)
        except filelock.Timeout:
            waits += 1
            if waits * processes.POLL_SECONDS == 5:
                announce(f"Waiting for another run to install {home.name}")
    try:
        yield
    finally:
        lock.release()


def download_and_unpack(source: Pinned, folder: Path) -> None:
    archive = download(source, folder)
    # In a child, since native code cannot be interrupted and Lean takes a minute to unpack.
    script = Path(__file__).with_name("unpack.py")
    run_step([sys.executable, "-P", script, archive, folder], f"unpack {archive.name}")
    archive.unlink()


def run_step(command: list[str | Path], purpose: str, cwd: Path | None = None) -> None:
    finished = processes.run(command, cwd=cwd, limits=Limits())
    if finished.returncode != 0:
        last_line = finished.output.strip().rpartition("\n")[2]
        raise Incomplete(f"cannot {purpose}: {last_line}")


@contextmanager
def advising(tool: str, remedy: str) -> Iterator[None]:
    """Add what the user can do to a failure to install."""
    try:
        yield
    except Incomplete as error:
        processes.raise_if_stopping()
        if isinstance(error, PassingFault):
            remedy = f"Try again later; what has been downloaded is kept. Or: {remedy}"
        raise Incomplete(f"{tool} is not installed: {error}. {remedy}") from error
