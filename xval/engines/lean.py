"""The Lean bridge, set up with xval's toolchain, cache, limits and errors."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from lean_bridge import (
    TOOLCHAIN_FILE,
    BadRequest,
    Package,
    Toolchain,
    ToolFailure,
    progress_in,
    workspace,
)
from xval.system import processes
from xval.system.errors import Incomplete, UsageError
from xval.system.files import cache_dir
from xval.system.limits import Limits
from xval.system.toolchains.lean import find_lean

MB_PER_LEAN = 1024
"""What one Lean process is taken to need for itself."""


def _silent(_text: str) -> None:
    pass


@contextmanager
def lean_package(
    root: Path, limits: Limits, accepted_kernel: str = "", say: Callable[[str], None] = _silent
) -> Iterator[Package]:
    """The Lake package at `root`, built in place with its own toolchain. `say` gets progress."""
    try:
        wanted = (root / TOOLCHAIN_FILE).read_bytes()
    except OSError as error:
        raise UsageError(
            f"{root} is not a Lake package: cannot read its {TOOLCHAIN_FILE} ({error.strerror})"
        ) from error
    with _as_xval_errors():
        yield _package(root, _toolchain(wanted), limits, accepted_kernel, say)


@contextmanager
def lean_workspace(
    files: Mapping[str, bytes], limits: Limits, accepted_kernel: str = ""
) -> Iterator[Package]:
    """The package made of `files` (relative path to content), built in the user's cache."""
    if TOOLCHAIN_FILE not in files:
        raise UsageError(f"the Lean package has no {TOOLCHAIN_FILE} file")
    toolchain = _toolchain(files[TOOLCHAIN_FILE])
    with (
        _as_xval_errors(),
        workspace(files, toolchain, _cache(), processes.raise_if_stopping) as root,
    ):
        yield _package(root, toolchain, limits, accepted_kernel, _silent)


def _toolchain(wanted: bytes) -> Toolchain:
    return find_lean(wanted.decode("utf-8-sig", errors="replace").strip())


def builds_at_once(limits: Limits) -> int:
    """How many Lean processes Lake may start. Left alone, it starts one for each core."""
    chosen = os.environ.get("LEAN_NUM_THREADS", "")
    wanted = int(chosen) if chosen.isdecimal() else processes.cores()
    return max(1, min(wanted, limits.memory_mb // MB_PER_LEAN))


def _cache() -> Path:
    return cache_dir() / "lean-builds"


def _package(
    root: Path,
    toolchain: Toolchain,
    limits: Limits,
    accepted_kernel: str,
    say: Callable[[str], None],
) -> Package:
    def run(command: Sequence[str], *, cwd: Path, env: Mapping[str, str]) -> processes.Finished:
        lines: list[str] = []

        def on_line(line: str) -> None:
            lines.append(line)
            if news := progress_in(line):
                say(news)

        env = {**env, "LEAN_NUM_THREADS": str(builds_at_once(limits))}
        try:
            return processes.run(command, cwd=cwd, env=env, limits=limits, on_line=on_line)
        except Incomplete as error:
            processes.raise_if_stopping()
            raise ToolFailure(str(error), "\n".join(lines)) from error

    return Package(
        root, toolchain, run, _cache(), processes.raise_if_stopping, accepted_kernel, say
    )


@contextmanager
def _as_xval_errors() -> Iterator[None]:
    try:
        yield
    except BadRequest as error:
        raise UsageError(str(error)) from error
    except ToolFailure as error:
        raise Incomplete(str(error)) from error
    except OSError as error:
        raise Incomplete(f"the Lean build could not go on: {error}") from error
