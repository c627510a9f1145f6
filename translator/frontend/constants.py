"""Constants: objects that the spec's file has made. Each is taken just as it is, or refused."""

import ast
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from typing import Any

from translator import ir
from translator.errors import one
from translator.frontend.classes import is_record_class
from translator.frontend.coercion import required, untyped
from translator.frontend.scope import Scope
from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
    DictType,
    EnumType,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    SetType,
    TupleType,
    Type,
    node_kinds,
)
from translator.ir.values import admit

_CONTAINERS = (tuple, list, set, frozenset, dict)
_SCALARS: dict[type, Type] = {bool: BOOL, int: INT, str: STR}
LONGEST_RANGE = 10_000
ONE_TYPE = "Python takes each item as it is written. Make them all of one type."


def constant(value: Any, expected: Type | None, node: ast.AST, scope: Scope) -> ir.Const:
    """A literal, or an object defined outside the function."""
    if value is None:
        if not isinstance(expected, OptionalType):
            if expected is None:
                raise untyped(node, scope)
            advice = f"Declare it as {expected} | None."
            raise scope.error(node, f"expected {expected}, found None", advice)
        return ir.Const(expected, None)
    kind = _SCALARS.get(type(value)) or _type_of(value, expected, node, scope)
    try:
        return ir.Const(kind, admit(value, kind))
    except ValueError as error:
        raise scope.error(node, str(error), "Use small values, all of one type.") from None


def _type_of(value: Any, expected: Type | None, node: ast.AST, scope: Scope) -> Type:
    if isinstance(value, range) and len(value[: LONGEST_RANGE + 1]) > LONGEST_RANGE:
        problem = f"{ast.unparse(node)} has over {LONGEST_RANGE:,} items"
        raise scope.error(node, problem, "Use a shorter range, or compare with its ends.")
    if problem := mixture([value]):
        raise scope.error(node, f"{ast.unparse(node)} {problem}", ONE_TYPE)
    kind = _common_type([value], expected and required(expected), node, scope)
    if problem := next(_misfits(value, kind), ""):
        advice = "Python does not convert it. Write a value of the declared type."
        raise scope.error(node, f"in {ast.unparse(node)}, {problem}", advice)
    if node_kinds(kind) and not _is_free_of_nodes(value, kind):
        raise scope.error(
            node,
            f"{ast.unparse(node)} holds a fixed node, which an instance may lack",
            "Build it here, where the node's number can be checked.",
        )
    return kind


def mixture(values: Collection[Any]) -> str:
    """How these values, or the items within them, fail to be of one class; or nothing."""
    present = [value for value in values if value is not None and not _is_record(value)]
    names = sorted({type(value).__name__ for value in present})
    if len(names) > 1:
        return f"holds both {one(names[0])} and {one(names[1])}"
    groups: list[Collection[Any]] = []
    if present and isinstance(present[0], dict):
        groups = [_items(present), _items([mapping.values() for mapping in present])]
    elif present and _are_rows(present):
        groups = list(zip(*present, strict=True))
    elif present and isinstance(present[0], _CONTAINERS):
        groups = [_items(present)]
    return next(filter(None, map(mixture, groups)), "")


def _is_record(value: object) -> bool:
    return is_record_class(type(value)) and not isinstance(value, Enum)


def _are_rows(values: Sequence[Any]) -> bool:
    """Tuples of one length, in which each position may have a type of its own."""
    return isinstance(values[0], tuple) and len({*map(len, values)}) == 1 and len(values[0]) > 1


def _items(collections: Sequence[Any]) -> list[Any]:
    return [item for collection in collections for item in collection]


def _common_type(values: Sequence[Any], hint: Type | None, node: ast.AST, scope: Scope) -> Type:
    """`hint` gives the type of what is empty."""
    present = [value for value in values if value is not None]
    if len(present) < len(values):
        return OptionalType(_common_type(present, hint and required(hint), node, scope))
    if not values:
        if hint is None:
            raise untyped(node, scope)
        return hint
    hints = required(hint).parts() if hint else ()

    def part(items: Sequence[Any], position: int) -> Type:
        return _common_type(items, hints[position % len(hints)] if hints else None, node, scope)

    # By name, so that the order of a set has no say in the type or in a message.
    first = min(values, key=lambda value: type(value).__name__)
    cls: Any = type(first)
    if cls in (set, frozenset):
        return SetType(part(_items(values), 0), cls is frozenset)
    if cls is tuple and _are_rows(values) and not isinstance(hint and required(hint), ListType):
        return TupleType(tuple(map(part, zip(*values, strict=True), range(len(first)))))
    if cls in (list, tuple):
        return ListType(part(_items(values), 0), cls is tuple)
    if cls is dict:
        return DictType(part(_items(values), 0), part(_items([it.values() for it in values]), -1))
    if cls is range:
        return ListType(INT, frozen=True, form="range")
    _refuse_lookalike(first, node, scope)
    for member in filter(_is_record, values):
        scope.program.types.made(type(member), scope.at(node))
    return scope.program.types.resolve(cls, scope.at(node))


def _refuse_lookalike(value: object, node: ast.AST, scope: Scope) -> None:
    shown = ast.unparse(node)
    if isinstance(value, Enum) or _is_record(value):
        return
    if isinstance(value, float):
        raise scope.error(node, "floats are not supported", "Scale them to integers.")
    if callable(value):
        raise scope.error(node, f"{shown} is not a value", f"Call it: {shown}(...).")
    if isinstance(value, Iterator):
        problem = f"{shown} is an iterator, which is empty after its first use"
        raise scope.error(node, problem, "Wrap it in list(...) where it is defined.")
    for plain in (*_CONTAINERS, str, int):
        if isinstance(value, plain) and type(value) not in (plain, bool):
            name = plain.__name__
            problem = f"{one(type(value).__name__)} may not behave as a plain {name} does"
            raise scope.error(node, problem, f"Convert it where {shown} is defined: {name}(...).")


def _misfits(value: Any, kind: Type) -> Iterator[str]:
    """Each part of the value that is not of the very class that its type names."""
    if isinstance(kind, OptionalType):
        yield from () if value is None else _misfits(value, kind.item)
    elif type(value) not in _classes_of(kind):
        yield f"{value!r} is not of type {kind}"
    elif isinstance(kind, RecordType):
        for label, (_, field) in kind.variant(type(value)).attributes.items():
            yield from _misfits(getattr(value, label), field)
    elif isinstance(kind, TupleType):
        for item, part in zip(value, kind.items, strict=False):
            yield from _misfits(item, part)
    elif isinstance(kind, MapType):
        for entry in value.items():
            yield from _misfits(entry, TupleType(kind.parts()))
    elif isinstance(kind, SetType | ListType):
        for item in value:
            yield from _misfits(item, kind.item)


def _classes_of(kind: Type) -> list[type]:
    match kind:
        case RecordType(_, variants):
            return [variant.written for variant in variants]
        case EnumType(cls):
            return [cls]
        case SetType(_, frozen):
            return [frozenset if frozen else set]
        case ListType(form="range" | "deque" as form):
            return [range if form == "range" else deque]
        case ListType(_, frozen):
            return [tuple if frozen else list]
        case TupleType():
            return [tuple]
        case MapType():
            return [dict]
    return [bool if kind == BOOL else str if kind == STR else int]


def _is_free_of_nodes(value: Any, kind: Type) -> bool:
    try:
        admit(value, kind, {nodes.count: 0 for nodes in node_kinds(kind)})
    except ValueError:
        return False
    return not any(isinstance(part, MapType) for part in kind.walk())
