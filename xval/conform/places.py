"""Reads the arguments and variables in a line of a log, which may each be given only in part.

What the line says becomes a list of facts, each that some part has some value.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from translator.ir.datatypes import (
    INT,
    STR,
    OptionalType,
    RecordType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.traversal import is_finite
from translator.ir.values import Value, show, variant_in_json
from xval.conform.spelling import Spelling, Unreadable
from xval.conform.steps.history import flattener, hides_long

Fact: TypeAlias = tuple["Place", Value]
Sieve: TypeAlias = Callable[[Sequence[Value], tuple[Fact, ...]], list[Value]]

ABSENT = object()
"""What a place holds when the value around it is None or another variant."""
PARTIAL = object()
"""What is read of a value that the log does not give in full."""

_MOST_ATOMS = 64


def _item(whole: Value, position: int) -> Value:
    return whole[position] if isinstance(whole, tuple) else ABSENT


_SCOPE = {"ABSENT": ABSENT, "item": _item}


@dataclass(eq=False)
class Place:
    """An argument or state variable, or a part of one.

    `code` is Python that takes it from `whole`, a state or the tuple of a step's arguments. With
    `finite_only`, what a reduction may rename is not compared.
    """

    text: str
    type: Type
    code: str
    spelling: Spelling
    finite_only: bool = False
    may_be_absent: bool = False

    def __post_init__(self) -> None:
        self._inner = self.type.item if isinstance(self.type, OptionalType) else self.type
        self._renamed = self.finite_only and not is_finite(self.type)
        self._is_int = self.type == INT and not self._renamed
        self._children: dict[object, Place] = {}
        self._atoms: dict[object, Fact] = {}
        self._fields: dict[str, tuple[str, Place]] = {}
        """By label, for the usual dataclass: one that is in no union, and is not optional."""
        if isinstance(self.type, RecordType) and not self.type.is_union:
            self._make = self.type.variants[0].cls
            for label, (name, kind) in self.type.variants[0].attributes.items():
                self._fields[label] = name, self._field(label, name, kind)

    @cached_property
    def get(self) -> Callable[[Value], Value]:
        take, flatten = eval(f"lambda whole: {self.code}", dict(_SCOPE)), flattener(self.type)
        return lambda whole: ABSENT if (value := take(whole)) is ABSENT else flatten(value)

    def show(self, value: Value) -> str:
        return "absent" if value is ABSENT else show(value, self.type)

    def read(self, data: Any, facts: list[Fact]) -> Value:
        """Add what the JSON data says, and return the value, or `PARTIAL`."""
        form = type(data)
        if form is int and self._is_int:
            facts.append((self, data))
            return data
        if form is dict and self._fields and data.keys() == self._fields.keys():
            values = {}
            for label, (name, place) in self._fields.items():
                values[name] = place.read(data[label], facts)
            return PARTIAL if PARTIAL in values.values() else self._make(**values)
        is_atom = form is int or form is str
        if is_atom and (known := self._atoms.get(data)):
            facts.append(known)
            return known[1]
        try:
            data, kind = self.spelling.unwrapped(data, self.type), self._inner
            if isinstance(kind, RecordType) and isinstance(data, dict | str):
                return self._record(data, kind, facts)
            if isinstance(kind, TableType) and isinstance(data, dict):
                for key, part in data.items():
                    if entry := self._children.get(key) or self._entry(key, kind):
                        entry.read(part, facts)
                return PARTIAL
            if isinstance(data, list) and data and len(data) == len(types := self._item_types()):
                items = [self._item(k, it).read(data[k], facts) for k, it in enumerate(types)]
                return PARTIAL if PARTIAL in items else tuple(items)
            if self._renamed and data is not None:
                self.spelling.not_compared.add(self.text)
                return PARTIAL
            value = self.spelling.value(data, self.type)
        except ValueError as error:
            raise Unreadable(f"{self.text}: {error}") from None
        facts.append((self, value))
        if is_atom and len(self._atoms) < _MOST_ATOMS:
            self._atoms[data] = facts[-1]
        return value

    def _item_types(self) -> tuple[Type, ...]:
        kind = self._inner
        if isinstance(kind, TableType):
            return (kind.value,) * int(self.spelling.counts[kind.key.count])
        return kind.items if isinstance(kind, TupleType) else ()

    def _record(self, data: dict[str, Any] | str, kind: RecordType, facts: list[Fact]) -> Value:
        variant = variant_in_json(data, kind)
        if variant and (kind.is_union or kind is not self.type):
            tag = self._child(type, f"type({self.text})", STR, f"type({self.code}).__name__")
            facts.append((tag, variant.name))
        given = self.spelling.fields(data, kind, f"{self.text}.") if isinstance(data, dict) else []
        values = {it.name: self._field(*it[:3]).read(it.data, facts) for it in given}
        is_whole = variant and len(values) == len(variant.fields) and PARTIAL not in values.values()
        return variant.cls(**values) if variant and is_whole else PARTIAL

    def _field(self, label: str, name: str, kind: Type) -> "Place":
        code = f"getattr({self.code}, {name!r}, ABSENT)"
        return self._child(name, f"{self.text}.{label}", kind, code, True)

    def _entry(self, key: str, table: TableType) -> "Place | None":
        try:
            node = self.spelling.node(key, table.key)
        except ValueError:
            if key not in self.spelling.settings.ignore:
                raise
            self.spelling.note_ignored(f"{self.text}.{key}")
            return None
        entry = self._item(node, table.value)
        if len(self._children) < 4 * self.spelling.counts[table.key.count]:
            self._children[key] = entry
        return entry

    def _item(self, k: int, kind: Type) -> "Place":
        unsure = self.may_be_absent or self._inner is not self.type
        code = f"item({self.code}, {k})" if unsure else f"{self.code}[{k}]"
        return self._children.get(k) or self._child(k, f"{self.text}[{k}]", kind, code, unsure)

    def _child(
        self, key: object, text: str, kind: Type, code: str, may_be_absent: bool = False
    ) -> "Place":
        if key not in self._children:
            child = Place(text, kind, code, self.spelling, self.finite_only, may_be_absent)
            self._children[key] = child
        return self._children[key]


@lru_cache(maxsize=4096)
def sieve(places: tuple[Place, ...]) -> Sieve:
    """Keeps the states, or tuples of arguments, of which facts about these places are true."""
    parts = (
        f"facts[{k}][0].get(whole)" if hides_long(place.type) else place.code
        for k, place in enumerate(places)
    )
    test = " and ".join(f"{part} == facts[{k}][1]" for k, part in enumerate(parts))
    scope: dict[str, Any] = dict(_SCOPE)
    # A comprehension would cost a call more, for each line of the log.
    source = f"""def sieve(wholes, facts):
        kept = []
        for whole in wholes:
            if {test}: kept.append(whole)
        return kept"""
    exec(source, scope)
    found: Sieve = scope["sieve"]
    return found


def mismatches(facts: Sequence[Fact], whole: Value) -> list[Fact]:
    return [(place, value) for place, value in facts if place.get(whole) != value]
