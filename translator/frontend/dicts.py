"""Making dicts: displays, comprehensions, `dict(...)`, `fromkeys` and merging."""

import ast
from collections.abc import Sequence

from translator import ir
from translator.frontend import eager, expressions, iteration
from translator.frontend.aliasing import require_new
from translator.frontend.coercion import coerce, keys_of, required, untyped
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import (
    INT,
    DictType,
    ListType,
    MapType,
    NodeType,
    SetType,
    TableType,
    TupleType,
    Type,
    is_mutable,
)
from translator.ir.traversal import mentions


def _hints(hint: Type | None) -> tuple[Type | None, Type | None]:
    return (hint.key, hint.value) if isinstance(hint, MapType) else (None, None)


def _as_hinted(value: ir.Expr, hint: Type | None, node: ast.AST, scope: Scope) -> ir.Expr:
    """An int is checked where the dict is to hold a node."""
    wanted = hint and required(hint)
    is_node = isinstance(wanted, NodeType) and required(value.type) == INT
    is_tuple = isinstance(wanted, TupleType) and isinstance(value.type, TupleType)
    return coerce(value, hint, node, scope) if hint and (is_node or is_tuple) else value


def _partial(key: Type, value: Type, node: ast.AST, scope: Scope) -> DictType:
    return DictType(scope.program.types.hashable(key, scope.at(node)), value)


def empty(kind: Type | None, node: ast.AST, scope: Scope) -> ir.Expr:
    if isinstance(kind, SetType):
        raise scope.error(node, "{} is an empty dict", "Write set() for an empty set.")
    if not isinstance(kind, MapType):
        raise untyped(node, scope)
    scope.program.types.allow_missing_keys(kind)
    kind = DictType(kind.key, kind.value)
    return build.op(kind, "copy", ir.Const(kind, frozenset()))


def display(node: ast.Dict, scope: Scope, hint: Type | None) -> ir.Expr:
    if not node.keys:
        return empty(hint, node, scope)
    key_nodes = [key for key in node.keys if key is not None]
    if len(key_nodes) < len(node.keys):
        return _with_unpacked(node, scope, hint)
    key_hint, value_hint = _hints(hint)
    keys = expressions.lower_alike(key_nodes, [scope] * len(key_nodes), key_hint)
    values = expressions.lower_alike(node.values, [scope] * len(key_nodes), value_hint)
    keys = [_as_hinted(key, key_hint, node, scope) for key in keys]
    values = [_as_hinted(value, value_hint, node, scope) for value in values]
    result = empty(_partial(keys[0].type, values[0].type, node, scope), node, scope)
    for key, value in zip(keys, values, strict=True):
        result = build.op(result.type, "store", result, key, require_new(value, node, scope))
    return result


def _with_unpacked(node: ast.Dict, scope: Scope, hint: Type | None) -> ir.Expr:
    result: ir.Expr | None = None
    for key, value in zip(node.keys, node.values, strict=True):
        if result and key:
            key_type, value_type = result.type.parts()
            entry = (
                expressions.lower_as(key, key_type, scope),
                expressions.lower_as(value, value_type, scope),
            )
            result = build.op(result.type, "store", result, *entry)
            continue
        part = ast.copy_location(ast.Dict([key], [value]), node) if key else value
        more = expressions.lower(part, scope, result.type if result else hint)
        if not isinstance(more.type, MapType):
            raise scope.error(value, "only a dict can be unpacked with **", "Make it a dict.")
        result = merged(result, more, node, scope) if result else build.op(more.type, "copy", more)
    assert result
    return result


