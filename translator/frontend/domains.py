"""Where the arguments of an action or claim come from."""

import ast
from types import FunctionType
from typing import Any, get_args

from translator import ir
from translator.errors import Location, SpecError, one
from translator.frontend import iteration
from translator.frontend.annotations import hints_of, named_members
from translator.frontend.coercion import coerce
from translator.frontend.scope import Binding, Local, OpenFunction, Scope, View
from translator.frontend.simplify import simplify
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    EnumType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TupleType,
    Type,
    is_mutable,
)
from translator.ir.traversal import is_finite


def choices_for(
    method: FunctionType,
    args: tuple[ir.Var, ...],
    domains: dict[str, Any],
    scope: Scope,
    at: Location,
) -> tuple[ir.Choice, ...]:
    for arg in args:
        if is_mutable(arg.type):
            advice = "Use frozenset[X] for a set and tuple[X, ...] for a list."
            raise SpecError(at, f"the argument {arg.name} cannot be {one(arg.type)}", advice)
    hints = hints_of(method, scope.program.cls, at)
    if "among" in domains:
        if len(args) < 2 or len(domains) > 1:
            advice = "Give one domain per argument instead: name=lambda self: ..."
            raise SpecError(at, "among gives all of two or more arguments at once", advice)
        source = _domain(domains["among"], (), build.pack(args).type, scope, at)
        return (_annotated_only(args, source, hints, scope),)
    choices = []
    for position, arg in enumerate(args):
        if arg.name in domains:
            source = _domain(domains[arg.name], args[:position], arg.type, scope, at)
        elif isinstance(arg.type, NodeType):
            source = build.nodes(arg.type)
        elif is_finite(arg.type) and _names_whole_unions(hints[arg.name], arg.type):
            source = all_values(arg.type, scope)
        else:
            raise SpecError(
                at,
                f"the argument {arg.name} needs a domain, since not every {arg.type} can be tried",
                f"Give the decorator one, as in: {arg.name}=lambda self: {_example(arg, scope)}",
            )
        choices.append(_annotated_only((arg,), source, hints, scope))
    return tuple(choices)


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
    hints = hints_of(declaration.method, spec.cls, declaration.location)
    found = (chosen_members(hints.get(arg.name), arg.type) for arg in declaration.args)
    return {position: members for position, members in enumerate(found) if members}


def chosen_members(annotation: Any, kind: Type) -> tuple[type, ...]:
    """The members that the annotation names, if they are only a part of their union."""
    members = named_members(annotation)
    is_part = isinstance(kind, RecordType) and len(set(members)) < len(kind.variants)
    return members if is_part else ()


def _names_whole_unions(annotation: Any, kind: Type) -> bool:
    """A member of a union has the union's type, whose values are more than the member's."""

    def classes(part: Any) -> set[Any]:
        inner = [*get_args(part), *getattr(part, "__annotations__", {}).values()]
        return {part}.union(*map(classes, inner))

    named = classes(annotation)
    unions = [part for part in kind.walk() if isinstance(part, RecordType) and part.is_union]
    return all(variant.cls in named for union in unions for variant in union.variants)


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
        raise SpecError(at, "a domain must be a function", f"Write lambda self: {function!r}")
    node, inner = open_lambda(function, earlier, scope, at)
    values = iteration.set_of(node, inner, kind)
    return simplify(coerce(values, SetType(kind), node, inner), inner.at(node))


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
