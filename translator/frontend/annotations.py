"""From Python's annotations to the types of the IR."""

import dataclasses
import sys
import typing
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from enum import Enum, Flag
from itertools import combinations
from types import NoneType, UnionType
from typing import Any, Literal, NewType, get_args, get_origin

from translator.errors import Location, SpecError, one
from translator.frontend import classes, hooks
from translator.frontend.classes import is_record_class
from translator.frontend.language import import_advice, site_of, types_among
from translator.frontend.loader import SPEC_MODULE
from translator.frontend.mistakes import Consequence, raise_together
from translator.frontend.signatures import annotations_of
from translator.frontend.sources import Sources
from translator.immutable import immutable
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
    is_mutable,
)

SUPPORTED = (
    "Use int, bool, str, a kind of node, an Enum, a Literal, a dataclass, a NamedTuple, a union of "
    "those two, X | None, or tuple, set, frozenset, list, deque or dict with the types of their "
    "items."
)


class Revised(Exception):
    """A type that is already in use turns out to need another form, so lowering starts again."""


@immutable(eq=False)
class Discoveries:
    """What decides the form of types, learnt anywhere in the spec and kept between attempts."""

    unions: dict[type, tuple[type, ...]] = dataclasses.field(default_factory=dict)
    union_names: dict[frozenset[type], str] = dataclasses.field(default_factory=dict)
    partial_dicts: set[str] = dataclasses.field(default_factory=set)
    bases_made: set[type] = dataclasses.field(default_factory=set)
    changed: set[type] = dataclasses.field(default_factory=set)


@immutable()
class Unreadable:
    """Stands for an annotation that raises. It is reported where its type is first needed."""

    error: Exception

    def at(self, location: Location) -> SpecError:
        advice = import_advice(self.error.name or "") if isinstance(self.error, NameError) else ""
        problem = f"an annotation cannot be read: {self.error}"
        return SpecError(
            location, problem, advice or "Check its spelling, and define or import it."
        )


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


def _types_near(owner: Any, spec: type) -> dict[str, Any]:
    nearby = {**local_types(spec), spec.__name__: spec} if "<locals>" in owner.__qualname__ else {}
    for base in reversed(spec.__mro__):
        if f"{owner.__qualname__}.".startswith(f"{base.__qualname__}."):
            nearby |= types_among(vars(base))
    return nearby


def _is_resolved(annotation: Any) -> bool:
    """Whether it holds no name that has yet to be looked up."""
    if get_origin(annotation) in (set, frozenset, list, dict, tuple, UnionType):
        return all(map(_is_resolved, get_args(annotation)))
    return isinstance(annotation, type | NewType)


def _own_hints(owner: Any, global_names: dict[str, Any], spec: type) -> dict[str, Any]:
    hints: dict[str, Any] = {}
    for name, annotation in annotations_of(owner).items():
        if annotation is None or _is_resolved(annotation):
            hints[name] = NoneType if annotation is None else annotation
            continue
        alone = type("Alone", (), {"__annotations__": {name: annotation}})
        try:
            hints |= typing.get_type_hints(alone, global_names, _types_near(owner, spec))
        except Exception as error:
            hints[name] = Unreadable(error)
    return hints


def hints_of(owner: Any, spec: type) -> dict[str, Any]:
    """The annotations of a class or function that the spec class uses."""
    if not isinstance(owner, type):
        return _own_hints(owner, owner.__globals__, spec)
    hints: dict[str, Any] = {}
    for base in reversed(owner.__mro__):
        hints |= _own_hints(base, _module_names(base, spec), spec)
    return hints


def union_members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (typing.Union, UnionType) else ()


def named_members(annotation: Any) -> tuple[type, ...]:
    """The dataclasses that an annotation names at its top level."""
    annotation = getattr(annotation, "__value__", annotation)
    if members := union_members(annotation):
        return tuple(cls for member in members for cls in named_members(member))
    return (annotation,) if is_record_class(annotation) else ()


def literal_values(annotation: Any) -> tuple[Any, ...]:
    """All values of a `Literal`, or of a union of them and None. Empty for any other type."""
    annotation = getattr(annotation, "__value__", annotation)
    if members := union_members(annotation):
        each = [(None,) if it is NoneType else literal_values(it) for it in members]
        return tuple(value for values in each for value in values) if all(each) else ()
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def _instead(annotation: Any) -> str:
    origin = get_origin(annotation) or annotation
    if annotation in (set, frozenset, list, deque, tuple, dict):
        example = "dict[Node, int]" if annotation is dict else f"{annotation.__name__}[int]"
        return f"Say what it holds, as in {example.replace('tuple[int', 'tuple[int, int')}."
    if isinstance(origin, type) and origin.__module__.startswith("collections"):
        return "Use a plain list, deque, set, dict or Counter."
    if type(annotation) is type and annotation.__module__ != "builtins":
        return "Mark it @dataclass, or make it an Enum. A spec is not a value."
    return SUPPORTED


