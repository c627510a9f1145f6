"""The one door for child processes: limits, signals and cleaning up. Safe to use from threads."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, TypeVar

from translator.immutable import immutable
from xval.system.errors import Incomplete
from xval.system.files import writing
from xval.system.limits import Limits

if TYPE_CHECKING:
    import psutil

T = TypeVar("T")

POLL_SECONDS = 0.25

_stopping = threading.Event()
_lock = threading.RLock()
# Dicts, as ordered sets: what must be undone if the command is interrupted.
_children: dict[Callable[[], None], None] = {}
_folders: dict[Callable[[], None], None] = {}
_this_thread = threading.local()


@immutable()
class Finished:
    returncode: int
    output: str
    """Standard output and standard error, in the order they were written."""


def run(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    limits: Limits,
    on_line: Callable[[str], None] | None = None,
    name: str | None = None,
) -> Finished:
    """Run `command` to its end. Nothing that it started outlives this call.

    `env` is the child's whole environment. `on_line` gets each line without its line end, and may
    raise to stop the child. `name` is what messages call the program. Raises `Incomplete` if the
    program is missing, passes the time or memory limit, or dies of a signal.
    """
    name = name or Path(command[0]).name
    lines = []
    with owning(lambda: _Child(command, cwd, env, name), _Child.kill) as child:
        process = child.process
        assert process.stdout is not None
        with process.stdout, watchdog(name, limits, child.kill, lambda: child.inspect(limits)):
            for line in process.stdout:
                lines.append(line)
                if on_line is not None:
                    on_line(line.removesuffix("\n"))
            returncode = process.wait()
    if returncode < 0:
        raise Incomplete(describe_death(name, -returncode))
    return Finished(returncode, "".join(lines))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe_death(name: str, number: int) -> str:
    names = {member.value: member.name for member in signal.Signals}
    cause = names.get(number, f"signal {number}")
    hint = " (the system may have run out of memory)" if cause == "SIGKILL" else ""
    return f"{name} was killed by {cause}{hint}"


def describe_memory_limit(name: str, limits: Limits) -> str:
    return f"{name} ran out of memory: the limit is {limits.memory_mb} MB"


class _Child:
    """A process in a group of its own, with all that it starts."""

    def __init__(
        self,
        command: Sequence[str | Path],
        cwd: Path | None,
        env: Mapping[str, str] | None,
        name: str,
    ) -> None:
        import subprocess  # Here, as `xval audit` starts no process and must start quickly.

        self.name = name
        self.descendants: list[psutil.Process] = []
        self.killed = False
        self.lock = threading.RLock()
        try:
            self.process = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            culprit = error.filename or command[0]
            raise Incomplete(f"cannot start {name}: {culprit}: {error.strerror}") from error

    def inspect(self, limits: Limits) -> str | None:
        """Why the child must be stopped, if it must."""
        import psutil

        from xval.system.memory import private_bytes

        if self.process.poll() is not None:
            self.kill()  # What it left behind would hold the pipe open.
            return None
        used = 0
        with suppress(psutil.Error):
            root = psutil.Process(self.process.pid)
            self.descendants = root.children(recursive=True)
            for member in [root, *self.descendants]:
                with suppress(psutil.Error):
                    used += private_bytes(member)
        return describe_memory_limit(self.name, limits) if used > limits.memory_mb << 20 else None

    def kill(self) -> None:
        with self.lock:
            if self.killed:
                return
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.kill()
            for member in self.descendants:  # Some may have left the group.
                with suppress(Exception):
                    member.kill()
            self.process.wait()
            self.killed = True


@contextmanager
def watchdog(
    name: str,
    limits: Limits,
    kill: Callable[[], None],
    inspect: Callable[[], str | None] = lambda: None,
) -> Iterator[None]:
    """Call `kill`, then raise `Incomplete`, once time is up or `inspect` gives a reason."""
    deadline = time.monotonic() + limits.seconds
    finished = threading.Event()
    reason: str | None = None

    def watch() -> None:
        nonlocal reason
        while not finished.wait(min(POLL_SECONDS, limits.seconds)):
            late = time.monotonic() >= deadline
            reason = f"{name} hit the time limit of {limits.seconds:g} s" if late else inspect()
            if reason or _stopping.is_set():
                kill()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except Exception:
        # Being killed can break the block in any way; the reason for the kill is the news.
        if reason is None and not _stopping.is_set():
            raise
    finally:
        finished.set()
    raise_if_stopping()
    if reason is not None:
        raise Incomplete(reason)


@contextmanager
def owning(
    start: Callable[[], T],
    dispose: Callable[[T], None],
    registry: dict[Callable[[], None], None] = _children,
) -> Iterator[T]:
    """Start something, and dispose of it after the block or on `stop_all`, or on both."""

    def undo() -> None:
        dispose(thing)

    try:
        with _uninterrupted():
            raise_if_stopping()
            thing = start()
            with _lock:
                registry[undo] = None
        raise_if_stopping()
        yield thing
    finally:
        if undo in registry:
            with _uninterrupted():
                undo()
                with _lock:
                    del registry[undo]


@contextmanager
def scratch() -> Iterator[Path]:
    """A new empty folder, removed after the block."""
    import shutil
    import tempfile

    def make() -> Path:
        with writing(Path("a scratch folder")):
            return Path(tempfile.mkdtemp(prefix="xval-"))

    with owning(make, lambda path: shutil.rmtree(path, ignore_errors=True), _folders) as folder:
        yield folder


def raise_if_stopping() -> None:
    """For long loops in threads, which no signal interrupts."""
    if _stopping.is_set():
        raise Incomplete("interrupted")


def stop_all() -> None:
    """Kill every live child and container, and make every later start raise `Incomplete`."""
    _stopping.set()
    _undo_all(_children)


def _undo_all(registry: dict[Callable[[], None], None]) -> None:
    with _lock:
        pending = list(registry)
    for undo in pending:
        undo()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back the exception of a signal, lest a child be started and never recorded."""
    _this_thread.busy = True
    try:
        yield
    finally:
        _this_thread.busy = False
    if vars(_this_thread).pop("interrupted", False):
        raise KeyboardInterrupt


@contextmanager
def handle_signals() -> Iterator[None]:
    """On Ctrl-C, SIGTERM or SIGHUP, stop everything, clean up and raise `Incomplete`."""
    received: list[str] = []

    def on_signal(number: int, _frame: FrameType | None) -> None:
        received.append(signal.Signals(number).name)
        _stopping.set()  # Each watchdog now kills its child, which frees the waiting threads.
        if getattr(_this_thread, "busy", False):
            _this_thread.interrupted = True
        else:
            raise KeyboardInterrupt

    previous = {
        number: signal.signal(number, on_signal)
        for number in signal.Signals
        if number.name in ("SIGINT", "SIGTERM")
        or (number.name == "SIGHUP" and signal.getsignal(number) != signal.SIG_IGN)  # nohup
    }
    try:
        yield
    except BaseException:
        if not received:
            raise
    finally:
        if received:
            with suppress(KeyboardInterrupt), _uninterrupted():
                stop_all()
                _undo_all(_folders)
        # A second signal may have cut short the wait for threads, which must still stop.
        if len(received) < 2:
            _stopping.clear()
        for number, handler in previous.items():
            signal.signal(number, handler)
    if received:
        raise Incomplete(f"interrupted by {received[0]}")
