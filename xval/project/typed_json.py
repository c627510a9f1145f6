"""Reading JSON into typed models, with errors that name the place."""

import json
import re
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

_PATH = re.compile(r"(.*) - at `\$(.*)`", re.DOTALL)
_SEGMENT = re.compile(r"\.(\w+)|\[(\d+)\]|\[\.\.\.\]")


class BadJson(Exception):
    """The message says what is wrong and where, but not in which file."""


def parse(content: bytes) -> Any:
    """Python's parser takes a BOM and UTF-16, as Windows saves them, and counts lines."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadJson(str(error)) from None


def convert(data: Any, model: type[T], root: str = "$") -> T:
    """`root` is the path of `data` in its file."""
    try:
        return msgspec.convert(data, model)
    except msgspec.ValidationError as error:
        placed = _PATH.fullmatch(str(error))
        problem, path = placed.groups() if placed else (str(error), "")
        raise BadJson(f"{problem} at {root}{_with_keys(path, data, model, str(error))}") from None


def _with_keys(path: str, data: Any, model: type, error: str) -> str:
    """msgspec writes [...] for a key. It is that of the first entry that gives the error alone."""
    named, part = "", data
    for segment in _SEGMENT.finditer(path):
        field, index = segment.groups()
        if field or index:
            named, part = named + segment[0], part[field or int(index)]
            continue
        entries = dict(part)
        for key, value in entries.items():
            part.clear()
            part[key] = value
            if _error_of(data, model) == error:
                break
        part.clear()
        part.update(entries)
        named, part = f"{named}[{json.dumps(key)}]", value
    return named


def _error_of(data: Any, model: type) -> str | None:
    try:
        msgspec.convert(data, model)
    except msgspec.ValidationError as error:
        return str(error)
    return None
