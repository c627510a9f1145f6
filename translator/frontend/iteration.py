"""Loops and comprehensions. A set or dict has no order here, so nothing may depend on one."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import EnumMeta
from functools import reduce

from translator import ir
from translator.errors import one
from translator.frontend import eager, expressions, operators
from translator.frontend.aliasing import CONSTANT, require_new, shared
from translator.frontend.coercion import Untyped, coerce, join, keys_of
from translator.frontend.scope import Binding, Local, Scope
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    MapType,
    OptionalType,
    SetType,
    TableType,
    TupleType,
    Type,
    is_mutable,
)
from translator.ir.traversal import can_fault

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp


def _itself(var: ir.Expr) -> ir.Expr:
    return var


@dataclass(frozen=True)
class Source:
    """What a loop runs over: `element(x)` for each x of a set or a list.

    `hashed_in` is set where `in` would hash what it looks for.
    """

    collection: ir.Expr
    ordered: bool
    element: Callable[[ir.Expr], ir.Expr] = _itself
    owners: frozenset[str] = frozenset()
    hashed_in: type[SetType | MapType] | None = None

    def variable(self, target: ast.expr | None, scope: Scope) -> ir.Var:
        if isinstance(target, ast.Tuple) and self.element is not _itself:
            target = target.elts[0]
        label = target.id if isinstance(target, ast.Name) else "x"
        kind = build.element_type(self.collection)
        return scope.variables.borrowing(label, kind, self.owners | CONSTANT)

    def in_order(self, node: ast.AST, scope: Scope) -> ir.Expr:
        if not self.ordered:
            raise scope.error(
                node,
                "this depends on the order of a set or dict, which is not defined",
                "Loop over sorted(...) of it, or use a set comprehension, all, any or sum.",
            )
        return self.collection


@dataclass(frozen=True)
class LoopClause:
    var: ir.Var
    source: Source
    condition: ir.Expr

    def kept(self, collection: ir.Expr) -> ir.Expr:
        if self.condition == build.TRUE:
            return collection
        return ir.Binder(collection.type, "filter", self.var, collection, self.condition)


def nodes_named(node: ast.expr, scope: Scope) -> ir.Expr | None:
    if isinstance(node, ast.Attribute) and scope.view(node.value):
        parameter = scope.program.parameters.get(node.attr)
        if parameter and parameter.counts:
            return build.nodes(parameter.counts)
    return None


def source_of(node: ast.expr, scope: Scope, item: Type | None = None) -> Source:
    if nodes := nodes_named(node, scope):
        return Source(nodes, ordered=True)
    if isinstance(cls := scope.static(node), EnumMeta):
        kind = scope.program.types.resolve(cls, scope.at(node))
        return Source(ir.Const(ListType(kind), tuple(cls)), ordered=True)
    match node:
        case ast.Subscript(value=value, slice=ast.Slice() as bounds) if nodes := nodes_named(
            value, scope
        ):
            return Source(expressions.slice_of(nodes, bounds, scope), ordered=True)
        case ast.Tuple():
            collection = expressions.collection(node, scope, item and ListType(item))
        case ast.Call(keywords=[]) if special := _special_source(node, scope):
            return special
        case _:
            collection = expressions.lower(node, scope, item and ListType(item))
    return source_from(collection, node, scope)


def source_from(collection: ir.Expr, node: ast.AST, scope: Scope) -> Source:
    owners = shared(collection, scope)
    match kind := collection.type:
        case SetType():
            return Source(collection, ordered=False, owners=owners, hashed_in=SetType)
        case ListType():
            return Source(collection, ordered=True, owners=owners)
        case MapType():
            return Source(keys_of(collection), ordered=False, owners=owners, hashed_in=MapType)
        case TupleType(items):
            common = reduce(join, items)
            parts = (
                coerce(part, common, node, scope) for part in build.unpack(collection, len(items))
            )
            return Source(build.op(ListType(common), "list", *parts), ordered=True)
        case OptionalType(inner):
            coerce(collection, inner, node, scope)
    advice = "Write range(...)." if kind == INT else ""
    raise scope.error(node, f"{one(kind)} is not a collection", advice)


def is_iterator(node: ast.expr, scope: Scope) -> bool:
    return any(scope.calls(node, lazy) for lazy in (reversed, enumerate, zip))


def _range(start: ir.Expr, stop: ir.Expr) -> ir.Expr:
    return build.op(ListType(INT), "range", start, stop)


def _special_source(node: ast.Call, scope: Scope) -> Source | None:
    """range, reversed, enumerate, zip, and the views of a dict."""
    zero = build.integer(0)
    if scope.calls(node, range):
        if len(node.args) not in (1, 2):
            raise scope.error(node, "range takes a stop, or a start and a stop", "Use reversed().")
        bounds = [zero, *(expressions.lower_as(arg, INT, scope) for arg in node.args)]
        return Source(_range(*bounds[-2:]), ordered=True)
    if scope.calls(node, reversed) and len(node.args) == 1:
        if is_iterator(node.args[0], scope):
            problem = "an iterator cannot be reversed"
            raise scope.error(node, problem, "Wrap it in list(...) first.")
        inner = source_of(node.args[0], scope)
        items = inner.in_order(node, scope)
        return replace(inner, collection=build.op(items.type, "reverse", items))
    counted = scope.calls(node, enumerate) and len(node.args) == 1
    if counted or (scope.calls(node, zip) and len(node.args) > 1):
        sources = [source_of(arg, scope) for arg in node.args]
        sizes = [build.size(source.in_order(node, scope)) for source in sources]

        def at(index: ir.Expr) -> ir.Expr:
            items = [
                source.element(expressions.lookup(source.collection, index)) for source in sources
            ]
            return build.pack([index, *items] if counted else items)

        shortest = reduce(lambda a, b: build.op(INT, "min", a, b), sizes)
        owners = frozenset().union(*(source.owners for source in sources))
        return Source(_range(zero, shortest), True, at, owners)
    match node.func:
        case ast.Attribute(value=value, attr="keys" | "values" | "items" as view) if (
            not scope.view(value) and not node.args
        ):
            mapping = expressions.lower(value, scope)
            if isinstance(mapping.type, MapType):
                elements: dict[str, Callable[[ir.Expr], ir.Expr]] = {
                    "keys": _itself,
                    "values": lambda key: expressions.lookup(mapping, key),
                    "items": lambda key: build.pack([key, expressions.lookup(mapping, key)]),
                }
                keys = source_from(mapping, node, scope)
                return replace(
                    keys, element=elements[view], hashed_in=MapType if view == "keys" else None
                )
    return None


def destructure(target: ast.expr, value: ir.Expr, scope: Scope) -> dict[str, Binding]:
    if isinstance(target, ast.Name):
        return {target.id: Local(value)}
    if isinstance(target, ast.Tuple | ast.List):
        parts = zip(target.elts, split(target, value, scope), strict=True)
        return {k: v for node, part in parts for k, v in destructure(node, part, scope).items()}
    raise scope.error(target, "a loop variable must be a name or a tuple of names")


def split(target: ast.Tuple | ast.List, value: ir.Expr, scope: Scope) -> list[ir.Expr]:
    count = len(target.elts)
    if not isinstance(value.type, TupleType) or len(value.type.items) != count:
        raise scope.error(target, f"{one(value.type)} cannot be unpacked into {count} names")
    if isinstance(value, ir.Op) and value.op == "tuple":
        return list(value.args)
    return build.unpack(value, count)


def _clauses(generators: list[ast.comprehension], scope: Scope) -> tuple[list[LoopClause], Scope]:
    clauses = []
    for generator in generators:
        source = source_of(generator.iter, scope)
        var = source.variable(generator.target, scope)
        if generator.is_async:
            raise scope.error(generator.iter, "async for is not supported", "Remove async.")
        scope = scope.bind(destructure(generator.target, source.element(var), scope))
        scope = replace(scope, is_nested=True)
        conditions = []
        for node in generator.ifs:
            conditions.append(expressions.condition(node, scope))
            scope = scope.assuming(conditions[-1])
        clauses.append(LoopClause(var, source, build.all_of(conditions)))
    return clauses, scope


def elements(
    node: ast.expr, scope: Scope, lower: Callable[[ast.expr, Scope], ir.Expr], *, own: bool = False
) -> tuple[list[LoopClause], ir.Expr]:
    """The loops behind any iterable, and its element. `own` opens a set comprehension too."""
    if isinstance(node, ast.GeneratorExp | ast.ListComp) or (own and isinstance(node, ast.SetComp)):
        assert isinstance(node, Comprehension)
        clauses, inner = _clauses(node.generators, scope)
        return clauses, lower(node.elt, inner)
    source = source_of(node, scope)
    var = source.variable(None, scope)
    stand_in = ast.copy_location(ast.Name("<element>"), node)
    element = lower(stand_in, scope.bind({stand_in.id: Local(source.element(var))}))
    return [LoopClause(var, source, build.TRUE)], element


def hinted(item: Type | None) -> Callable[[ast.expr, Scope], ir.Expr]:
    return lambda node, scope: expressions.lower_alike([node], [scope], item)[0]


def gather(
    clauses: list[LoopClause], element: ir.Expr, kind: Type, form: Callable[[LoopClause], ir.Expr]
) -> ir.Expr:
    """The set or list of `element`; `form` gives each loop's source as a set or list to match."""
    *outer, last = clauses
    result = last.kept(form(last))
    if element == last.var:
        result = build.op(kind, "copy", result)
    else:
        result = ir.Binder(kind, "map", last.var, result, element)
    for clause in reversed(outer):
        result = ir.Binder(kind, "flat_map", clause.var, clause.kept(form(clause)), result)
    return result


