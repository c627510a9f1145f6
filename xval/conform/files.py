"""One file of a log, as a stream of events."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any, NamedTuple, TypeAlias, cast

from xval.conform.events import Event, EventReader, Memo
from xval.conform.lines import NOT_JSON, OBJECT_START, Unclosed, decode_json, joined, split
from xval.conform.spelling import Unreadable
from xval.conform.times import time_in
from xval.system.errors import UsageError

LONGEST_LINE = 16_000_000
CUT_SHORT = "the last line is cut short"
_GZIP = b"\x1f\x8b"
_CHECK_EVERY = 1024
_SKIP = "To skip lines that report no step or state, give --skip-other-lines"

Entry: TypeAlias = tuple[Event, Any, "LogFile", int, bytes]
"""An event, its time as written or None, and its file, line number and line."""


class EarlyEnd(NamedTuple):
    """Why a file could not be read to its end, and where."""

    message: str
    number: int
    line: bytes


class LogFile:
    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self.name = name
        self.skipped = 0
        self.has_content = False
        self.early_end: EarlyEnd | None = None
        buffered = io.BufferedReader(cast(Any, stream), 2**16)
        self._is_gzip = buffered.peek(2).startswith(_GZIP)
        if self._is_gzip:
            buffered = io.BufferedReader(gzip.GzipFile(fileobj=buffered))
        self._stream = buffered
        self.first_lines: list[bytes] = []
        """Up to the first that is not blank."""
        self._is_cut = False
        for line in self._raw_lines():
            self.first_lines.append(line)
            if text_of(line) or len(self.first_lines) > _CHECK_EVERY:
                break

    def whole(self, most: int) -> bytes:
        """All of the file, if it has at most so many bytes, and otherwise more than that."""
        chunks = self._guarded(iter(partial(self._stream.read1, 2**20), b""))
        content = bytearray().join(self.first_lines)
        while len(content) <= most and (chunk := next(chunks, None)):
            content += chunk
        return bytes(content)

    def mistake(self, number: int, problem: object) -> UsageError:
        return UsageError(f"{self.name}:{number}: {problem}")

    def entries(self, reader: EventReader, watch: Callable[[], None]) -> Iterator[Entry]:
        """Raises `UsageError` at a line that cannot be read."""
        lines = chain(self.first_lines, () if self._is_cut else self._raw_lines())
        known, number = Memo(), 0
        for number, line in enumerate(lines, start=1):
            if not number % _CHECK_EVERY:
                watch()
            event, time = known.get(line), None
            if event is None:
                if len(line) > LONGEST_LINE:
                    message = f"the line is over {LONGEST_LINE:,} bytes"
                    self.early_end = EarlyEnd(message, number, line[:1000])
                    return
                try:
                    event, time = self._read(line, reader)
                except Unreadable as error:
                    if isinstance(error, Unclosed) and not any(map(text_of, lines)):
                        self.early_end = EarlyEnd(CUT_SHORT, number, line)
                        return
                    if not self._is_cut:
                        raise self.mistake(number, error) from None
                if event is None:
                    continue
                self.has_content = self.has_content or bool(event.action or event.observed)
                if time is None:
                    known.keep(line, event, len(line))
            yield event, time, self, number, line
        if self._is_cut:
            self.early_end = EarlyEnd("the compressed file is cut short", number + 1, b"")

    def _raw_lines(self) -> Iterator[bytes]:
        lines = iter(partial(self._stream.readline, LONGEST_LINE + 1), b"")
        return self._guarded(lines) if self._is_gzip else lines

    def _guarded(self, parts: Iterator[bytes]) -> Iterator[bytes]:
        try:
            yield from parts
        except EOFError:
            self._is_cut = True
        except (gzip.BadGzipFile, zlib.error) as error:
            raise UsageError(f"{self.name}: the compressed file is damaged ({error})") from None

    def _read(self, line: bytes, reader: EventReader) -> tuple[Event | None, Any]:
        settings, text = reader.spelling.settings, ""
        try:
            data = decode_json(line) if line.startswith(b"{") else None
        except NOT_JSON:
            data = None
        if data is None:
            if not (whole := text_of(line)):
                return None, None
            if "\0" in whole:
                raise Unreadable("this is not UTF-8")
            data, text = _split(whole, reader)
        prefix = text
        for key in settings.within:
            inner = data.get(key)
            if isinstance(inner, str):
                inner, inner_text = _split(inner, reader)
                data[key], prefix = inner_text, f"{prefix} {inner_text}"
            elif isinstance(inner, dict):
                del data[key]
            if isinstance(inner, dict):
                data = joined(data, inner)
        if settings.action_in_prefix and (action := reader.vocabulary.action_ending(text)):
            data = joined(data, {settings.keys.get("action", "action"): action})
        event, time = reader.read(data, len(line))
        if text and not (event and event.action) and reader.vocabulary.seems_to_report(text, data):
            raise Unreadable(
                "this seems to report a step or state, but not as JSON or key=value. "
                "If the action is the last word before the keys, give --action-in-prefix"
            )
        if event is None:
            if not settings.skip_other_lines:
                raise Unreadable(f"{_complaint(text)}. {_SKIP}")
            self.skipped += 1
        elif text and not (settings.prefixed or settings.action_in_prefix):
            raise Unreadable(
                f"there is text around the object: {text[:60]!r}. "
                "To read lines that have a prefix, give --prefixed"
            )
        return event, time_in(prefix) if time is None and prefix else time


def text_of(line: bytes) -> str:
    # A crash can leave a run of zero bytes at the end of a file.
    return line.decode("utf-8-sig", "replace").strip().rstrip("\0")


def _split(text: str, reader: EventReader) -> tuple[dict[str, Any], str]:
    try:
        return split(text)
    except Unclosed:
        if OBJECT_START.search(text) or reader.vocabulary.seems_to_report(text):
            raise
        return {}, text


def _complaint(text: str) -> str:
    if text == "[":
        return "this starts an array, but a log has one JSON object on each line"
    if text:
        return 'this is not one JSON object: a line must be an object, as in {"action": "NAME"}'
    return 'a line needs an "action", or only a "state"'
