"""Standard output and standard error, on which no text may pass for a command to CI.

GitHub's runner obeys a line that starts with `::` after any blanks, and one that holds `##[`.
"""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, TextIO

# All but visible ASCII, so that it holds every blank of Unicode, in any encoding.
_BLANKS = r"[^!-~\r\n]*+"
_COLONS = re.compile(rf"((?:^|(?<=[\r\n])){_BLANKS}:)(?=:)")


def defused(text: str) -> str:
    """In a string of JSON or Python, the escape stands for the very same bracket."""
    return _COLONS.sub(r"\1 ", text).replace("##[", r"##\u005b")


class _Guard(io.BufferedIOBase):
    """Defuses what is written, however it is cut into pieces. It never closes its target."""

    def __init__(self, target: BinaryIO) -> None:
        self._target = target
        self._line = ""
        """A short text that is as near to a command as the unfinished line is."""

    def write(self, data: Any) -> int:
        text = defused(self._line + bytes(data).decode("latin-1"))
        self._target.write(text[len(self._line) :].encode("latin-1"))
        line = text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]
        line = re.sub(f"^{_BLANKS}", "", line)
        self._line = line if len(line) <= 2 else f"x{line[-2:]}"
        return len(data)

    def write_commands(self, lines: bytes) -> None:
        self._target.write(b"\n" + lines if self._line else lines)
        self._line = ""
        self.flush()

    def flush(self) -> None:
        self._target.flush()

    def close(self) -> None:
        pass

    @property
    def closed(self) -> bool:
        return self._target.closed

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._target.fileno()

    def isatty(self) -> bool:
        return self._target.isatty()


@contextmanager
def guarded() -> Iterator[None]:
    """Defuse all that Python writes to either stream, and escape what an encoding cannot spell."""
    before = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = map(_guard, before)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = before


def _guard(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream  # None, if it was closed from the start.
    stream.flush()
    buffer: Any = _Guard(stream.buffer)
    return io.TextIOWrapper(
        buffer,
        stream.encoding,
        errors="backslashreplace",
        line_buffering=stream.line_buffering or stream.write_through,
        write_through=True,
    )


def tell_runner(commands: str, *, err: bool) -> None:
    """The one way past the guard, for xval's own commands."""
    guard = getattr(sys.stderr if err else sys.stdout, "buffer", None)
    if isinstance(guard, _Guard):
        guard.write_commands(commands.encode())


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