def as_set(clauses: list[LoopClause], element: ir.Expr) -> ir.Expr:
    kind = SetType(element.type)
    return gather(clauses, element, kind, lambda clause: build.to_set(clause.source.collection))


def set_of(node: ast.expr, scope: Scope, item: Type | None) -> ir.Expr:
    clauses, element = elements(node, scope, hinted(item), own=True)
    scope.program.types.immutable(element.type, scope.at(node))
    return as_set(clauses, element)


def list_of(node: ast.expr, scope: Scope, item: Type | None) -> ir.Expr:
    clauses, element = elements(node, scope, hinted(item))
    if element != clauses[-1].var or len(clauses) > 1:
        require_new(element, node, scope)
    kind = ListType(element.type)
    return gather(clauses, element, kind, lambda clause: clause.source.in_order(node, scope))


def dict_of(node: ast.DictComp, scope: Scope, hint: Type | None) -> ir.Expr:
    key_hint, value_hint = hint.parts() if isinstance(hint, MapType) else (None, None)
    clauses, inner = _clauses(node.generators, scope)
    key = hinted(key_hint)(node.key, inner)
    value = require_new(hinted(value_hint)(node.value, inner), node, scope)
    if len(clauses) > 1 or key != clauses[0].var:
        raise scope.error(
            node,
            "the key of a dict comprehension must be its one loop variable",
            "Loop over the set of keys, or fill the dict in a for loop.",
        )
    return tabulate(clauses[0], value, scope)


