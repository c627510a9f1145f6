"""Reads the arguments and variables in a line of a log, which may each be given only in part.

What the line says becomes a list of facts, each that some part has some value.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, TypeAlias

from translator.ir.datatypes import STR, OptionalType, RecordType, TableType, TupleType, Type
from translator.ir.traversal import is_finite
from translator.ir.values import Value, from_json, show, tag_key, variant_in_json

Fact: TypeAlias = tuple["Place", Value]

ABSENT = object()
"""What a place holds when the value around it is None or another variant."""

MOST_NOTES = 50
_MOST_ATOMS = 64


class Unreadable(Exception):
    """A line is not a line of a log of this spec."""


@dataclass
class Reading:
    """What all places share: the numbers of nodes, and notes on what was passed over."""

    counts: Mapping[str, int]
    ignored: set[str] = field(default_factory=set)
    not_compared: set[str] = field(default_factory=set)

    def pass_over(self, given: Collection[str], known: Collection[str], within: str = "") -> None:
        """Note the extra keys. One that looks like a slip would skip a check, and is refused."""
        absent = tuple(it for it in known if it not in given)
        for key in given:
            if key not in known:
                if meant := _meant(key, absent):
                    raise Unreadable(f"there is no key {within + key!r}. Did you mean {meant}?")
                if len(self.ignored) < MOST_NOTES:
                    self.ignored.add(within + key)


@lru_cache(maxsize=1024)
def _meant(key: str, names: tuple[str, ...]) -> str | None:
    return next(iter(get_close_matches(key.lower(), names, n=1, cutoff=0.8)), None)


@dataclass(eq=False)
class Place:
    """An argument or state variable, or a part of one. `get` takes the one at `position`.

    With `finite_only`, what a reduction may rename is not compared.
    """

    text: str
    type: Type
    position: int
    reading: Reading
    finite_only: bool = False
    get: Callable[[Value], Value] = lambda whole: whole

    def __post_init__(self) -> None:
        self._inner = self.type.item if isinstance(self.type, OptionalType) else self.type
        self._renamed = self.finite_only and not is_finite(self.type)
        self._children: dict[object, Place] = {}
        self._atoms: dict[object, Fact] = {}

    def show(self, value: Value) -> str:
        return "absent" if value is ABSENT else show(value, self.type)

    def read(self, data: Any, facts: list[Fact]) -> None:
        """Add what the JSON data says. An object for a table or dataclass may leave parts out."""
        is_atom = type(data) in (int, str)
        if is_atom and (known := self._atoms.get(data)):
            facts.append(known)
            return
        try:
            parts = self._parts(data, facts)
            if parts is not None:
                for place, part in parts:
                    place.read(part, facts)
            elif self._renamed and data is not None:
                self.reading.not_compared.add(self.text)
            else:
                facts.append((self, from_json(data, self.type, self.reading.counts)))
                if is_atom and len(self._atoms) < _MOST_ATOMS:
                    self._atoms[data] = facts[-1]
        except ValueError as error:
            raise Unreadable(f"{self.text}: {error}") from None

    def _parts(self, data: Any, facts: list[Fact]) -> Iterable[tuple["Place", Any]] | None:
        kind = self._inner
        if isinstance(kind, TableType) and isinstance(data, dict):
            keys = data if data.keys() <= self._children.keys() else self._node_keys(data)
            return [(self._entry(key, kind), data[key]) for key in keys]
        if isinstance(kind, RecordType) and isinstance(data, dict | str):
            return self._fields(data, kind, facts)
        if isinstance(kind, TupleType | TableType) and isinstance(data, list):
            types = kind.parts()
            if isinstance(kind, TableType):
                types = (kind.value,) * self.reading.counts[kind.key.count]
            if data and len(data) == len(types):
                return [(self._item(k, it), data[k]) for k, it in enumerate(types)]
        return None

    def _fields(
        self, data: dict[str, Any] | str, kind: RecordType, facts: list[Fact]
    ) -> list[tuple["Place", Any]]:
        variant = variant_in_json(data, kind)
        if variant and (kind.is_union or kind is not self.type):
            tag = self._child(type, f"type({self.text})", STR, lambda it: type(it).__name__)
            facts.append((tag, variant.name))
        given = data if isinstance(data, dict) else {}
        fields = kind.fields
        if not given.keys() <= fields.keys():
            self.reading.pass_over(given.keys() - {tag_key(kind, "type")}, fields, f"{self.text}.")
        return [
            (self._field(name, it), given[name]) for name, it in fields.items() if name in given
        ]

    def _field(self, name: str, kind: Type) -> "Place":
        return self._children.get(name) or self._child(
            name, f"{self.text}.{name}", kind, lambda it: getattr(it, name, ABSENT)
        )

    def _node_keys(self, keys: Collection[str]) -> Collection[str]:
        """A word beside the nodes is an extra key. Words alone may be meant as the nodes."""
        numbered = [key for key in keys if any(map(str.isdigit, key))] or keys
        self.reading.pass_over(keys, numbered, f"{self.text}.")
        return numbered

    def _entry(self, key: str, table: TableType) -> "Place":
        if key in self._children:
            return self._children[key]
        node = from_json(key, table.key, self.reading.counts)
        return self._children.setdefault(str(node), self._item(node, table.value))

    def _item(self, k: int, kind: Type) -> "Place":
        return self._children.get(k) or self._child(
            k, f"{self.text}[{k}]", kind, lambda it: it[k] if isinstance(it, tuple) else ABSENT
        )

    def _child(self, key: object, text: str, kind: Type, step: Callable[[Any], Any]) -> "Place":
        if key not in self._children:
            outer = self.get
            self._children[key] = Place(
                text, kind, self.position, self.reading, self.finite_only, lambda v: step(outer(v))
            )
        return self._children[key]
