"""Frozen values: the one hashable form in which every engine's states are compared.

Scalars, nodes (as ints), enum members, dataclasses, tuples and None stand for themselves. A set
is a frozenset, a list a tuple, a table the tuple of its values in node order, and any other dict
a frozenset of (key, value) pairs. A dataclass that can change has a frozen stand-in.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import lru_cache
from itertools import starmap
from operator import call
from typing import Any, TypeAlias

from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
    DictType,
    EnumType,
    ListType,
    MapType,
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

Value: TypeAlias = Any
Converter: TypeAlias = Callable[[Any], Any]

LARGEST_INT = 2**31 - 1
"""TLC's integers have 32 bits."""


def is_frozen_already(kind: Type) -> bool:
    """Whether a live Python value of this type is its own frozen form."""
    records = (part for part in kind.walk() if isinstance(part, RecordType))
    variants = (variant for record in records for variant in record.variants)
    return not is_mutable(kind) and all(it.cls is it.written for it in variants)


def freezer(kind: Type) -> Converter:
    """The function from a live Python value of this type to its frozen form."""
    match kind:
        case _ if is_frozen_already(kind):
            return _as_it_is
        case SetType(item):
            return _collecting(frozenset, item, freezer)
        case ListType(item):
            return _collecting(tuple, item, freezer)
        case TableType(_, value) if is_frozen_already(value):
            return lambda table: tuple([table[node] for node in range(len(table))])
        case TableType(_, value):
            freeze = freezer(value)
            return lambda table: tuple([freeze(table[node]) for node in range(len(table))])
        case DictType():
            freeze = _collecting(frozenset, TupleType(kind.parts()), freezer)
            return lambda entries: freeze(entries.items())
        case RecordType(_, variants):
            makers = {
                it.written: _copier(it, it.labels, it.cls, dict(it.fields), freezer)
                for it in variants
            }
            return lambda record: makers[type(record)](record)
    return _through(kind, freezer)


def thawer(kind: Type) -> Converter:
    """The function from a frozen value of this type to a live one that shares nothing mutable."""
    match kind:
        case _ if is_frozen_already(kind):
            return _as_it_is
        case SetType(item, frozen):
            return _collecting(frozenset if frozen else set, item, thawer)
        case ListType(item, frozen, form):
            return _collecting(
                tuple if frozen else deque if form == "deque" else list, item, thawer
            )
        case TableType(_, value) if is_frozen_already(value):
            return lambda table: dict(enumerate(table))
        case TableType(_, value):
            thaw = thawer(value)
            return lambda table: dict(enumerate(map(thaw, table)))
        case DictType(is_counter=is_counter):
            thaw = _collecting(dict, TupleType(kind.parts()), thawer)
            return (lambda entries: Counter(thaw(entries))) if is_counter else thaw
        case RecordType(_, variants):
            makers = {
                it.cls: _copier(it, dict(it.fields), it.written, it.labels, thawer)
                for it in variants
            }
            return lambda record: makers[type(record)](record)
    return _through(kind, thawer)


def _as_it_is(value: Value) -> Value:
    return value


def _collecting(
    collect: Converter, item: Type, converter: Callable[[Type], Converter]
) -> Converter:
    convert = converter(item)
    return collect if convert is _as_it_is else lambda items: collect(map(convert, items))


def _copier(
    variant: Variant,
    old_names: Iterable[str],
    cls: type,
    new_names: Iterable[str],
    converter: Callable[[Type], Converter],
) -> Converter:
    converters = (converter(kind) for _, kind in variant.fields)
    fields = list(zip(old_names, new_names, converters, strict=True))
    return lambda value: cls(**{new: convert(getattr(value, old)) for old, new, convert in fields})


def _through(kind: Type, converter: Callable[[Type], Converter]) -> Converter:
    parts = [converter(part) for part in kind.parts()]
    if isinstance(kind, TupleType):
        return lambda items: tuple([convert(it) for convert, it in zip(parts, items, strict=True)])
    (convert,) = parts
    return lambda value: None if value is None else convert(value)


