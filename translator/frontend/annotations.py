"""From Python's annotations to the types of the IR."""

import dataclasses
import inspect
import sys
import typing
from collections.abc import Iterable, Mapping
from enum import Enum, Flag
from types import NoneType, UnionType
from typing import Any, Literal, NewType, get_args, get_origin

from translator.errors import Location, SpecError
from translator.frontend import hooks
from translator.frontend.language import import_advice, site_of, types_among
from translator.frontend.loader import SPEC_MODULE
from translator.frontend.sources import Sources
from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
    DictType,
    EnumType,
    ListType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
    Variant,
    is_mutable,
)

SUPPORTED = (
    "Use int, bool, str, a kind of node, an Enum, a frozen dataclass, a union of dataclasses, "
    "X | None, or tuple, set, frozenset, list or dict with the types of their items."
)


class Revised(Exception):
    """A type that is already in use turns out to need another form, so lowering starts again."""


@dataclasses.dataclass
class Discoveries:
    """What decides the form of types, learnt anywhere in the spec and kept between attempts."""

    unions: dict[type, tuple[type, ...]] = dataclasses.field(default_factory=dict)
    union_names: dict[frozenset[type], str] = dataclasses.field(default_factory=dict)
    partial_dicts: set[str] = dataclasses.field(default_factory=set)


def local_types(cls: type) -> dict[str, Any]:
    """The types of the functions in which a spec and its bases were defined."""
    sites = filter(None, map(site_of, reversed(cls.__mro__)))
    return {name: kind for found in sites for name, kind in found.local_types.items()}


def _module_names(cls: type, spec: type) -> dict[str, Any]:
    """A script or a notebook need not be in sys.modules, where `typing` would look."""
    site = site_of(cls) or site_of(spec)
    if site and site.global_names.get("__name__") == cls.__module__:
        return site.global_names
    return getattr(sys.modules.get(cls.__module__), "__dict__", {})


def _own_hints(owner: Any, global_names: dict[str, Any], spec: type) -> dict[str, Any]:
    nearby = {**local_types(spec), spec.__name__: spec} if "<locals>" in owner.__qualname__ else {}
    for base in reversed(spec.__mro__):
        if f"{owner.__qualname__}.".startswith(f"{base.__qualname__}."):
            nearby |= types_among(vars(base))
    alone = type("Alone", (), {"__annotations__": inspect.get_annotations(owner)})
    return typing.get_type_hints(alone, global_names, nearby)


def hints_of(owner: Any, spec: type, location: Location) -> dict[str, Any]:
    """The annotations of a class or function that the spec class uses."""
    try:
        if not isinstance(owner, type):
            return _own_hints(owner, owner.__globals__, spec)
        hints: dict[str, Any] = {}
        for base in reversed(owner.__mro__):
            hints |= _own_hints(base, _module_names(base, spec), spec)
        return hints
    except Exception as error:
        advice = import_advice(error.name or "") if isinstance(error, NameError) else ""
        raise SpecError(location, f"an annotation cannot be read: {error}", advice) from None


def union_members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (typing.Union, UnionType) else ()


def named_members(annotation: Any) -> tuple[type, ...]:
    """The dataclasses that an annotation names at its top level."""
    annotation = getattr(annotation, "__value__", annotation)
    if members := union_members(annotation):
        return tuple(cls for member in members for cls in named_members(member))
    is_record = isinstance(annotation, type) and dataclasses.is_dataclass(annotation)
    return (annotation,) if is_record else ()


def _instead(annotation: Any) -> str:
    origin = get_origin(annotation) or annotation
    if origin is Literal:
        return "Use an Enum."
    if annotation in (set, frozenset, list, tuple, dict):
        example = "dict[Node, int]" if annotation is dict else f"{annotation.__name__}[int]"
        return f"Say what it holds, as in {example.replace('tuple[int', 'tuple[int, int')}."
    if isinstance(origin, type) and origin.__module__.startswith("collections"):
        return "Use a plain list, set or dict."
    if hasattr(annotation, "_fields"):
        return "Make it a @dataclass(frozen=True) instead of a NamedTuple."
    if type(annotation) is type and annotation.__module__ != "builtins":
        return "Mark it @dataclass(frozen=True), or make it an Enum. A spec is not a value."
    return SUPPORTED


