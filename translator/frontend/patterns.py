"""`match` patterns and `isinstance`."""

import ast
from typing import Any

from translator import ir
from translator.errors import one
from translator.frontend import eager, expressions, operators, records
from translator.frontend.annotations import union_members
from translator.frontend.classes import field_names, is_record_class
from translator.frontend.coercion import as_tuple, required
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    EnumType,
    ListType,
    OptionalType,
    RecordType,
    TupleType,
    Type,
    Variant,
)
from translator.ir.instances import suggestion

Captures = dict[str, ir.Expr]


def is_instance(value: ir.Expr, classes: ast.expr, scope: Scope) -> ir.Expr:
    if isinstance(value.type, OptionalType):
        inner = is_instance(build.unwrap(value), classes, scope)
        return build.all_of([build.is_present(value), inner])
    wanted = _classes(classes, scope)
    for cls in wanted:
        record = scope.program.types.record(cls, scope.at(classes))
        if record != value.type:
            raise scope.error(
                classes,
                f"{one(value.type)} is never {one(cls.__name__)}",
                "Put both in one union, or drop the test.",
            )
    if isinstance(value.type, RecordType) and not value.type.is_union:
        return eager.ignoring(value, build.TRUE)
    return records.is_among(value, [it for cls in wanted for it in _variants(cls, value.type)])


def _variants(cls: type, kind: Type) -> list[Variant]:
    assert isinstance(kind, RecordType)
    return [variant for variant in kind.variants if issubclass(variant.written, cls)]


def _classes(node: ast.expr, scope: Scope) -> list[Any]:
    match node:
        case ast.Tuple(elts=parts) if parts:
            return [cls for part in parts for cls in _classes(part, scope)]
        case ast.BinOp(left=left, op=ast.BitOr(), right=right):
            return _classes(left, scope) + _classes(right, scope)
    found = scope.static(node)
    classes = list(union_members(found) or [found])
    if not all(map(is_record_class, classes)):
        raise scope.error(node, f"{ast.unparse(node)} is not a dataclass", "Types are fixed here.")
    return classes


def lower_pattern(pattern: ast.pattern, value: ir.Expr, scope: Scope) -> tuple[ir.Expr, Captures]:
    """When the pattern matches, and what its names then stand for."""
    match pattern:
        case ast.MatchValue(value=node):
            wanted = expressions.lower(node, scope, value.type)
            return operators.equal(value, wanted, node, scope), {}
        case ast.MatchSingleton(value=literal):
            kind = OptionalType(required(value.type)) if literal is None else BOOL
            return operators.equal(value, ir.Const(kind, literal), pattern, scope), {}
        case ast.MatchAs(pattern=inner, name=name):
            test, captures = lower_pattern(inner, value, scope) if inner else (build.TRUE, {})
            if isinstance(value.type, OptionalType) and value in scope.assuming(test).present:
                value = build.unwrap(value)
            return test, {**captures, name: value} if name else captures
        case ast.MatchOr(patterns=alternatives):
            return _alternatives(
                [lower_pattern(it, value, scope) for it in alternatives], pattern, scope
            )
        case ast.MatchClass() | ast.MatchSequence() if isinstance(value.type, OptionalType):
            test, captures = lower_pattern(pattern, build.unwrap(value), scope)
            return build.all_of([build.is_present(value), test]), captures
        case ast.MatchClass():
            test = is_instance(value, pattern.cls, scope)
            fields = _field_patterns(pattern, value.type, scope)
            return _each(test, [(it, build.field(value, name)) for name, it in fields], scope)
        case ast.MatchSequence(patterns=parts):
            return _sequence(pattern, parts, as_tuple(value), scope)
    raise scope.error(pattern, "this pattern is not supported", "Use if and elif.")


def _each(
    first: ir.Expr, parts: list[tuple[ast.pattern, ir.Expr]], scope: Scope
) -> tuple[ir.Expr, Captures]:
    lowered = [lower_pattern(pattern, value, scope) for pattern, value in parts]
    captures = {name: value for _, found in lowered for name, value in found.items()}
    return build.all_of([first, *(test for test, _ in lowered)]), captures


