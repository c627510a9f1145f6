"""Where the arguments of an action or claim come from."""

import ast
from types import FunctionType
from typing import Any, get_args

from translator import build, ir
from translator.datatypes import (
    BOOL,
    EnumType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TupleType,
    Type,
    is_mutable,
)
from translator.errors import Location, SpecError
from translator.frontend import iteration
from translator.frontend.annotations import hints_of
from translator.frontend.coercion import coerce
from translator.frontend.scope import Binding, Frame, Local, Scope, View
from translator.frontend.simplify import simplify
from translator.traversal import is_finite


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
            raise SpecError(at, f"the argument {arg.name} cannot be a {arg.type}", advice)
    if "among" in domains:
        if len(args) < 2 or len(domains) > 1:
            advice = "Give one domain per argument instead: name=lambda self: ..."
            raise SpecError(at, "among gives all of two or more arguments at once", advice)
        return (ir.Choice(args, _domain(domains["among"], (), build.pack(args).type, scope, at)),)
    choices = []
    for position, arg in enumerate(args):
        if arg.name in domains:
            source = _domain(domains[arg.name], args[:position], arg.type, scope, at)
        elif isinstance(arg.type, NodeType):
            source = build.nodes(arg.type)
        elif is_finite(arg.type) and _names_whole_unions(hints_of(method, at)[arg.name], arg.type):
            source = all_values(arg.type, scope)
        else:
            raise SpecError(
                at,
                f"the argument {arg.name} needs a domain, since not every {arg.type} can be tried",
                f"Give the decorator one, as in: {arg.name}=lambda self: range(3)",
            )
        choices.append(ir.Choice((arg,), source))
    return tuple(choices)


def _names_whole_unions(annotation: Any, kind: Type) -> bool:
    """A member of a union has the union's type, whose values are more than the member's."""

    def classes(part: Any) -> set[Any]:
        inner = [*get_args(part), *getattr(part, "__annotations__", {}).values()]
        return {part}.union(*map(classes, inner))

    named = classes(annotation)
    unions = [it for it in kind.walk() if isinstance(it, RecordType) and it.is_union]
    return all(variant.cls in named for union in unions for variant in union.variants)


def open_lambda(
    function: Any, given: tuple[ir.Var, ...], scope: Scope, at: Location
) -> tuple[ast.expr, Scope]:
    """A function of `self` and some of the given arguments, as an expression and its scope."""
    syntax = scope.program.syntax(function, at)
    names = [it.arg for it in syntax.args.posonlyargs + syntax.args.args]
    if not 1 <= len(names) <= len(given) + 1:
        expected = ", ".join(["self", *(arg.name for arg in given)])
        raise SpecError(at, f"{function.__name__} should take ({expected}), or the first of them")
    bindings: dict[str, Binding] = {names[0]: View()}
    bindings |= {name: Local(arg) for name, arg in zip(names[1:], given, strict=False)}
    frame = Frame.of(function)
    if isinstance(syntax, ast.Lambda):
        return syntax.body, Scope(scope.program, frame, scope.variables, bindings)
    # A named function is called as any helper is, which checks its annotations.
    values: list[ast.expr] = [ast.Name(name) for name in names[1:]]
    call = ast.Call(ast.Attribute(ast.Name(names[0]), function.__name__), values, [])
    if getattr(scope.program.cls, function.__name__, None) is not function:
        raise SpecError(at, f"{function.__name__} is neither a lambda nor a method of the spec")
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
    return simplify(coerce(values, SetType(kind), node, inner))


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
                    tuple(part for _, part in it.fields),
                    lambda *parts, cls=it.cls: build.op(kind, "record", *parts, detail=cls),
                )
                for it in variants
            )
            for other in others:
                found = build.op(result, "union", found, other)
            return found
    assert kind == BOOL
    return ir.Const(result, frozenset([False, True]))
