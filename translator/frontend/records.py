"""Making and reading dataclasses and named tuples, alone or in a union."""

import ast
import dataclasses
import inspect
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from translator import ir
from translator.errors import one
from translator.frontend import calls, eager, expressions
from translator.frontend.aliasing import require_new
from translator.frontend.annotations import named_members
from translator.frontend.coercion import coerce
from translator.frontend.scope import Scope
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import RecordType, Type, Variant
from translator.ir.instances import suggestion


def construct(cls: Any, node: ast.Call, scope: Scope) -> ir.Expr:
    record = scope.program.types.made(cls, scope.at(node))
    variant = record.variant(cls)
    given = calls.match_arguments(cls, node, 0, scope)
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if callable(field.default_factory) and not isinstance(given[field.name], ast.expr):
            given[field.name] = _Factory(field.default_factory)
    values = []
    for label, (_, kind) in variant.attributes.items():
        if isinstance(given[label], _Factory):
            value = given[label].lower(kind, node, scope)
        else:
            value = calls.lower_argument(given[label], kind, node, scope)
        values.append(require_new(value, node, scope))
    return build.op(record, "record", *values, detail=variant.cls)


@immutable()
class _Factory:
    function: Any

    def lower(self, kind: Type, node: ast.Call, scope: Scope) -> ir.Expr:
        if getattr(self.function, "__name__", "") == "<lambda>":
            syntax = scope.program.syntax(self.function, scope.at(node))
            assert isinstance(syntax, ast.Lambda)
            frame = scope.frame.of(self.function)
            inner = Scope(scope.program, frame, scope.variables, {})
            return expressions.lower_as(syntax.body, kind, inner)
        call = ast.copy_location(ast.Call(ast.Name("default_factory"), [], []), node)
        return coerce(calls.call_static(self.function, call, scope, kind), kind, node, scope)


def variants_left(record: ir.Expr, scope: Scope) -> list[Variant]:
    assert isinstance(record.type, RecordType)
    variants = record.type.variants
    return [it for it in variants if (record, it.cls) not in scope.ruled_out] or list(variants)


def narrowed(value: ir.Expr, annotation: Any, scope: Scope) -> Scope:
    """The scope in which a value of a union is of the members that its annotation names."""
    if not (isinstance(value.type, RecordType) and (classes := named_members(annotation))):
        return scope
    return scope.assuming(
        is_among(value, [it for it in value.type.variants if issubclass(it.written, classes)])
    )


def is_among(record: ir.Expr, variants: Sequence[Variant]) -> ir.Expr:
    return build.any_of(build.test("is_variant", record, detail=it.cls) for it in variants)


def field_name(record: ir.Expr, label: str, node: ast.AST, scope: Scope) -> str:
    """The IR's name for the field, which depends on the variant if it has several types."""
    kind = record.type
    assert isinstance(kind, RecordType)
    having = [it for it in kind.variants if label in it.labels]
    if not having:
        raise scope.error(
            node, f"{kind} has no field {label}", suggestion(label, sorted(kind.labels))
        )
    left = [it for it in variants_left(record, scope) if it in having] or having
    (name, first), *others = dict(it.attributes[label] for it in left).items()
    if others:
        problem = f"{label} may be {one(first)} or {one(others[0][1])} here"
        advice = f"Test which {kind} it is first, with isinstance or match."
        raise scope.doubt(node, problem, advice)
    return name


def attribute(record: ir.Expr, node: ast.Attribute, scope: Scope) -> ir.Expr:
    return call_member(record, node.attr, None, node, scope) or build.field(
        record, field_name(record, node.attr, node, scope)
    )


def members_named(record: ir.Expr, name: str, *, called: bool) -> dict[Any, list[Variant]]:
    """Each method of this name, or else each property, with the variants that have it."""
    assert isinstance(record.type, RecordType)
    found: dict[Any, list[Variant]] = {}
    for variant in record.type.variants:
        member = inspect.getattr_static(variant.written, name, None)
        if isinstance(member, FunctionType if called else property):
            found.setdefault(getattr(member, "fget", member), []).append(variant)
    return found


def call_member(
    record: ir.Expr, name: str, call: ast.Call | None, node: ast.AST, scope: Scope
) -> ir.Expr | None:
    """A method, or with no call a property, of whichever variant the record is."""
    cases: list[tuple[list[Variant], ir.Expr]] = []
    for method, variants in members_named(record, name, called=call is not None).items():
        function = scope.program.function(method, scope.at(node), receiver=record.type)
        args = calls.arguments(method, function.args[1:], call, 1, scope)
        value: ir.Expr = ir.Call(function.body.type, function, (record, *args))
        cases.append((variants, coerce(value, cases[0][1].type, node, scope) if cases else value))
    return _by_variant(record, cases) if cases else None


def _by_variant(record: ir.Expr, cases: list[tuple[list[Variant], ir.Expr]]) -> ir.Expr:
    """Python raises for a variant that is in no case."""
    assert isinstance(record.type, RecordType)
    *others, (last, result) = cases
    if sum(len(variants) for variants, _ in cases) < len(record.type.variants):
        result = ir.Assert(result.type, is_among(record, last), result)
    for variants, value in reversed(others):
        result = build.choose(is_among(record, variants), value, result)
    return result


def with_fields(record: ir.Expr, changes: Mapping[str, ir.Expr]) -> ir.Expr:
    kind = record.type
    assert isinstance(kind, RecordType)
    cases: list[tuple[list[Variant], ir.Expr]] = []
    for variant in kind.variants:
        if changes.keys() <= dict(variant.fields).keys():
            values = (changes.get(name) or build.field(record, name) for name, _ in variant.fields)
            cases.append(([variant], build.op(kind, "record", *values, detail=variant.cls)))
    made = _by_variant(record, cases)
    return eager.ignoring(record, made) if len(changes) == len(kind.fields) else made


def replaced(record: ir.Expr, node: ast.Call, scope: Scope, *, of_tuple: bool) -> ir.Expr:
    """`dataclasses.replace`, or a named tuple's `_replace`."""
    kind = record.type
    if not isinstance(kind, RecordType) or any(
        issubclass(it.written, tuple) != of_tuple for it in kind.variants
    ):
        advice = (
            "Write replace(x, field=...) for a dataclass, x._replace(field=...) for a named tuple."
        )
        raise scope.error(node, f"this cannot replace a field of {one(kind)}", advice)
    changes = {}
    for word in node.keywords:
        name = field_name(record, word.arg or "**", node, scope)
        changes[name] = expressions.lower_as(word.value, kind.fields[name], scope)
    if not any(changes.keys() <= dict(it.fields).keys() for it in kind.variants):
        raise scope.error(node, f"no {kind} has all of these fields", "Construct the new value.")
    return with_fields(record, changes)
