"""Where the arguments of an action or claim come from."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from enum import EnumMeta
from types import FunctionType
from typing import Any, get_args

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend import iteration
from translator.frontend.annotations import hints_of, literal_values, named_members
from translator.frontend.classes import family_of, is_record_class
from translator.frontend.coercion import coerce
from translator.frontend.constants import constant
from translator.frontend.scope import Binding, Local, OpenFunction, Scope, View
from translator.frontend.simplify import simplify
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    EnumType,
    ListType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.traversal import is_finite


def choices_for(
    method: FunctionType,
    args: tuple[ir.Var, ...],
    domains: dict[str, Any],
    scope: Scope,
    at: Location,
) -> tuple[ir.Choice, ...]:
    """A domain that is a constant, or that a `Literal` gives, becomes a function in `domains`."""
    hints = hints_of(method, scope.program.cls)
    for arg in args if "among" not in domains else ():
        values = literal_values(hints[arg.name])
        if arg.name not in domains and values:
            domains[arg.name] = values
    fixed = {name: it for name, it in domains.items() if isinstance(it, Iterable)}
    domains |= {name: _always(values) for name, values in fixed.items()}

    def domain(name: str, earlier: tuple[ir.Var, ...], kind: Type) -> ir.Expr:
        if name in fixed:
            return _fixed_domain(fixed[name], name, kind, scope, at)
        return _domain(domains[name], earlier, kind, scope, at)

    if "among" in domains:
        if len(args) < 2 or len(domains) > 1:
            advice = "Give one domain per argument instead: name=lambda self: ..."
            raise SpecError(at, "among gives all of two or more arguments at once", advice)
        source = domain("among", (), build.pack(args).type)
        return (_annotated_only(args, source, hints, scope),)
    choices = []
    for position, arg in enumerate(args):
        if arg.name in domains:
            source = domain(arg.name, args[:position], arg.type)
        elif isinstance(arg.type, NodeType):
            source = build.nodes(arg.type)
        elif _can_list(arg.type) and _names_whole_unions(hints[arg.name], arg.type, scope):
            source = all_values(arg.type, scope)
        else:
            raise SpecError(
                at,
                f"the argument {arg.name} needs a domain, since not every {arg.type} can be tried",
                f"Give the decorator one, as in: {arg.name}=lambda self: {_example(arg, scope)}",
            )
        choices.append(_annotated_only((arg,), source, hints, scope))
    return tuple(choices)


def _always(values: object) -> Any:
    return lambda self: values


def _can_list(kind: Type) -> bool:
    return _can_list(kind.value) if isinstance(kind, TableType) else is_finite(kind)


def _example(arg: ir.Var, scope: Scope) -> str:
    for name, variable in scope.program.variables.items():
        if variable.type == SetType(arg.type):
            return f"self.{name}"
    return "range(3)" if arg.type == INT else "[...]"


def _annotated_only(
    args: tuple[ir.Var, ...], source: ir.Expr, hints: dict[str, Any], scope: Scope
) -> ir.Choice:
    """An argument annotated with some members of a union takes only those from its domain."""
    for position, arg in enumerate(args):
        if members := chosen_members(hints[arg.name], arg.type):
            var = scope.variables.fresh("x", build.element_type(source))
            value = build.unpack(var, len(args))[position]
            wanted = build.any_of(build.test("is_variant", value, detail=it) for it in members)
            source = ir.Binder(source.type, "filter", var, source, wanted)
    return ir.Choice(args, source)


def annotated_members(spec: ir.Spec, declaration: ir.Declaration) -> dict[int, tuple[type, ...]]:
    """By position, the classes of the arguments that are annotated with part of a union."""
    hints = hints_of(declaration.method, spec.cls)
    found = (chosen_members(hints.get(arg.name), arg.type) for arg in declaration.args)
    return {position: members for position, members in enumerate(found) if members}


def chosen_members(annotation: Any, kind: Type) -> tuple[type, ...]:
    """The members that the annotation names, if they are only a part of their union."""
    variants, named = (
        kind.variants if isinstance(kind, RecordType) else (),
        named_members(annotation),
    )
    members = [it.cls for cls in named for it in variants if issubclass(it.written, cls)]
    return tuple(dict.fromkeys(members)) if len(set(members)) < len(variants) else ()


def _names_whole_unions(annotation: Any, kind: Type, scope: Scope) -> bool:
    """A member of a union has the union's type, whose values are more than the member's."""

    def classes(part: Any) -> set[Any]:
        part = getattr(part, "__value__", part)
        if not is_record_class(part):
            return set().union(*map(classes, get_args(part)))
        family = [it for it in family_of(part) if issubclass(it, part)]
        fields = (hint for it in family for hint in hints_of(it, scope.program.cls).values())
        return set(family).union(*map(classes, fields))

    named = classes(annotation)
    unions = [part for part in kind.walk() if isinstance(part, RecordType) and part.is_union]
    return all(variant.written in named for union in unions for variant in union.variants)


def open_lambda(
    function: Any, given: tuple[ir.Var, ...], scope: Scope, at: Location
) -> tuple[ast.expr, Scope]:
    """A function of `self` and some of the given arguments, as an expression and its scope."""
    syntax = scope.program.syntax(function, at)
    names = [it.arg for it in syntax.args.posonlyargs + syntax.args.args]
    if not 1 <= len(names) <= len(given) + 1 or syntax.args.kwonlyargs:
        expected = ", ".join(["self", *(arg.name for arg in given)])
        name = "this lambda" if isinstance(syntax, ast.Lambda) else function.__name__
        advice = "A domain gets self, and then the arguments that come before its own."
        raise SpecError(at, f"{name} should take ({expected}), or the first of them", advice)
    if isinstance(syntax, ast.Lambda) and syntax.args.defaults and len(names) > 1:
        problem = f"{names[-1]} would be given the value of {given[len(names) - 2].label}"
        raise SpecError(at, problem, "Leave out the argument that has a default.")
    labels = [arg.label for arg in given]
    for name, label in zip(names[1:], labels, strict=False):
        if name != label and name in labels:
            advice = f"Arguments go by position: write ({', '.join(['self', *labels])})."
            raise SpecError(at, f"{name} would be given the value of {label}", advice)
    bindings: dict[str, Binding] = {names[0]: View()}
    bindings |= {name: Local(arg) for name, arg in zip(names[1:], given, strict=False)}
    frame = OpenFunction.of(function)
    if isinstance(syntax, ast.Lambda):
        return syntax.body, Scope(scope.program, frame, scope.variables, bindings)
    # A named function is called as any helper is, which checks its annotations.
    values: list[ast.expr] = [ast.Name(name) for name in names[1:]]
    call = ast.Call(ast.Attribute(ast.Name(names[0]), function.__name__), values, [])
    if getattr(scope.program.cls, function.__name__, None) is not function:
        problem = f"{function.__name__} is neither a lambda nor a method of the spec"
        raise SpecError(at, problem, "Call it from a lambda.")
    for node in ast.walk(call):
        ast.copy_location(node, syntax)
    return call, Scope(scope.program, frame, scope.variables, bindings)


def _domain(
    function: Any, earlier: tuple[ir.Var, ...], kind: Type, scope: Scope, at: Location
) -> ir.Expr:
    if not callable(function):
        advice = f"Write [{function!r}], or lambda self: ..."
        raise SpecError(at, "a domain must be a collection, or a function that gives one", advice)
    node, inner = open_lambda(function, earlier, scope, at)
    return _as_domain(node, kind, inner)


def _as_domain(node: ast.expr, kind: Type, scope: Scope) -> ir.Expr:
    """Unlike a set in Python, it may hold values that can change."""
    clauses, element = iteration.elements(node, scope, iteration.hinted(kind), own=True)
    if isinstance(node, ast.SetComp):
        scope.program.types.hashable(element.type, scope.at(node))
    if isinstance(kind, SetType) and element.type == kind:
        element = build.op(kind, "copy", element) if str(element.type) != str(kind) else element
    values = iteration.as_set(clauses, coerce(element, kind, node, scope))
    return simplify(values, scope.at(node))


def _fixed_domain(values: Any, name: str, kind: Type, scope: Scope, at: Location) -> ir.Expr:
    node = ast.Name(f"the domain of {name}", lineno=at.line)
    scope = replace(scope, frame=replace(scope.frame, path=at.path))
    is_listed = isinstance(values, EnumMeta) or type(values) in (set, frozenset, tuple, dict)
    items = constant(list(values) if is_listed else values, ListType(kind), node, scope)
    return _as_domain(node, kind, scope.bind({node.id: Local(items)}))


def _all_tables(key: NodeType, value: Type, scope: Scope) -> ir.Expr:
    kind, nodes = TableType(key, value), build.nodes(key)
    result, node = SetType(kind), scope.variables.fresh("k", key)
    if value == BOOL:
        chosen = scope.variables.fresh("chosen", SetType(key))
        table = ir.Binder(kind, "tabulate", node, nodes, build.test("in", node, chosen))
        return ir.Binder(result, "map", chosen, all_values(chosen.type, scope), table)
    any_table = ir.Binder(kind, "tabulate", node, nodes, _some_value(value, node))
    kinds = {"k": key, "tables": result, "table": kind, "x": value}
    turn, tables, old, entry = (scope.variables.fresh(*it) for it in kinds.items())
    stored = build.op(kind, "store", old, turn, entry)
    each = ir.Binder(result, "map", entry, all_values(value, scope), stored)
    step = ir.Binder(result, "flat_map", old, tables, each)
    return ir.Fold(result, turn, nodes, tables, build.op(result, "set", any_table), step)


def _some_value(kind: Type, node: ir.Var) -> ir.Expr:
    match kind:
        case NodeType():
            return node if node.type == kind else build.checked_node(build.integer(0), kind)
        case TableType(key, value):
            inner = ir.Var(key, f"{node.name}#{key}")
            return ir.Binder(kind, "tabulate", inner, build.nodes(key), _some_value(value, inner))
        case TupleType(items):
            return build.pack([_some_value(it, node) for it in items])
        case RecordType(_, (first, *_)):
            parts = (_some_value(it, node) for _, it in first.fields)
            return build.op(kind, "record", *parts, detail=first.cls)
        case EnumType(cls):
            return ir.Const(kind, next(iter(cls)))
        case SetType():
            return build.op(kind, "set")
    return build.FALSE if kind == BOOL else ir.Const(kind, None)


def all_values(kind: Type, scope: Scope) -> ir.Expr:
    """The set of all values of a finite type."""
    result = SetType(kind)

    def combinations(parts: tuple[Type, ...], make: Any) -> ir.Expr:
        chosen = [scope.variables.fresh("x", part) for part in parts]
        if not chosen:
            return build.op(result, "set", make())
        found: ir.Expr = make(*chosen)
        for var in reversed(chosen):
            name: ir.BinderKind = "map" if var is chosen[-1] else "flat_map"
            found = ir.Binder(result, name, var, all_values(var.type, scope), found)
        return found

    match kind:
        case NodeType():
            return build.to_set(build.nodes(kind))
        case EnumType(cls):
            return ir.Const(result, frozenset(cls))
        case TableType(key, value):
            return _all_tables(key, value, scope)
        case SetType(item):
            return build.op(result, "powerset", all_values(item, scope))
        case TupleType(items):
            return combinations(items, lambda *parts: build.pack(parts))
        case OptionalType(item):
            return build.op(
                result, "insert", combinations((item,), build.some), ir.Const(kind, None)
            )
        case RecordType(_, variants):
            found, *others = (
                combinations(
                    tuple(part for _, part in variant.fields),
                    lambda *parts, cls=variant.cls: build.op(kind, "record", *parts, detail=cls),
                )
                for variant in variants
            )
            for other in others:
                found = build.op(result, "union", found, other)
            return found
    assert kind == BOOL
    return ir.Const(result, frozenset([False, True]))