def merged(old: ir.Expr, other: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    """`old | other`. A table stays one, whatever keys the other has."""
    kind = old.type
    assert isinstance(kind, MapType)
    is_alike = isinstance(other.type, MapType) and str(other.type) == str(kind)
    if not (is_alike and other.type.parts() == kind.parts()):
        other = coerce(other, kind, node, scope)
    require_new(build.op(other.type, "copy", other), node, scope)
    key = scope.variables.fresh("k", kind.key)
    keys = keys_of(old)
    if isinstance(keys.type, SetType):
        keys = build.op(keys.type, "union", keys, build.to_set(keys_of(other)))
    values = (expressions.lookup(it, key) for it in (other, old))
    value = build.choose(build.test("in", key, keys_of(other)), *values)
    if isinstance(kind, TableType) and not build.is_nodes(keys):
        return eager.ignoring(old, ir.Binder(kind, "tabulate", key, build.nodes(kind.key), value))
    return ir.Binder(kind, "tabulate", key, keys, value)


def comprehension(node: ast.DictComp, scope: Scope, hint: Type | None) -> ir.Expr:
    key_hint, value_hint = _hints(hint)
    clauses, inner = iteration.clauses_of(node.generators, scope)
    key = iteration.hinted(key_hint)(node.key, inner)
    value = iteration.hinted(value_hint)(node.value, inner)
    return _of_entries(clauses, key, require_new(value, node, scope), node, scope, hint)


def of_pairs(node: ast.expr, scope: Scope, hint: Type | None) -> ir.Expr:
    """`dict(x)`."""
    if not (iteration.is_lazy(node, scope) or iteration.is_view(node, scope)):
        mapping = expressions.lower_items(node, scope, hint)
        if isinstance(mapping.type, DictType):
            return build.op(DictType(mapping.type.key, mapping.type.value), "copy", mapping)
        if isinstance(mapping.type, MapType):
            return build.op(mapping.type, "copy", mapping)
    clauses, pair = iteration.elements(node, scope, expressions.lower)
    key, value = iteration.split(pair, 2, node, scope)
    return _of_entries(clauses, key, require_new(value, node, scope), node, scope, hint)


def counter(node: ast.Call, scope: Scope, hint: Type | None) -> ir.Expr:
    if not node.args:
        nothing = empty(hint, node, scope)
        return build.op(DictType(nothing.type.parts()[0], INT, is_counter=True), "copy", nothing)
    given = node.args[0]
    is_plain = not (iteration.is_lazy(given, scope) or iteration.is_view(given, scope))
    if is_plain and iteration.source_of(given, scope).hashed_in is MapType:
        raise scope.error(given, "Counter() of a dict is not supported", "Count its values().")
    counted = iteration.list_of(given, scope, None)
    item = scope.program.types.hashable(build.element_type(counted), scope.at(node))
    items = scope.variables.fresh("items", counted.type)
    key, other = (scope.variables.fresh(label, item) for label in ("k", "x"))
    count = build.size(ir.Binder(items.type, "filter", other, items, build.test("eq", other, key)))
    kind = DictType(item, INT, is_counter=True)
    return build.let(items, counted, ir.Binder(kind, "tabulate", key, build.to_set(items), count))


def from_keys(keys: ast.expr, node: ast.expr, scope: Scope, hint: Type | None) -> ir.Expr:
    value = iteration.hinted(_hints(hint)[1])(node, scope)
    if is_mutable(value.type):
        problem = f"every key would share one {value.type}"
        raise scope.error(node, problem, "Use a dict comprehension.")
    collection = iteration.nodes_named(keys, scope) or iteration.set_of(keys, scope, None)
    var = scope.variables.fresh("k", build.element_type(collection))
    clause = iteration.LoopClause(var, iteration.Source(collection, ordered=False), build.TRUE)
    return eager.using(
        value, "value", scope, lambda held: _of_entries([clause], var, held, node, scope, hint)
    )


def _of_entries(
    clauses: "list[iteration.LoopClause]",
    key: ir.Expr,
    value: ir.Expr,
    node: ast.AST,
    scope: Scope,
    hint: Type | None,
) -> ir.Expr:
    key_hint, value_hint = _hints(hint)
    own, key = key, _as_hinted(key, key_hint, node, scope)
    value = _as_hinted(value, value_hint, node, scope)
    kind = _partial(key.type, value.type, node, scope)
    variables = [clause.var for clause in clauses]
    if len(clauses) == 1 and key == variables[0]:
        return _tabulated(clauses[0], value, node, scope, hint)
    parts = _parts(own)
    if all(var in parts or not mentions(value, var) for var in variables) and key == own:
        # The key decides the value, so it does not matter which entry comes last.
        whole = scope.variables.fresh("key", key.type)
        for var in filter(lambda var: mentions(value, var), variables):
            part = build.unpack(whole, len(parts))[parts.index(var)]
            value = build.let(var, part, value, temporary=True)
        return ir.Binder(kind, "tabulate", whole, iteration.as_set(clauses, key), value)
    keys_differ = all(var in parts for var in variables)
    pair = build.pack([key, value])
    entries = iteration.gather(
        clauses,
        pair,
        ListType(pair.type),
        lambda clause: clause.listed() if keys_differ else clause.source.in_order(node, scope),
    )
    entry, so_far = (
        scope.variables.fresh("entry", pair.type),
        scope.variables.fresh("entries", kind),
    )
    stored = build.op(kind, "store", so_far, *build.unpack(entry, 2))
    return ir.Fold(kind, entry, entries, so_far, empty(kind, node, scope), stored)


def _parts(key: ir.Expr) -> Sequence[ir.Expr]:
    return key.args if isinstance(key, ir.Op) and key.op == "tuple" else (key,)


def _tabulated(
    clause: "iteration.LoopClause", value: ir.Expr, node: ast.AST, scope: Scope, hint: Type | None
) -> ir.Expr:
    kind: MapType = DictType(clause.var.type, value.type)
    keys = clause.source.collection
    if build.is_nodes(clause.kept(keys)) and not isinstance(hint, DictType):
        kind = scope.program.types.dict_of(kind.key, kind.value, scope.at(node))
    if not isinstance(kind, TableType):
        keys = clause.kept(build.to_set(keys))
    return ir.Binder(kind, "tabulate", clause.var, keys, value)
