"""Loops and comprehensions. A set, or a dict that may lack keys, has no order to depend on."""

import ast
from collections.abc import Callable
from dataclasses import replace
from enum import EnumMeta
from functools import reduce

from translator import ir
from translator.errors import one
from translator.frontend import eager, expressions, iterators, operators, places
from translator.frontend.aliasing import CONSTANT, owned_by, require_new, shared
from translator.frontend.classes import is_hashable
from translator.frontend.coercion import (
    Untyped,
    as_tuple,
    coerce,
    join,
    keys_of,
    needs_order,
    number,
)
from translator.frontend.scope import Local, Scope
from translator.immutable import immutable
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
)
from translator.ir.traversal import can_fault

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp


def _itself(var: ir.Expr) -> ir.Expr:
    return var


@immutable()
class Source:
    """What a loop runs over: `element(x)` for each x of a set or a list.

    `hashed_in` is set where `in` would hash what it looks for. `container` is the list or dict
    whose items Python reads as it goes, and `entry` gives the element for one key of that.
    """

    collection: ir.Expr
    ordered: bool
    element: Callable[[ir.Expr], ir.Expr] = _itself
    owners: frozenset[str] = frozenset()
    hashed_in: type[SetType | MapType] | None = None
    container: ir.Expr | None = None
    entry: Callable[[ir.Expr, ir.Expr], ir.Expr] | None = None

    def variable(self, target: ast.expr | None, scope: Scope) -> ir.Var:
        if isinstance(target, ast.Tuple) and self.element is not _itself:
            target = target.elts[0]
        label = target.id if isinstance(target, ast.Name) else "x"
        kind = build.element_type(self.collection)
        return scope.variables.borrowing(label, kind, self.owners | CONSTANT)

    def in_order(self, node: ast.AST, scope: Scope) -> ir.Expr:
        if not self.ordered:
            raise needs_order(node, scope)
        return self.collection


@immutable()
class LoopClause:
    var: ir.Var
    source: Source
    condition: ir.Expr

    def kept(self, collection: ir.Expr) -> ir.Expr:
        if self.condition == build.TRUE:
            return collection
        return ir.Binder(collection.type, "filter", self.var, collection, self.condition)

    def listed(self) -> ir.Expr:
        return build.in_any_order(self.source.collection, self.var)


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
        case ast.Tuple(elts=parts) if not any(isinstance(it, ast.Starred) for it in parts):
            collection = expressions.collection(node, scope, item and ListType(item))
        case ast.Call() if special := iterators.special_source(node, scope):
            return special
        case _:
            collection = expressions.lower_items(node, scope, item and ListType(item))
    return source_from(as_tuple(collection), node, scope)


def source_from(collection: ir.Expr, node: ast.AST, scope: Scope) -> Source:
    owners = shared(collection, scope)
    match kind := collection.type:
        case SetType():
            return Source(collection, ordered=False, owners=owners, hashed_in=SetType)
        case ListType(form=form):
            return Source(collection, form != "bag", owners=owners, container=collection)
        case MapType():
            ordered = isinstance(kind, TableType)
            return Source(
                keys_of(collection),
                ordered,
                _itself,
                owners,
                MapType,
                collection,
                lambda _, key: key,
            )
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
    return any(scope.calls(node, lazy) for lazy in iterators.LAZY)


def is_lazy(node: ast.expr, scope: Scope) -> bool:
    """Whether Python works out each item only when it is asked for."""
    return is_iterator(node, scope) or isinstance(
        iterators.as_generator(node, scope), ast.GeneratorExp
    )


def is_view(node: ast.expr, scope: Scope) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr="keys" | "values" | "items"), args=[]):
            return not scope.view(owner) and not node.keywords
    return False


def destructure(target: ast.expr, value: ir.Expr, scope: Scope) -> dict[str, Local]:
    if isinstance(target, ast.Name):
        return {target.id: Local(value, place=places.watched(places.place_of(value, scope), scope))}
    if isinstance(target, ast.Tuple | ast.List):
        parts = zip(target.elts, split(value, len(target.elts), target, scope), strict=True)
        return {k: v for node, part in parts for k, v in destructure(node, part, scope).items()}
    raise scope.error(
        target,
        "a loop variable must be a name or a tuple of names",
        "Unpack it on the first line of a for loop.",
    )


