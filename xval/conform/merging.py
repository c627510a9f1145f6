"""The order of a log's lines: by time across files, and as written within one."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from xval.conform.files import Entry, LogFile
from xval.conform.keys import TIME_KEYS
from xval.conform.spelling import Unreadable
from xval.conform.times import Time, read_time, unit_of
from xval.engines.graph.allowance import Stop
from xval.system.errors import UsageError


class Backwards(UsageError):
    """In one of several files, a line has an earlier time than the one before it."""


class Clock:
    """Watches the times of a single file, whose order they do not decide."""

    def __init__(self) -> None:
        self.note = ""
        self._last: Any = None

    def see(self, entry: Entry) -> None:
        _, time, file, number, _ = entry
        last, self._last = self._last, time
        if self.note or last is None:
            return
        try:
            # Reading a time is slow, and times that rise nearly always do so as they are written.
            if type(time) is type(last) and isinstance(time, str | int | float) and time >= last:
                return
            new, old = read_time(time), read_time(last)
        except Unreadable:
            return
        if new.form == old.form and new.value < old.value:
            self.note = (
                f"{file.name}:{number}: {_backwards(last, time)}; "
                "the lines of a single file are taken in the order written"
            )


def moments(streams: Sequence[tuple[LogFile, Iterable[Entry]]]) -> Iterator[list[list[Entry]]]:
    """For each time in turn, the lines that have it, file by file.

    They end at the last time of a file that ends early, since later lines may rest on lost ones.
    An empty list there stands for what was lost.
    """
    first: list[tuple[Time, Entry]] = []
    timed = (_timed(file, entries, first) for file, entries in streams)
    for _, moment in groupby(heapq.merge(*timed, key=itemgetter(0)), key=itemgetter(0)):
        entries = [entry for _, entry in moment]
        by_file = groupby(filter(None, entries), key=itemgetter(2))
        yield [list(lines) for _, lines in by_file] + [[]] * (None in entries)
        if None in entries:
            return


def require_rising_times(rest: Iterator[object]) -> None:
    """Reads on after a failure, whose true cause may be a later line with an earlier time."""
    try:
        deque(rest, maxlen=0)
    except Backwards:
        raise
    except (UsageError, Stop):
        return


def _timed(
    file: LogFile, entries: Iterable[Entry], first: list[tuple[Time, Entry]]
) -> Iterator[tuple[float, Entry | None]]:
    """None stands for what an early end has lost. `first` gets the first time of all files."""
    last, last_written = float("-inf"), None
    for entry in entries:
        _, written, _, number, _ = entry
        if written is None:
            raise file.mistake(
                number,
                "files are merged by time, and this line has none: neither in a prefix nor under "
                f"a key such as {', '.join(TIME_KEYS[:3])}. Name its key with --time-key, or "
                "check each file by itself with --separately",
            )
        try:
            time = read_time(written)
        except Unreadable as error:
            raise file.mistake(number, f"{error}. --time-key names the key of the time") from None
        if not first:
            first.append((time, entry))
        if time.form != first[0][0].form or last_written is None:
            _require_comparable(time, entry, *first[0])
        if time.value < last:
            problem = f"{_backwards(last_written, written)}, so the files cannot be merged"
            raise Backwards(f"{file.name}:{number}: {problem}")
        last, last_written = time.value, written
        yield last, entry
    if file.early_end:
        yield last, None


def _require_comparable(time: Time, entry: Entry, other: Time, other_entry: Entry) -> None:
    forms = [time.form, other.form]
    if (unit := unit_of(time)) and (other_unit := unit_of(other)):
        forms = [f"in {unit}", f"in {other_unit}"]
    if forms[0] != forms[1]:
        (_, written, file, number, _), (_, theirs, their_file, their_number, _) = entry, other_entry
        raise file.mistake(
            number,
            f"the time {written} is {forms[0]}, but {theirs} at {their_file.name}:{their_number} "
            f"is {forms[1]}, so they cannot be put in order",
        )


def _backwards(last: Any, time: Any) -> str:
    return f"the time runs backwards, from {last} to {time}"
