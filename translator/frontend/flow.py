"""Control flow. Statements are lowered with what follows them in hand, and become expressions."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

from translator import build, ir
from translator.datatypes import BOOL, STEP, Type, is_mutable
from translator.frontend import iteration
from translator.frontend.aliasing import CONSTANT, shared
from translator.frontend.coercion import coerce, join
from translator.frontend.scope import Binding, Local, Scope, Unavailable

Next = Callable[[Scope], ir.Expr]


class LeavesEarly(Exception):
    """A statement leaves a block that was to be lowered as a plain value."""

    def __init__(self, node: ast.AST) -> None:
        self.node = node


def _leave(node: ast.AST, scope: Scope) -> ir.Expr:
    raise LeavesEarly(node)


@dataclass(frozen=True)
class Flow:
    """Where control goes from a block.

    `is_last` says that `then` only finishes up, so it costs nothing to repeat in each branch.
    `in_value` says that the block is part of a value, where no guard can stand.
    """

    then: Next
    on_return: Callable[[ast.Return, Scope], ir.Expr]
    on_continue: Callable[[ast.Continue, Scope], ir.Expr] = _leave
    is_last: bool = True
    in_value: bool = False
    writes_state: bool = False

    def followed_by(self, then: Next) -> "Flow":
        return replace(self, then=then, is_last=False)

    def as_value(self, then: Next) -> "Flow":
        return Flow(then, _leave, in_value=True, writes_state=self.writes_state)


Region = Callable[[Scope, Flow], ir.Expr]
"""Lowers some statements in a scope, with the given flow after them."""


@dataclass(frozen=True)
class Slot:
    """A state variable or local that a region changes."""

    name: str
    in_state: bool
    type: Type
    template: Local | None = None
    roots: frozenset[str] = frozenset()

    def value(self, scope: Scope, node: ast.AST) -> ir.Expr:
        if self.in_state:
            return scope.state.get(self.name, scope.program.variables[self.name])
        local = scope.locals[self.name]
        assert isinstance(local, Local)
        return coerce(local.value, self.type, node, scope)


@dataclass(frozen=True)
class Changes:
    slots: list[Slot]
    lost: dict[str, Binding]
    stale: frozenset[str]

    def pack(self, scope: Scope, node: ast.AST) -> ir.Expr:
        return build.pack([slot.value(scope, node) for slot in self.slots] or [build.TRUE])

    def variable(self, scope: Scope) -> ir.Var:
        if len(self.slots) == 1:
            return _variable_for(self.slots[0], scope)
        kind = build.pack([ir.Var(slot.type, "") for slot in self.slots] or [build.TRUE]).type
        return scope.variables.fresh("changed", kind)

    def unpack(self, packed: ir.Var, scope: Scope, then: Next) -> ir.Expr:
        """Go on with each slot bound to its part of `packed`."""
        single = len(self.slots) == 1
        parts = [packed] if single else [_variable_for(slot, scope) for slot in self.slots]
        scope = replace(scope.bind(self.lost), stale=scope.stale | self.stale)
        for slot, var in zip(self.slots, parts, strict=True):
            if slot.template is None:
                scope = replace(scope, state={**scope.state, slot.name: var})
            else:
                scope = scope.bind({slot.name: replace(slot.template, value=var)})
        result = then(scope)
        for position, var in reversed([] if single else list(enumerate(parts))):
            result = build.let(var, build.item(packed, position), result, temporary=True)
        return result


def _variable_for(slot: Slot, scope: Scope) -> ir.Var:
    if slot.template is None:
        return scope.variables.owning(f"new_{slot.name}", slot.type, f"self.{slot.name}")
    if slot.template.owned:
        return scope.variables.owning(slot.name, slot.type, slot.name)
    return scope.variables.borrowing(slot.name, slot.type, slot.roots | CONSTANT)


def _ends(region: Region, scope: Scope, flow: Flow) -> list[Scope]:
    """A dry run, to find the scope at each end of the region."""
    ends: list[Scope] = []

    def record(end: Scope) -> ir.Expr:
        ends.append(end)
        return ir.Const(BOOL, None)

    region(scope, flow.as_value(record))
    return ends


def _changes(before: Scope, ends: list[Scope]) -> Changes:
    slots = [
        Slot(name, True, variable.type)
        for name, variable in before.program.variables.items()
        if any(end.state.get(name) != before.state.get(name) for end in ends)
    ]
    lost: dict[str, Binding] = {}
    for name in dict.fromkeys(name for end in ends for name in end.locals):
        found = [end.locals.get(name) for end in ends]
        if all(it is before.locals.get(name) for it in found):
            continue
        set_locals = [it for it in found if isinstance(it, Local)]
        stale = any(
            it.value.name in end.stale
            for it, end in zip(found, ends, strict=True)
            if isinstance(it, Local) and isinstance(it.value, ir.Var) and is_mutable(it.value.type)
        )
        if len(set_locals) < len(found) or stale:
            lost[name] = Unavailable("may have no usable value here; set it on every path")
            continue
        kind = reduce(join, [it.value.type for it in set_locals])
        template = replace(set_locals[0], owned=all(it.owned for it in set_locals))
        roots = frozenset().union(*(shared(it.value, before) for it in set_locals))
        slots.append(Slot(name, False, kind, template, roots))
    return Changes(slots, lost, frozenset().union(*(end.stale for end in ends)))


def branches(region: Region, node: ast.AST, scope: Scope, flow: Flow) -> ir.Expr:
    """An `if` or `match`: one value for what it changes, or else what follows in each branch."""
    if flow.is_last and flow.in_value:
        return region(scope, flow)
    try:
        ends = _ends(region, scope, flow)
    except LeavesEarly:
        return region(scope, flow)
    changes = _changes(scope, ends)
    if flow.is_last and len(changes.slots) != 1:
        return region(scope, flow)
    value = region(scope, flow.as_value(lambda end: changes.pack(end, node)))
    packed = changes.variable(scope)
    # A local that is not None at each end of the region is not None after it.
    known = [
        position
        for position, slot in enumerate(changes.slots)
        if all(_is_present(slot.value(end, node), end) for end in ends)
    ]

    def go_on(after: Scope) -> ir.Expr:
        present = {changes.slots[position].value(after, node) for position in known}
        return flow.then(replace(after, present=after.present | present))

    rest = changes.unpack(packed, scope, go_on)
    temporary = not changes.slots or changes.slots[0].in_state
    return build.let(packed, value, rest, temporary=temporary)


def _is_present(value: ir.Expr, scope: Scope) -> bool:
    return value in scope.present or (isinstance(value, ir.Op) and value.op == "some")


def loop(node: ast.For, body: Region, scope: Scope, flow: Flow) -> ir.Expr:
    """A `for` loop, as a fold over what its body changes."""
    source = iteration.source_of(node.iter, scope)
    items = source.in_order(node.iter, scope)
    var = source.variable(node.target, scope)
    targets = iteration.destructure(node.target, source.element(var), scope)
    gone = Unavailable("is a loop variable, and cannot be used after its loop")

    def one_pass(start: Scope, inner: Flow) -> ir.Expr:
        def finish(end: Scope) -> ir.Expr:
            return inner.then(end.bind(dict.fromkeys(targets, gone)))

        passing = replace(inner, then=finish, on_continue=lambda _, end: finish(end))
        try:
            return body(start.bind(targets), passing)
        except LeavesEarly as exit:
            raise scope.error(
                exit.node,
                "a loop cannot hold return or require",
                "Use any(...), all(...) or require(all(...)), or set a variable in the loop.",
            ) from None

    changes = _changes(scope, [scope, *_ends(one_pass, scope, flow)])
    if var.name in changes.stale:
        problem = "the loop changes the collection that it runs over"
        raise scope.error(node, problem, "Loop over a copy: list(...) of it.")
    carried = changes.variable(scope)
    passing = flow.as_value(lambda end: changes.pack(end, node))
    step = changes.unpack(carried, scope, lambda start: one_pass(start, passing))
    fold = ir.Fold(carried.type, var, items, carried, changes.pack(scope, node), step)
    result = changes.variable(scope)
    return build.let(result, fold, changes.unpack(result, scope, flow.then))


def guard(condition: ir.Expr, node: ast.AST, scope: Scope, flow: Flow, then: Next) -> ir.Expr:
    if not flow.writes_state:
        advice = "Return a bool, and require it in the action."
        raise scope.error(node, "only an action can require something", advice)
    if flow.in_value:
        raise LeavesEarly(node)
    return ir.Require(STEP, condition, then(scope.assuming(condition)))
