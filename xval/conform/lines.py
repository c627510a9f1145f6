"""Finds the object on a line: JSON, a dict as Python prints it, or `key=value` pairs."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

import msgspec

from xval.conform.spelling import Unreadable

decode_json = msgspec.json.Decoder().decode
NOT_JSON = (ValueError, RecursionError, msgspec.DecodeError)

OBJECT_START = re.compile(r"""\{\s*["']|^\s*\{\s*$""")
_PART = re.compile(rf"(?<![^\s\[(,;|])(?P<key>[\w.@-]+)=|{OBJECT_START.pattern}")
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_TOKEN = re.compile(rf"""{_STRING}|[\[\](){{}}"']""")
_WORD = re.compile(rf"{_STRING}|[^\s\])]*")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_OPENERS, _CLOSERS = ("{", "[", "("), ("}", "]", ")")


class Unclosed(Unreadable):
    def __init__(self) -> None:
        super().__init__("this is not one JSON object on a line (it is not closed)")


def split(line: str) -> tuple[dict[str, Any], str]:
    """The keys on the line, and the text around them. Raises `Unreadable`."""
    prefix, brace, rest = line.partition("{")
    if brace and "=" not in prefix:
        try:
            return decode_json(brace + rest), prefix.strip()
        except NOT_JSON:
            pass
    line = _COLOUR.sub("", line)
    data: dict[str, Any] = {}
    text, at, has_object = [], 0, False
    while part := _PART.search(line, at):
        text.append(line[at : part.start()])
        if part["key"]:
            value, at = _value(line, part.end())
            data = joined(data, {part["key"]: value})
            continue
        if has_object:
            advice = ". Lines must end in LF or CRLF" * ("\r" in line)
            raise Unreadable(f"this is not one JSON object on a line (there are several){advice}")
        has_object, start = True, line.index("{", part.start())
        at = _end_of_brackets(line, start)
        value = _literal(line[start:at])
        if not isinstance(value, dict):
            raise Unreadable("this is not one JSON object on a line (it is malformed)")
        data = joined(data, value)
    return data, " ".join([*text, line[at:]]).strip()


def joined(outer: dict[str, Any], inner: dict[str, Any]) -> dict[str, Any]:
    """Where the two differ on a key, the outer value is kept under `outer.KEY`."""
    for key in outer.keys() & inner.keys():
        if outer[key] != inner[key]:
            outer[f"outer.{key}"] = outer[key]
    outer.update(inner)
    return outer


def _value(line: str, start: int) -> tuple[Any, int]:
    if line.startswith(_OPENERS, start):
        end = _end_of_brackets(line, start)
        return _literal(line[start:end]), end
    word = _WORD.match(line, start)
    assert word
    return _literal(word[0].rstrip(",;")), word.end()


def _end_of_brackets(line: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(line, start):
        if token[0] in ("'", '"'):
            break
        depth += (token[0] in _OPENERS) - (token[0] in _CLOSERS)
        if not depth:
            return token.end()
    raise Unclosed


def _literal(text: str) -> Any:
    """As JSON data, or the text itself if it is neither JSON nor a Python literal."""
    if text.isidentifier() and text.lower() not in ("true", "false", "null", "none"):
        return text
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if text.startswith(("'", "True", "False", "None", *_OPENERS)):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(text), default=list))
    return text
