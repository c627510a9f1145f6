"""Control flow. Statements are lowered with what follows them in hand, and become expressions."""

import ast
from collections.abc import Callable
from functools import reduce

from translator import ir
from translator.frontend.aliasing import CONSTANT, is_stale, shared
from translator.frontend.coercion import coerce, join
from translator.frontend.scope import Binding, Local, Scope, Unavailable
from translator.immutable import altered, immutable
from translator.ir import build
from translator.ir.datatypes import BOOL, STEP, Type

Next = Callable[[Scope], ir.Expr]


class LeavesEarly(Exception):
    """A statement leaves a block that was to be lowered as a plain value."""


def _leave(*_: object) -> ir.Expr:
    raise LeavesEarly


@immutable()
class Returning:
    """What a function returns, and how to lower a `return` statement's value.

    A claim that is stated `by_asserts` is false where one of them fails.
    """

    type: Type
    lower: Callable[[ast.Return, Scope], ir.Expr]
    by_asserts: bool = False


@immutable()
class Flow:
    """Where control goes from a block.

    `is_last` says that `then` only finishes up, so it costs nothing to repeat in each branch.
    `in_value` says that the block is part of a value, where a failed guard gives `on_refusal`.
    """

    then: Next
    on_return: Callable[[ast.AST, ir.Expr | None, Scope], ir.Expr]
    result: Returning | None = None
    on_continue: Next = _leave
    on_break: Next = _leave
    on_refusal: Callable[[], ir.Expr] = _leave
    is_last: bool = True
    in_value: bool = False
    writes_state: bool = False

    def followed_by(self, then: Next) -> "Flow":
        return altered(self, then=then, is_last=False)

    def as_value(self, then: Next) -> "Flow":
        return Flow(then, _leave, self.result, in_value=True, writes_state=self.writes_state)


Region = Callable[[Scope, Flow], ir.Expr]
"""Lowers some statements in a scope, with the given flow after them."""


@immutable()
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


@immutable()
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
        scope = altered(scope.bind(self.lost), stale=scope.stale | self.stale)
        for slot, var in zip(self.slots, parts, strict=True):
            if slot.template is None:
                scope = altered(scope, state={**scope.state, slot.name: var})
            else:
                scope = scope.bind({slot.name: altered(slot.template, value=var)})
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


def dry_run(region: Region, scope: Scope, flow: Flow) -> list[Scope]:
    """The scope at each end of the region."""
    ends: list[Scope] = []

    def record(end: Scope) -> ir.Expr:
        ends.append(end)
        return ir.Const(BOOL, None)

    region(scope, flow.as_value(record))
    return ends


def changes_between(before: Scope, ends: list[Scope]) -> Changes:
    slots = [
        Slot(name, True, variable.type)
        for name, variable in before.program.variables.items()
        if any(end.state.get(name) != before.state.get(name) for end in ends)
    ]
    lost: dict[str, Binding] = {}
    for name in dict.fromkeys(name for end in ends for name in end.locals):
        found = [end.locals.get(name) for end in ends]
        # A name that ends in a space was made up for one statement.
        if name.endswith(" ") or all(it is before.locals.get(name) for it in found):
            continue
        set_locals = [it for it in found if isinstance(it, Local)]
        pairs = zip(found, ends, strict=True)
        stale = any(isinstance(local, Local) and is_stale(local.value, end) for local, end in pairs)
        if len(set_locals) < len(found) or stale:
            unset = Unavailable("may have no usable value here", "Set it on every path.")
            lost[name] = next((it for it in found if isinstance(it, Unavailable)), unset)
            continue
        kind = reduce(join, [it.value.type for it in set_locals])
        template = altered(set_locals[0], owned=all(it.owned for it in set_locals), place=None)
        roots = frozenset().union(*(shared(it.value, before) for it in set_locals))
        slots.append(Slot(name, False, kind, template, roots))
    return Changes(slots, lost, frozenset().union(*(end.stale for end in ends)))


def branches(region: Region, node: ast.AST, scope: Scope, flow: Flow) -> ir.Expr:
    """An `if` or `match`: one value for what it changes, or else what follows in each branch."""
    if flow.is_last and flow.in_value:
        return region(scope, flow)
    try:
        ends = dry_run(region, scope, flow)
    except LeavesEarly:
        return region(scope, flow)
    changes = changes_between(scope, ends)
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
        return flow.then(altered(after, present=after.present | present))

    rest = changes.unpack(packed, scope, go_on)
    temporary = not changes.slots or changes.slots[0].in_state
    return build.let(packed, value, rest, temporary=temporary)


def _is_present(value: ir.Expr, scope: Scope) -> bool:
    return value in scope.present or (isinstance(value, ir.Op) and value.op == "some")


def guard(condition: ir.Expr, node: ast.AST, scope: Scope, flow: Flow, then: Next) -> ir.Expr:
    if not flow.writes_state:
        advice = "Return a bool, and require it in the action."
        raise scope.error(node, "only an action can require something", advice)
    if flow.in_value:
        otherwise = flow.on_refusal()
        return build.choose(condition, then(scope.assuming(condition)), otherwise)
    return ir.Require(STEP, condition, then(scope.assuming(condition)))