def tabulate(clause: LoopClause, value: ir.Expr, scope: Scope) -> ir.Expr:
    kind = scope.program.types.dict_of(clause.var.type, value.type)
    keys = clause.source.collection
    if not (isinstance(kind, TableType) and build.is_nodes(clause.kept(keys))):
        scope.program.types.allow_missing_keys(kind)
        keys = clause.kept(build.to_set(keys))
    return ir.Binder(kind, "tabulate", clause.var, keys, value)


def quantified(name: ir.BinderKind, node: ast.expr, scope: Scope) -> ir.Expr:
    clauses, element = elements(node, scope, expressions.condition)
    if clauses[0].source.hashed_in is MapType and not isinstance(node, Comprehension | ast.Call):
        scope.note_slip(node, f"{name}() of a dict tests its keys", "Add .values() or .keys().")
    body = element
    for clause in reversed(clauses):
        if name == "all":
            body = build.implies(clause.condition, body)
        else:
            body = build.all_of([clause.condition, body])
        body = ir.Binder(BOOL, name, clause.var, clause.source.collection, body)
    if isinstance(node, ast.ListComp) and can_fault(body):
        # Python makes the whole list first, so an element after the deciding one can raise.
        decided = build.test("in", ir.Const(BOOL, name == "any"), as_set(clauses, element))
        return decided if name == "any" else build.negate(decided)
    return body


def summed(node: ast.expr, scope: Scope) -> ir.Expr:
    clauses, body = elements(node, scope, expressions.lower)
    if body.type == BOOL:
        last = clauses.pop()
        clauses.append(replace(last, condition=build.all_of([last.condition, body])))
        body = build.integer(1)
    body = coerce(body, INT, node, scope)
    for clause in reversed(clauses):
        kept = clause.kept(clause.source.collection)
        is_count = body == build.integer(1)
        body = build.size(kept) if is_count else ir.Binder(INT, "sum", clause.var, kept, body)
    return body


def contains(container: ast.expr, member: ast.expr, scope: Scope) -> ir.Expr:
    try:
        source = source_of(container, scope)
    except Untyped:
        source = source_of(container, scope, expressions.lower(member, scope).type)
    var = source.variable(None, scope)
    element = source.element(var)
    value = expressions.lower(member, scope, element.type)
    if isinstance(scope.static(container), EnumMeta):
        # Before Python 3.12, anything but a member raises.
        coerce(value, element.type, member, scope)
    # Python lets a set be looked up in a set, as if it were frozen.
    is_excused = source.hashed_in is SetType and isinstance(value.type, SetType)
    if source.hashed_in and is_mutable(value.type) and not is_excused:
        problem = f"{one(value.type)} cannot be looked up in a set or among the keys of a dict"
        raise scope.error(member, problem, "Convert it with frozenset(...) or tuple(...).")
    if (
        element == var
        and str(join(var.type, value.type)) == str(var.type)
        and (not isinstance(value.type, SetType))
    ):
        return build.test("in", coerce(value, var.type, member, scope), source.collection)

    def search(sought: ir.Expr) -> ir.Expr:
        found = operators.equal(element, sought, member, scope)
        return ir.Binder(BOOL, "any", var, source.collection, found)

    return eager.using(value, "sought", scope, search)