class Types:
    def __init__(self, spec: type, sources: Sources, known: Discoveries) -> None:
        self._spec = spec
        self.kinds: dict[object, NodeType] = {}
        self._sources = sources
        self._known = known
        self._records: dict[type, RecordType] = {}
        self._uncounted: set[object] = set()
        self._open: set[type] = set()
        self._names: dict[str, object] = {}

    def learn_aliases(self, names: Mapping[str, Any]) -> None:
        """Give unions the names that their module gives them."""
        for name, value in list(names.items()):
            members = union_members(getattr(value, "__value__", value))
            if members and all(map(is_record_class, members)):
                self._known.union_names.setdefault(frozenset(members), name)
                self._unite(members)

    def resolve(self, annotation: Any, at: Location) -> Type:
        if isinstance(annotation, Unreadable):
            raise annotation.at(at)
        if type(annotation).__name__ == "TypeAliasType":
            return self.resolve(annotation.__value__, at)
        origin, args = get_origin(annotation), get_args(annotation)
        if values := literal_values(annotation):
            return self._literal(values, at)
        if members := union_members(annotation):
            return self._union(members, at)
        if isinstance(annotation, NewType):
            return self._node(annotation, at)
        if origin in (set, frozenset) and len(args) == 1:
            return SetType(self.hashable(self.resolve(args[0], at), at), origin is frozenset)
        if origin is list and len(args) == 1:
            return ListType(self.resolve(args[0], at))
        if origin is deque and len(args) == 1:
            return ListType(self.resolve(args[0], at), form="deque")
        if origin is tuple and len(args) == 2 and args[1] is Ellipsis:
            return ListType(self.immutable(self.resolve(args[0], at), at), frozen=True)
        if origin is tuple and len(args) >= 2:
            return TupleType(tuple(self.immutable(self.resolve(arg, at), at) for arg in args))
        if origin is Counter and len(args) == 1:
            return DictType(self.hashable(self.resolve(args[0], at), at), INT, is_counter=True)
        if origin is dict and len(args) == 2:
            key = self.hashable(self.resolve(args[0], at), at)
            return self.dict_of(key, self.resolve(args[1], at), at)
        if origin is None and isinstance(annotation, type):
            if annotation in (bool, int, str):
                return {bool: BOOL, int: INT, str: STR}[annotation]
            if issubclass(annotation, Enum) and not issubclass(annotation, Flag):
                return self._enum(annotation, at)
            if is_record_class(annotation):
                return self.record(annotation, at)
        shown = annotation.__name__ if type(annotation) is type else str(annotation)
        shown = shown.replace(f"{SPEC_MODULE}.", "")
        raise SpecError(at, f"the type {shown} is not supported", _instead(annotation))

    def immutable(self, kind: Type, at: Location) -> Type:
        if is_mutable(kind):
            advice = "Use frozenset[X] for a set and tuple[X, ...] for a list."
            if isinstance(kind, RecordType):
                advice = "Write @dataclass(frozen=True)."
            problem = (
                f"{kind} can change, so it cannot be in a set, tuple, frozen dataclass or dict key"
            )
            raise SpecError(at, problem, advice)
        return kind

    def hashable(self, kind: Type, at: Location) -> Type:
        if not classes.is_hashable(self.immutable(kind, at)):
            problem = f"Python cannot hash {one(kind)}, so it cannot be in a set or dict key"
            raise SpecError(at, problem, "Write @dataclass(frozen=True).")
        return kind

    def allow_changes(self, kind: RecordType) -> None:
        changeable = {it.written for it in kind.variants if classes.can_change(it.written)}
        if not changeable <= self._known.changed:
            self._known.changed.update(changeable)
            raise Revised

    def methods_named(self, name: str) -> list[object]:
        """Those of the record classes that are known so far."""
        return [getattr(cls, name) for cls in self._known.unions if hasattr(cls, name)]

    def dict_of(self, key: Type, value: Type, at: Location) -> TableType | DictType:
        """A dict keyed by nodes is a table until the one written here is seen to lack a key."""
        loose = DictType(key, value)
        origin = f"{at.path}:{at.line}: {loose}"
        if isinstance(key, NodeType) and origin not in self._known.partial_dicts:
            return TableType(key, value, origin)
        return loose

    def allow_missing_keys(self, kind: Type) -> None:
        if isinstance(kind, TableType) and kind.origin not in self._known.partial_dicts:
            self._known.partial_dicts.add(kind.origin)
            raise Revised

    def unify(self, a: Type, b: Type) -> None:
        """Two types of one name meet: where one may lack keys, so may the other."""
        if type(a) is not type(b):
            self.allow_missing_keys(a if isinstance(a, TableType) else b)
        for parts in zip(a.parts(), b.parts(), strict=False):
            self.unify(*parts)

    def made(self, cls: type, at: Location) -> RecordType:
        """As `record`, for a class that has values. A base class has none until one is made."""
        record = self.record(cls, at)
        if all(variant.written is not cls for variant in record.variants):
            self._known.bases_made.add(cls)
            raise Revised
        return record

    def record(self, cls: type, at: Location) -> RecordType:
        if cls in self._records:
            return self._records[cls]
        self._unite([cls])
        family = self._known.unions[cls]
        at = self._sources.locate(cls) or at
        if self._open.intersection(family):
            raise SpecError(at, f"{cls.__name__} contains itself", "Use a tuple[X, ...] instead.")
        members = [it for it in family if it in self._known.bases_made or not classes.is_base(it)]
        self._open.update(family)
        try:
            fields = {member: self._fields(member, at) for member in members}
        finally:
            self._open.difference_update(family)
        record = RecordType(
            self._name_of(family, members), classes.variants_of(fields, self._known.changed)
        )
        for variant in record.variants:
            for label in sorted(record.labels.difference(variant.labels)):
                if hasattr(variant.written, label) and not hasattr(tuple, label):
                    raise SpecError(
                        self._sources.locate(variant.written, label) or at,
                        f"within {record}, {label} is both a field and another attribute",
                        "Make it a field of each, or rename it.",
                    )
        self._check_told_apart(members, at)
        self._claim_name(record.name, family, at)
        self._records.update(dict.fromkeys(family, record))
        return record

    def _name_of(self, family: tuple[type, ...], members: list[type]) -> str:
        bases = [base for base in family if all(issubclass(it, base) for it in members)]
        shared = bases[0].__name__ if bases and len(members) > 1 else ""
        alias = self._known.union_names.get(frozenset(members))
        return alias or shared or "Or".join(it.__name__ for it in members)

    def _fields(self, cls: Any, at: Location) -> dict[str, Type]:
        at = self._sources.locate(cls) or at
        hooks.check_record(cls, self._sources, at)
        hints = hints_of(cls, self._spec)
        fields, errors = {}, []
        for name in classes.field_names(cls):
            line = self._sources.locate(cls, name) or at
            if name not in hints:
                raise SpecError(line, f"{name} has no type", "Use typing.NamedTuple.")
            try:
                kind = self.resolve(hints[name], line)
                fields[name] = kind if classes.can_change(cls) else self.immutable(kind, line)
            except SpecError as error:
                errors += [error, *error.others]
        raise_together(errors)
        return fields

    def _check_told_apart(self, members: list[type], at: Location) -> None:
        """Python compares named tuples as tuples, whatever their classes."""
        rows = {
            cls: [literal_values(hint) for hint in hints_of(cls, self._spec).values()]
            for cls in members
            if issubclass(cls, tuple)
        }
        for (a, row), (b, other) in combinations(rows.items(), 2):
            columns = zip(row, other, strict=False)
            if len(row) == len(other) and not any(x and y and not {*x} & {*y} for x, y in columns):
                raise SpecError(
                    self._sources.locate(b) or at,
                    f"Python compares {a.__name__} and {b.__name__} as plain tuples of one length",
                    "Make each a @dataclass(frozen=True), so that the two are never equal.",
                )

    def _literal(self, values: tuple[Any, ...], at: Location) -> Type:
        kinds = {type(value) for value in values if value is not None}
        if len(kinds) != 1:
            raise SpecError(at, "the values of a Literal must be of one type", "Use an Enum.")
        kind = self.resolve(kinds.pop(), at)
        return OptionalType(kind) if None in values else kind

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
            refusal = Consequence if kind in self._uncounted else SpecError
            self._uncounted.add(kind)
            raise refusal(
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
            if not all(map(is_record_class, present)):
                raise SpecError(
                    at,
                    "a union can hold only dataclasses, named tuples and None",
                    "Wrap each alternative in a frozen dataclass.",
                )
            self._unite(present)
        kind = self.resolve(present[0], at)
        is_optional = isinstance(kind, OptionalType)
        return OptionalType(kind) if NoneType in members and not is_optional else kind

    def _unite(self, given: Iterable[type]) -> None:
        unions = self._known.unions
        members = tuple(
            dict.fromkeys(it for cls in given for it in unions.get(cls) or classes.family_of(cls))
        )
        if set(members) != set(unions.get(members[0], ())):
            unions.update(dict.fromkeys(members, members))
            if any(member in self._records or member in self._open for member in members):
                raise Revised
