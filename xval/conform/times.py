"""The times on the lines of a log."""

import re
from datetime import date
from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple

from xval.conform.spelling import Unreadable

# fmt: off
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# fmt: on
_CLOCK = re.compile(
    r"(?P<date>\d{4}[-/]\d\d[-/]\d\d[T _]|\b[IWEF]\d{4} "
    rf"|(?:{'|'.join(_MONTHS)}) +\d\d?,? (?:\d{{4}},? )?)?"
    r"(?<!\d)(?P<clock>\d\d?:\d\d:\d\d)(?:[.,](?P<fraction>\d+))?(?: ?(?P<half>[AP]M)\b)?"
    r"(?: ?(?P<zone>Z\b|UTC\b|[+-]\d\d(?::?\d\d)?\b|[A-Z]{1,3}T\b))?"
)
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
# A short whole number at the start of a line is more often a process's than a time.
_LEADING_NUMBER = re.compile(r"\W*(\d+\.\d+|\d{9,})(?![\w.])")
_EPOCH_UNITS = ("seconds", "milliseconds", "microseconds", "nanoseconds")
_NANOSECONDS = 10**9


class Time(NamedTuple):
    """Times of one `form` can be compared."""

    value: int | float
    form: str


def time_in(prefix: str) -> str | None:
    if clock := _CLOCK.search(prefix):
        return clock[0]
    number = _LEADING_NUMBER.match(prefix)
    return number[1] if number else None


def read_time(written: Any) -> Time:
    if isinstance(written, str):
        if clock := _CLOCK.search(written):
            try:
                seconds, form = _seconds(*clock.group("date", "clock", "half", "zone"))
            except ValueError as error:
                raise Unreadable(f"{written!r} is not a time: {error}") from None
            fraction = int((clock["fraction"] or "")[:9].ljust(9, "0"))
            return Time(seconds * _NANOSECONDS + fraction, form)
        if number := _NUMBER.fullmatch(written[:40]):
            return Time(float(written) if number[1] else int(written), "a number")
    elif type(written) is int or (type(written) is float and isfinite(written)):
        return Time(written, "a number")
    raise Unreadable(f"{written!r} is not a time: neither a number nor like 2026-01-05T10:00:01Z")


def unit_of(time: Time) -> str | None:
    """Of a number that looks like the time since 1970."""
    if time.form == "a number":
        for power, unit in enumerate(_EPOCH_UNITS):
            if 1.4e9 < time.value / 1000**power < 4e9:
                return unit
    return None


@lru_cache(maxsize=256)
def _seconds(day: str | None, clock: str, half: str | None, zone: str | None) -> tuple[int, str]:
    hours, minutes, seconds = map(int, clock.split(":"))
    if half:
        hours = hours % 12 + 12 * (half == "PM")
    days, form = _days(day) if day else (0, "a time of day")
    if zone in ("Z", "UTC", "GMT"):
        form += " with a zone"
    elif zone and zone[0] in "+-":
        offset = 60 * int(zone[1:3]) + int(zone[3:].lstrip(":") or 0)
        minutes -= offset if zone[0] == "+" else -offset
        form += " with a zone"
    else:
        form += f" in {zone}" if zone else " with no zone"
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds, form


def _days(day: str) -> tuple[int, str]:
    numbers = [int(it) for it in re.findall(r"\d+", day)]
    if day[0].isdigit():
        year, month, number = numbers
    elif day[:3] in _MONTHS:
        month, number, year = _MONTHS.index(day[:3]) + 1, numbers[0], sum(numbers[1:])
    else:
        (month, number), year = divmod(numbers[0], 100), 0
    # With no year, a leap year has room for every day.
    return date(year or 2000, month, number).toordinal(), "a date" if year else "a day of no year"