def split(value: ir.Expr, count: int, node: ast.AST, scope: Scope) -> list[ir.Expr]:
    value = as_tuple(value)
    if isinstance(value.type, OptionalType):
        coerce(value, value.type.item, node, scope)
    if not isinstance(value.type, TupleType) or len(value.type.items) != count:
        problem = f"{one(value.type)} cannot be unpacked into {count} names here"
        raise scope.error(node, problem, "Give it one name, and index that.")
    if isinstance(value, ir.Op) and value.op == "tuple":
        return list(value.args)
    return build.unpack(value, count)


def clauses_of(generators: list[ast.comprehension], scope: Scope) -> tuple[list[LoopClause], Scope]:
    clauses = []
    for generator in generators:
        source, check = iterators.checked_source(generator.iter, scope)
        var = source.variable(generator.target, scope)
        if generator.is_async:
            raise scope.error(generator.iter, "async for is not supported", "Remove async.")
        scope = scope.bind(destructure(generator.target, source.element(var), scope))
        scope = replace(scope, is_nested=True)
        conditions = [check(var, build.TRUE)]
        for node in generator.ifs:
            conditions.append(expressions.condition(node, scope))
            scope = scope.assuming(conditions[-1])
        clauses.append(LoopClause(var, source, build.all_of(conditions)))
    return clauses, scope


def elements(
    node: ast.expr, scope: Scope, lower: Callable[[ast.expr, Scope], ir.Expr], *, own: bool = False
) -> tuple[list[LoopClause], ir.Expr]:
    """The loops behind any iterable, and its element. `own` opens a set comprehension too."""
    written, node = node, iterators.as_generator(node, scope)
    if isinstance(node, ast.GeneratorExp | ast.ListComp) or (own and isinstance(node, ast.SetComp)):
        assert isinstance(node, Comprehension)
        clauses, inner = clauses_of(node.generators, scope)
        element = lower(node.elt, inner)
        if isinstance(written, ast.Call):
            iterators.refuse_bare_next(written, [element, clauses[-1].condition], scope)
        return clauses, element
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
    scope.program.types.hashable(element.type, scope.at(node))
    return as_set(clauses, element)


def list_of(node: ast.expr, scope: Scope, item: Type | None) -> ir.Expr:
    clauses, element = elements(node, scope, hinted(item))
    if element != clauses[-1].var or len(clauses) > 1:
        require_new(element, node, scope)
    ordered = all(clause.source.ordered for clause in clauses)
    kind = ListType(element.type, form="list" if ordered else "bag")
    return gather(clauses, element, kind, LoopClause.listed)


def ordered_list_of(node: ast.expr, scope: Scope, item: Type | None) -> ir.Expr:
    items = list_of(node, scope, item)
    if expressions.form_of(items) == "bag":
        raise needs_order(node, scope)
    return items


def first_of(clauses: list[LoopClause], element: ir.Expr, scope: Scope) -> ir.Expr:
    """A list of the first element, if there is one. No later element is worked out."""
    kind = ListType(element.type)
    found: ir.Expr = build.op(kind, "list", element)
    for clause in reversed(clauses):
        so_far = scope.variables.fresh("first", kind)
        if clause.condition != build.TRUE:
            found = build.choose(clause.condition, found, so_far)
        step = build.choose(build.is_empty(so_far), found, so_far)
        items = clause.source.collection
        found = ir.Fold(kind, clause.var, items, so_far, build.op(kind, "list"), step)
    return owned_by(shared(element, scope), found, scope)


def for_each(name: ir.BinderKind, clauses: list[LoopClause], body: ir.Expr) -> ir.Expr:
    for clause in reversed(clauses):
        if name == "all":
            body = build.implies(clause.condition, body)
        else:
            body = build.all_of([clause.condition, body])
        items = clause.source.collection
        if not clause.source.ordered and isinstance(items.type, ListType):
            items = build.to_set(items)
        body = ir.Binder(BOOL, name, clause.var, items, body)
    return body


def quantified(name: ir.BinderKind, node: ast.expr, scope: Scope) -> ir.Expr:
    clauses, element = elements(node, scope, expressions.condition)
    if clauses[0].source.hashed_in is MapType and not isinstance(node, Comprehension | ast.Call):
        scope.note_slip(node, f"{name}() of a dict tests its keys", "Add .values() or .keys().")
    body = for_each(name, clauses, element)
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
    body = number(body, node, scope)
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
    if source.hashed_in and not is_hashable(value.type) and not is_excused:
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