def _alternatives(
    lowered: list[tuple[ir.Expr, Captures]], pattern: ast.pattern, scope: Scope
) -> tuple[ir.Expr, Captures]:
    captures = dict(lowered[-1][1])
    for test, found in reversed(lowered[:-1]):
        for name, value in found.items():
            if value.type != captures[name].type:
                raise scope.error(pattern, f"{name} has another type in each alternative")
            if value != captures[name]:
                captures[name] = build.choose(test, value, captures[name])
    return build.any_of(test for test, _ in lowered), captures


def _field_patterns(
    pattern: ast.MatchClass, kind: Type, scope: Scope
) -> list[tuple[str, ast.pattern]]:
    assert isinstance(kind, RecordType)
    cls = scope.static(pattern.cls)
    by_position = getattr(cls, "__match_args__", ())[: len(pattern.patterns)]
    if not isinstance(cls, type) or len(by_position) < len(pattern.patterns):
        raise scope.error(pattern, f"{ast.unparse(pattern)} does not fit a dataclass's fields")
    fields = field_names(cls)
    names = [*by_position, *pattern.kwd_attrs]
    for name in names:
        if name not in fields:
            problem = f"{cls.__name__} has no field {name}"
            raise scope.error(pattern, problem, suggestion(name, fields))
        if names.count(name) > 1:
            problem = f"this pattern gives {name} twice"
            raise scope.error(pattern, problem, "Give it by position or by name.")
    attributes = _variants(cls, kind)[0].attributes
    for name in names:
        if any(it.attributes[name] != attributes[name] for it in _variants(cls, kind)):
            problem = f"{name} has several types in the subclasses of {cls.__name__}"
            raise scope.error(pattern, problem, "Give each subclass a case of its own.")
    return list(
        zip(
            (attributes[name][0] for name in names),
            [*pattern.patterns, *pattern.kwd_patterns],
            strict=True,
        )
    )


def _sequence(
    pattern: ast.pattern, parts: list[ast.pattern], value: ir.Expr, scope: Scope
) -> tuple[ir.Expr, Captures]:
    kind = value.type
    if isinstance(kind, TupleType) and len(kind.items) == len(parts):
        return _each(build.TRUE, [(it, build.item(value, k)) for k, it in enumerate(parts)], scope)
    if not isinstance(kind, ListType):
        raise scope.error(pattern, f"{ast.unparse(pattern)} cannot match {one(kind)}")
    rest = parts[-1] if parts and isinstance(parts[-1], ast.MatchStar) else None
    heads = parts[:-1] if rest else parts
    count = build.integer(len(heads))
    items = [(head, expressions.lookup(value, build.integer(k))) for k, head in enumerate(heads)]
    test, captures = _each(
        build.test("ge" if rest else "eq", build.size(value), count), items, scope
    )
    if isinstance(rest, ast.MatchStar) and rest.name:
        captures[rest.name] = build.op(ListType(kind.item), "drop", value, count)
    return test, captures


def is_exhaustive(cases: list[ast.match_case], kind: Type, scope: Scope) -> bool:
    """Whether the cases name every variant, member or truth value of the type, unconditionally."""

    def always(pattern: ast.pattern) -> bool:
        return isinstance(pattern, ast.MatchAs) and pattern.pattern is None

    def covered(pattern: ast.pattern) -> list[object]:
        match pattern:
            case ast.MatchOr(patterns=alternatives):
                return [value for alternative in alternatives for value in covered(alternative)]
            case ast.MatchAs(pattern=inner) if inner:
                return covered(inner)
            case ast.MatchClass(patterns=a, kwd_patterns=b) if all(map(always, a + b)):
                cls = scope.static(pattern.cls)
                variants = getattr(required(kind), "variants", ()) if isinstance(cls, type) else ()
                return [it.cls for it in variants if issubclass(it.written, cls)]
            case ast.MatchValue(value=node):
                return [scope.static(node)]
            case ast.MatchSingleton(value=literal):
                return [literal]
        return []

    needed: list[object] = [None] if isinstance(kind, OptionalType) else []
    match inner := required(kind):
        case RecordType(_, variants):
            needed += [variant.cls for variant in variants]
        case EnumType(cls):
            needed += list(cls)
        case _ if inner == BOOL:
            needed += [False, True]
        case _:
            return False
    found = [value for case in cases if case.guard is None for value in covered(case.pattern)]
    return all(any(it is other for other in found) for it in needed)