def admit(given: Any, kind: Type, counts: Mapping[str, int] | None = None) -> Value:
    """Freeze a value that a person wrote, or raise ValueError if it is not of this type.

    A list may stand for a table or a set, and a member's name for an enum member. With `counts`,
    the number of nodes of each kind, nodes must be in range and tables complete.
    """

    def each(items: Iterable[Any], item: Type) -> list[Value]:
        return [admit(it, item, counts) for it in items]

    is_series = isinstance(given, Sequence) and not isinstance(given, str)
    match kind:
        case OptionalType(item):
            return None if given is None else admit(given, item, counts)
        case NodeType(_, count) if type(given) is int and given >= 0:
            if counts is None or given < counts[count]:
                return given
            raise ValueError(f"there is no {kind} {given} when {count} is {counts[count]}")
        case EnumType(cls) if isinstance(given, cls):
            return given
        case EnumType(cls) if isinstance(given, str) and given in cls.__members__:
            return cls[given]
        case RecordType(_, variants) if any(type(given) is it.written for it in variants):
            variant = kind.variant(type(given))
            fields = variant.attributes.items()
            return variant.cls(
                **{name: admit(getattr(given, label), it, counts) for label, (name, it) in fields}
            )
        case RecordType(_, variants) if any(type(given) is it.cls for it in variants):
            return admit(thawer(kind)(given), kind, counts)
        case TupleType(items) if is_series and len(given) == len(items):
            return tuple(admit(part, item, counts) for part, item in zip(given, items, strict=True))
        case SetType(item) if is_series or isinstance(given, AbstractSet):
            return frozenset(each(given, item))
        case ListType(item) if is_series:
            return tuple(each(given, item))
        case TableType(key, value) if is_series or isinstance(given, Mapping):
            nodes = range(len(given) if counts is None else counts[key.count])
            if len(given) != len(nodes) or not (is_series or set(given) == set(nodes)):
                raise ValueError(f"{given!r} needs one entry for each of the {len(nodes)} {key}s")
            return tuple(each((given[node] for node in nodes), value))
        case DictType(key, value) if isinstance(given, Mapping):
            return frozenset(zip(each(given, key), each(given.values(), value), strict=True))
        case _ if kind == INT and type(given) is int and abs(given) > LARGEST_INT:
            raise ValueError(f"{given} does not fit in TLC's 32-bit integers")
        case _ if (kind, type(given)) in ((INT, int), (BOOL, bool), (STR, str)):
            return given
    raise ValueError(f"{given!r} is not of type {kind}")


def members(value: Value, kind: Type) -> list[Value]:
    """A set's elements, or a table's or dict's (key, value) pairs, in one order everywhere."""
    if isinstance(kind, TableType):
        return list(enumerate(value))
    item = TupleType(kind.parts()) if isinstance(kind, MapType) else kind.parts()[0]
    return sorted(value, key=sort_key_for(item))


def sort_key(value: Value, kind: Type) -> Any:
    return sort_key_for(kind)(value)


@lru_cache(maxsize=1024)
def sort_key_for(kind: Type) -> Converter:
    """A total order on the values of a type that does not depend on hashing."""
    match kind:
        case OptionalType(item):
            key = sort_key_for(item)
            return lambda value: () if value is None else (key(value),)
        case EnumType(cls):
            return list(cls).index
        case RecordType(_, variants):
            by_class = {
                cls: (tag, [(name, sort_key_for(it)) for name, it in variant.fields])
                for tag, variant in enumerate(variants)
                for cls in (variant.cls, variant.written)
            }

            def of_record(record: Value) -> Any:
                tag, fields = by_class[type(record)]
                return tag, [key(getattr(record, name)) for name, key in fields]

            return of_record
        case TupleType(items):
            keys = list(map(sort_key_for, items))
            return lambda value: list(starmap(call, zip(keys, value, strict=True)))
        case ListType(item) | TableType(_, item):
            return _collecting(list, item, sort_key_for)
        case SetType(item):
            return _collecting(sorted, item, sort_key_for)
        case DictType():
            return _collecting(sorted, TupleType(kind.parts()), sort_key_for)
    return _as_it_is


def show(value: Value, kind: Type) -> str:
    """The value as a person would write it in Python."""
    match kind:
        case OptionalType(item):
            return "None" if value is None else show(value, item)
        case EnumType():
            return f"{kind}.{value.name}"
        case RecordType():
            variant = kind.variant(type(value))
            fields = (
                f"{label}={show(getattr(value, name), part)}"
                for label, (name, part) in variant.attributes.items()
            )
            return f"{variant.name}({', '.join(fields)})"
        case TupleType(items):
            return f"({', '.join(map(show, value, items))})"
        case ListType(item, frozen):
            text = ", ".join(show(it, item) for it in value)
            if not frozen:
                return f"[{text}]"
            return f"({text},)" if len(value) == 1 else f"({text})"
        case SetType(item):
            text = ", ".join(show(it, item) for it in members(value, kind))
            return f"{{{text}}}" if value else "set()"
        case MapType(key, item):
            entries = (f"{show(k, key)}: {show(v, item)}" for k, v in members(value, kind))
            return f"{{{', '.join(entries)}}}"
    return repr(value)


