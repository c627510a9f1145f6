"""The one printed form of the IR: all that a back end or a report can read, in any process.

Nodes are printed field by field from their dataclass definitions, so a new field is printed with
no change here, and a field of an unknown sort is an error. A function, declaration, record type or
class of the spec's own is printed once, under a numbered label.
"""

import dataclasses
import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from enum import Enum
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from types import CodeType, FunctionType, NoneType
from typing import Any

from translator import ir
from translator.depth import deep_recursion
from translator.errors import Location
from translator.ir.datatypes import RecordType, Scalar, Type

_LABELLED = (ir.Spec, ir.Declaration, ir.Function, RecordType)


def print_spec(spec: ir.Spec) -> str:
    """Paths are relative to the spec's folder, so a project that is moved prints the same."""
    printer = _Printer(spec.location.path.parent)
    with deep_recursion():
        printer.text(spec)
    return "\n".join(printer.definitions)


class _Printer:
    def __init__(self, folder: Path) -> None:
        self.definitions: list[str] = []
        self._folder = folder
        self._labels: dict[object, str] = {}
        self._counts: dict[str, int] = {}
        self._ways: dict[type, Callable[[Any], str]] = {}
        self._paths: dict[Path, str] = {}
        # By identity: types that are equal can still differ, as a set does from a frozenset.
        self._types: dict[int, str] = {}

    def text(self, thing: Any) -> str:
        cls = type(thing)
        if cls not in self._ways:
            self._ways[cls] = self._way_for(cls)
        return self._ways[cls](thing)

    def _way_for(self, cls: type) -> Callable[[Any], str]:
        ways: list[tuple[Any, Callable[[Any], str]]] = [
            (Enum, lambda member: f"{self.text(cls)}.{member.name}"),
            (NoneType | int | str, ascii),
            (Scalar, attrgetter("name")),
            (Type, self._type),
            (Location, lambda at: f"{self._path(at.path)}:{at.line}"),
            (Path, self._path),
            (bytes, lambda data: f"sha256:{hashlib.sha256(data).hexdigest()}"),
            (type, lambda it: self._labelled(it, it.__name__, lambda: _describe_class(it))),
            (FunctionType, lambda it: f"<python {_describe_code(it.__code__)}>"),
            (type(dataclasses.MISSING), lambda _: "MISSING"),
        ]
        other = self._node if dataclasses.is_dataclass(cls) else self._collection
        return next((way for kinds, way in ways if issubclass(cls, kinds)), other)

    def _type(self, kind: Type) -> str:
        if id(kind) not in self._types:
            self._types[id(kind)] = self._node(kind)
        return self._types[id(kind)]

    def _path(self, path: Path) -> str:
        if path not in self._paths:
            self._paths[path] = ascii(Path(os.path.relpath(path, self._folder)).as_posix())
        return self._paths[path]

    def _collection(self, items: object) -> str:
        match items:
            case Sequence():
                return f"[{', '.join(map(self.text, items))}]"
            case Mapping():
                entries = (f"{self.text(key)}: {self.text(value)}" for key, value in items.items())
                return f"dict({', '.join(sorted(entries))})"
            case AbstractSet():
                return f"{{{', '.join(sorted(map(self.text, items)))}}}"
        raise TypeError(f"the IR holds a {type(items).__name__}, which has no printed form")

    def _node(self, node: Any) -> str:
        cls = type(node)
        is_ours = cls.__module__.startswith("translator.")

        def fields() -> list[str]:
            return [
                f"{name}={self.text(getattr(node, name))}" for name in _field_names(node.__class__)
            ]

        if isinstance(node, _LABELLED):
            return self._labelled(node, node.name, lambda: [cls.__name__, *fields()])
        return f"{cls.__name__ if is_ours else self.text(cls)}({', '.join(fields())})"

    def _labelled(self, thing: object, name: str, describe: Callable[[], list[str]]) -> str:
        if thing not in self._labels:
            self._counts[name] = self._counts.get(name, 0) + 1
            label = self._labels[thing] = f"{name}@{self._counts[name]}"
            self.definitions.append(f"{label} = " + "\n  ".join(describe()))
        return self._labels[thing]


@lru_cache(maxsize=256)
def _field_names(cls: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(cls)]


def _describe_code(code: CodeType) -> str:
    return f"{code.co_qualname}:{code.co_firstlineno}"


def _describe_class(cls: type) -> list[str]:
    """What its type does not say. The fields of a dataclass are in its `Variant`."""
    lines = [f"class {cls.__qualname__}"]
    if issubclass(cls, Enum):
        for name, member in cls.__members__.items():
            value = member.value if isinstance(member.value, int | str) else "..."
            lines.append(f"{name} is {member.name}, of value {value!a}")
    return lines