class Types:
    def __init__(self, spec: type, sources: Sources, known: Discoveries) -> None:
        self._spec = spec
        self.kinds: dict[object, NodeType] = {}
        self._sources = sources
        self._known = known
        self._records: dict[type, RecordType] = {}
        self._open: set[type] = set()
        self._names: dict[str, object] = {}

    def learn_aliases(self, names: Mapping[str, Any]) -> None:
        """Give unions the names that their module gives them."""
        for name, value in list(names.items()):
            members = union_members(getattr(value, "__value__", value))
            if members and all(dataclasses.is_dataclass(member) for member in members):
                self._known.union_names.setdefault(frozenset(members), name)
                self._unite(members)

    def resolve(self, annotation: Any, at: Location) -> Type:
        if type(annotation).__name__ == "TypeAliasType":
            return self.resolve(annotation.__value__, at)
        origin, args = get_origin(annotation), get_args(annotation)
        if members := union_members(annotation):
            return self._union(members, at)
        if isinstance(annotation, NewType):
            return self._node(annotation, at)
        if origin in (set, frozenset) and len(args) == 1:
            return SetType(self.immutable(self.resolve(args[0], at), at), origin is frozenset)
        if origin is list and len(args) == 1:
            return ListType(self.resolve(args[0], at))
        if origin is tuple and len(args) == 2 and args[1] is Ellipsis:
            return ListType(self.immutable(self.resolve(args[0], at), at), frozen=True)
        if origin is tuple and len(args) >= 2:
            return TupleType(tuple(self.immutable(self.resolve(arg, at), at) for arg in args))
        if origin is dict and len(args) == 2:
            key = self.immutable(self.resolve(args[0], at), at)
            return self.dict_of(key, self.resolve(args[1], at))
        if origin is None and isinstance(annotation, type):
            if annotation in (bool, int, str):
                return {bool: BOOL, int: INT, str: STR}[annotation]
            if issubclass(annotation, Enum) and not issubclass(annotation, Flag):
                return self._enum(annotation, at)
            if dataclasses.is_dataclass(annotation):
                return self.record(annotation, at)
        shown = annotation.__name__ if type(annotation) is type else str(annotation)
        shown = shown.replace(f"{SPEC_MODULE}.", "")
        raise SpecError(at, f"the type {shown} is not supported", _instead(annotation))

    def immutable(self, kind: Type, at: Location) -> Type:
        if is_mutable(kind):
            raise SpecError(
                at,
                f"{kind} can change, so it cannot be in a set, tuple, dataclass or dict key",
                "Use frozenset[X] for a set and tuple[X, ...] for a list.",
            )
        return kind

    def dict_of(self, key: Type, value: Type) -> TableType | DictType:
        """A dict keyed by nodes is a table until the spec is seen to leave out a key."""
        loose = DictType(key, value)
        if isinstance(key, NodeType) and str(loose) not in self._known.partial_dicts:
            return TableType(key, value)
        return loose

    def allow_missing_keys(self, kind: Type) -> None:
        if isinstance(kind, TableType):
            self._known.partial_dicts.add(str(kind))
            raise Revised

    def record(self, cls: type, at: Location) -> RecordType:
        if cls in self._records:
            return self._records[cls]
        members = self._known.unions.get(cls, (cls,))
        at = self._sources.locate(cls) or at
        if self._open.intersection(members):
            raise SpecError(at, f"{cls.__name__} contains itself", "Use a tuple[X, ...] instead.")
        self._open.update(members)
        variants = tuple(self._variant(member, at) for member in members)
        self._open.difference_update(members)
        name = self._known.union_names.get(frozenset(members))
        record = RecordType(name or "Or".join(it.name for it in variants), variants)
        for variant in variants:
            for field, kind in variant.fields:
                if str(kind) != str(record.fields[field]):
                    raise SpecError(
                        self._sources.locate(variant.cls, field) or at,
                        f"within {record}, {field} is both {kind} and {record.fields[field]}",
                        "Give one of the two fields another name.",
                    )
            for field in record.fields.keys() - dict(variant.fields):
                if hasattr(variant.cls, field):
                    raise SpecError(
                        self._sources.locate(variant.cls, field) or at,
                        f"within {record}, {field} is both a field and another attribute",
                        "Make it a field of each, or rename it.",
                    )
        self._claim_name(record.name, members, at)
        self._records.update(dict.fromkeys(members, record))
        return record

    def _variant(self, cls: Any, at: Location) -> Variant:
        at = self._sources.locate(cls) or at
        hooks.check_dataclass(cls, self._sources, at)
        hints = hints_of(cls, self._spec, at)
        fields = []
        for field in dataclasses.fields(cls):
            line = self._sources.locate(cls, field.name) or at
            fields.append((field.name, self.immutable(self.resolve(hints[field.name], line), line)))
        return Variant(cls, tuple(fields))

    def _enum(self, cls: type[Enum], at: Location) -> Type:
        if self._names.get(cls.__name__) is not cls:
            at = self._sources.locate(cls) or at
            hooks.check_enum(cls, self._sources, at)
            self._claim_name(cls.__name__, cls, at)
        return EnumType(cls)

    def _claim_name(self, name: str, owner: object, at: Location) -> None:
        if self._names.setdefault(name, owner) != owner:
            raise SpecError(at, f"two types are named {name}", "Rename one of them.")

    def _node(self, kind: Any, at: Location) -> Type:
        if kind not in self.kinds:
            raise SpecError(
                at,
                f"no parameter says how many of {kind.__name__} there are",
                f"Add to the spec: {kind.__name__.lower()}s: Nodes[{kind.__name__}] = parameter()"
                " (a NewType is a kind of node; for other values use a plain alias).",
            )
        self._claim_name(kind.__name__, kind, at)
        return self.kinds[kind]

    def _union(self, members: tuple[Any, ...], at: Location) -> Type:
        present = [member for member in members if member is not NoneType]
        if len(present) > 1:
            if not all(dataclasses.is_dataclass(member) for member in present):
                raise SpecError(
                    at,
                    "a union can hold only dataclasses and None",
                    "Wrap each alternative in a frozen dataclass.",
                )
            self._unite(present)
        kind = self.resolve(present[0], at)
        is_optional = isinstance(kind, OptionalType)
        return OptionalType(kind) if NoneType in members and not is_optional else kind

    def _unite(self, classes: Iterable[type]) -> None:
        unions = self._known.unions
        members = tuple(
            dict.fromkeys(member for cls in classes for member in unions.get(cls, (cls,)))
        )
        if set(members) != set(unions.get(members[0], ())):
            unions.update(dict.fromkeys(members, members))
            if any(member in self._records or member in self._open for member in members):
                raise Revised