def to_json(value: Value, kind: Type) -> Any:
    """The value as JSON data.

    Enum members are names; dataclasses are objects, with "type" in a union; tables are arrays in
    node order; other dicts are arrays of [key, value].
    """
    match kind:
        case OptionalType(item):
            return None if value is None else to_json(value, item)
        case EnumType():
            return value.name
        case RecordType():
            variant = kind.variant(type(value))
            fields = {
                label: to_json(getattr(value, name), part)
                for label, (name, part) in variant.attributes.items()
            }
            return {tag_key(kind, "type"): variant.name, **fields} if kind.is_union else fields
        case TupleType(items):
            return list(map(to_json, value, items))
        case ListType(item) | TableType(_, item):
            return [to_json(it, item) for it in value]
        case SetType(item):
            return [to_json(it, item) for it in members(value, kind)]
        case DictType(key, item):
            return [[to_json(k, key), to_json(v, item)] for k, v in members(value, kind)]
    return value


def from_json(data: Any, kind: Type, counts: Mapping[str, int]) -> Value:
    """The inverse of `to_json`, which also takes other spellings that can mean only one value.

    Raises ValueError. `counts` is the number of nodes of each kind.
    """
    if isinstance(kind, OptionalType):
        return None if data is None else from_json(data, kind.item, counts)
    if kind == INT or isinstance(kind, NodeType):
        is_digits = isinstance(data, str) and data.removeprefix("-").isdecimal()
        data = int(data) if is_digits or (isinstance(data, float) and data.is_integer()) else data
        return data if type(data) is int and kind == INT else admit(data, kind, counts)
    match kind, data:
        case EnumType(cls), str():
            wanted = data.removeprefix(f"{kind}.")
            names = cls.__members__
            close = [it for it in names if it.casefold() == wanted.casefold()]
            if wanted in names or len(close) == 1:
                return cls[wanted if wanted in names else close[0]]
            raise ValueError(f"{data!r} is not one of {', '.join(names)}")
        case RecordType(), dict() | str():
            variant = variant_in_json(data, kind) or _only_fit(data, kind)
            given = data if isinstance(data, dict) else {}
            if missing := [label for label in variant.labels if label not in given]:
                raise ValueError(f"{variant.name} needs {', '.join(missing)}")
            fields = variant.attributes.items()
            return variant.cls(
                **{name: from_json(given[label], it, counts) for label, (name, it) in fields}
            )
        case RecordType(_, (only,)), list() if issubclass(only.written, tuple) and len(data) == len(
            only.labels
        ):
            return from_json(dict(zip(only.labels, data, strict=True)), kind, counts)
        case TupleType(items), list() if len(data) == len(items):
            return tuple(
                from_json(part, item, counts) for part, item in zip(data, items, strict=True)
            )
        case SetType(item), list():
            return frozenset(from_json(it, item, counts) for it in data)
        case ListType(item), list():
            return tuple(from_json(it, item, counts) for it in data)
        case MapType(), list() | dict():
            return _map_from_json(data, kind, counts)
        case _ if kind in (BOOL, STR):
            return admit(data, kind)
    raise ValueError(f"{data!r} is not of type {kind}")


def _map_from_json(data: Any, kind: Type, counts: Mapping[str, int]) -> Value:
    key, item = kind.parts()
    if isinstance(data, dict):
        pairs: list[Any] = [[name, it] for name, it in data.items()]
    else:
        pairs = [[k, it] for k, it in enumerate(data)] if isinstance(kind, TableType) else data
    entries = dict(from_json(it, TupleType((key, item)), counts) for it in pairs)
    if len(entries) < len(pairs):
        raise ValueError(f"{data!r} repeats a key")
    if not isinstance(kind, TableType):
        return frozenset(entries.items())
    if len(entries) != counts[kind.key.count]:
        raise ValueError(
            f"{data!r} needs one entry for each of the {counts[kind.key.count]} {key}s"
        )
    return tuple(entries[node] for node in range(len(entries)))


def variant_in_json(data: dict[str, Any] | str, kind: RecordType) -> Variant | None:
    """The variant that an object's tag, or a bare string, names. Raises ValueError."""
    if isinstance(data, dict) and not kind.is_union:
        return kind.variants[0]
    name = data if isinstance(data, str) else data.get(tag_key(kind, "type"))
    found = next((it for it in kind.variants if it.name == name), None)
    if found is None and name is not None:
        raise ValueError(f"{name!r} is not one of {', '.join(it.name for it in kind.variants)}")
    return found


def _only_fit(data: Any, kind: RecordType) -> Variant:
    given = kind.labels.intersection(data)
    fits = [it for it in kind.variants if set(it.labels) == given]
    if len(fits) != 1:
        raise ValueError(f'{data!r} needs a "{tag_key(kind, "type")}" to say which {kind} it is')
    return fits[0]


def tag_key(kind: RecordType, wanted: str) -> str:
    """The key that says which variant a value is, kept clear of the union's own fields."""
    while wanted in kind.labels:
        wanted += "_"
    return wanted
