"""A `for` loop is a fold over what its body changes.

A fold cannot stop, so `break`, `return` and a failed `require` each set a flag that makes the
remaining passes do nothing. What they stand for happens after the loop.
"""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from translator import ir
from translator.frontend import assignments, expressions, iteration, places
from translator.frontend.coercion import coerce, needs_order, required
from translator.frontend.flow import (
    Changes,
    Flow,
    Next,
    Region,
    branches,
    changes_between,
    dry_run,
    guard,
)
from translator.frontend.iteration import Source
from translator.frontend.scope import Keys, Local, Scope, Unavailable
from translator.immutable import immutable
from translator.ir import build
from translator.ir.commuting import Path, order_free_but_for
from translator.ir.datatypes import DictType, ListType, OptionalType, is_mutable

_FLAGS = ("stopped", "returned", "refused")


@immutable()
class _Exits:
    """The hidden locals through which one loop is left early. `outer` is the flow around it."""

    loop: ast.For
    outer: Flow
    is_ordered: bool

    def _key(self, label: str) -> str:
        return f"{label}#loop{self.loop.lineno}"

    def _read(self, label: str, scope: Scope) -> ir.Expr:
        local = scope.locals[self._key(label)]
        assert isinstance(local, Local)
        return local.value

    def _set(self, label: str, scope: Scope, value: ir.Expr = build.TRUE) -> Scope:
        return scope.bind({self._key(label): Local(value)})

    def declare(self, scope: Scope) -> Scope:
        for flag in _FLAGS:
            scope = self._set(flag, scope, build.FALSE)
        if self.outer.result:
            nothing = ir.Const(OptionalType(required(self.outer.result.type)), None)
            scope = self._set("result", scope, nothing)
        return scope

    def one_pass(self, body: Region, start: Scope, inner: Flow, finish: Next) -> ir.Expr:
        def on_return(node: ast.AST, value: ir.Expr | None, end: Scope) -> ir.Expr:
            if value is not None:
                if is_mutable(value.type):
                    advice = "Set a variable in the loop, and return it afterwards."
                    raise end.error(node, f"a loop cannot return this {value.type}", advice)
                kind = self._read("result", end).type
                end = self._set("result", end, coerce(value, kind, node, end))
            return finish(self._set("returned", end))

        passing = replace(
            inner,
            then=finish,
            on_return=on_return,
            on_continue=finish,
            on_break=lambda end: finish(self._set("stopped", end)),
            on_refusal=lambda: finish(self._set("refused", start)),
        )
        left = build.any_of(self._read(flag, start) for flag in _FLAGS)
        # In no order, no pass comes after another. An exception at any item then counts.
        if left == build.FALSE or not self.is_ordered:
            return body(start, passing)
        return build.choose(left, finish(start), body(start, passing))

    def taken(self, changes: Changes) -> list[str]:
        return [flag for flag in _FLAGS if any(it.name == self._key(flag) for it in changes.slots)]

    def resume(self, otherwise: Region, scope: Scope) -> ir.Expr:
        stopped = self._read("stopped", scope)
        refused, returned = self._read("refused", scope), self._read("returned", scope)
        flow, value = self.outer, None
        if flow.result:
            value = self._read("result", scope)
            value = value if value.type == flow.result.type else build.unwrap(value)
        hidden = {self._key(label) for label in (*_FLAGS, "result")}
        scope = scope.without(hidden)

        def unless_stopped(now: Scope, inner: Flow) -> ir.Expr:
            if stopped == build.FALSE:
                return otherwise(now, inner)
            return build.choose(stopped, inner.then(now), otherwise(now, inner))

        def finish(now: Scope) -> ir.Expr:
            return (
                branches(unless_stopped, self.loop, now, flow)
                if self.loop.orelse
                else flow.then(now)
            )

        def go_on(now: Scope) -> ir.Expr:
            if returned == build.FALSE:
                return finish(now)
            return build.choose(returned, flow.on_return(self.loop, value, now), finish(now))

        if refused == build.FALSE:
            return go_on(scope)
        return guard(build.negate(refused), self.loop, scope, flow, go_on)


@immutable()
class _Passes:
    """How one pass begins: `begin` binds the targets for `var`, an element of `items`."""

    var: ir.Var
    items: ir.Expr
    begin: Callable[[Scope, Next], ir.Expr]


def loop(node: ast.For, body: Region, otherwise: Region, scope: Scope, flow: Flow) -> ir.Expr:
    source = iteration.source_of(node.iter, scope)
    targets = [it.id for it in ast.walk(node.target) if isinstance(it, ast.Name)]
    gone = Unavailable(
        "is a loop variable, and cannot be used after its loop", "Save it in another variable."
    )
    exits = _Exits(node, flow, source.ordered)
    scope = exits.declare(scope)

    def region(passes: _Passes) -> Region:
        def one_pass(start: Scope, inner: Flow) -> ir.Expr:
            def finish(end: Scope) -> ir.Expr:
                return inner.then(end.bind(dict.fromkeys(targets, gone)))

            def bound_body(now: Scope, passing: Flow) -> ir.Expr:
                return passes.begin(now, lambda bound: body(bound, passing))

            return exits.one_pass(bound_body, start, inner, finish)

        return one_pass

    passes, changes = _in_place(node, source, region, scope, flow) or _on_copy(
        node, source, region, scope, flow
    )
    carried = changes.variable(scope)
    passing = flow.as_value(lambda end: changes.pack(end, node))
    step = changes.unpack(carried, scope, lambda start: region(passes)(start, passing))
    items = build.in_any_order(passes.items, passes.var)
    fold = ir.Fold(carried.type, passes.var, items, carried, changes.pack(scope, node), step)
    if not (source.ordered or scope.variables.has_mistake):
        changes = _in_no_order(fold, changes, exits, scope)
    result = changes.variable(scope)
    return build.let(result, fold, changes.unpack(result, scope, partial(exits.resume, otherwise)))


def _on_copy(
    node: ast.For, source: Source, region: Callable[[_Passes], Region], scope: Scope, flow: Flow
) -> tuple[_Passes, Changes]:
    """A loop over the collection as it was at the start."""
    var = source.variable(node.target, scope)

    def begin(now: Scope, then: Next) -> ir.Expr:
        return _bind(node.target, source.element(var), now, then)

    passes = _Passes(var, source.collection, begin)
    changes = _carried(region(passes), scope, flow)
    if var.name in changes.stale:
        problem = "the loop changes the collection that it runs over"
        raise scope.error(node, problem, "Loop over a copy: list(...) of it.")
    return passes, changes


def _in_place(
    node: ast.For, source: Source, region: Callable[[_Passes], Region], scope: Scope, flow: Flow
) -> tuple[_Passes, Changes] | None:
    """A loop that changes the items of a list or dict of the state, but not which there are."""
    container = source.container
    place = container and flow.writes_state and places.place_of(container, scope)
    if not (container and place):
        return None
    is_list, entry = isinstance(container.type, ListType), source.entry or expressions.lookup
    keys = build.span(build.integer(0), build.size(container)) if is_list else source.collection
    var = scope.variables.fresh("key", build.element_type(keys))
    can_grow = isinstance(container.type, DictType)
    watch = places.watched(places.inside(place, Keys(var if can_grow else None)), scope)

    def begin(now: Scope, then: Next) -> ir.Expr:
        return _bind(node.target, entry(places.read(place, now), var), now, then, is_live=True)

    passes = _Passes(var, keys, begin)
    changes = _carried(region(passes), scope, flow)
    is_changed = any(slot.in_state and slot.name == place.variable for slot in changes.slots)
    return (passes, changes) if is_changed and watch and watch.name not in changes.stale else None


def _bind(
    target: ast.expr, value: ir.Expr, scope: Scope, then: Next, *, is_live: bool = False
) -> ir.Expr:
    """What is read from the state as it is now needs a name, which can go stale."""
    bindings = list(iteration.destructure(target, value, scope).items())

    def from_position(k: int, now: Scope) -> ir.Expr:
        if k == len(bindings):
            return then(now)
        name, local = bindings[k]
        if is_live and is_mutable(local.value.type):
            return assignments.name_value(
                name, local.value, None, now, partial(from_position, k + 1)
            )
        return from_position(k + 1, now.bind({name: local}))

    return from_position(0, scope)


def _in_no_order(fold: ir.Fold, changes: Changes, exits: _Exits, scope: Scope) -> Changes:
    """Refuses the loop if its order can matter, except to a local list, which then has none."""
    shuffled, taken = order_free_but_for(fold), exits.taken(changes)
    is_search = taken == ["returned"] and not any(slot.in_state for slot in changes.slots)
    if shuffled is None or not (is_search or taken in ([], ["refused"])):
        raise needs_order(exits.loop.iter, scope)
    paths: list[Path] = (
        [(k,) for k in range(len(changes.slots))] if len(changes.slots) > 1 else [()]
    )
    slots = list(changes.slots)
    for path in shuffled:
        slot = slots[paths.index(path)] if path in paths else None
        if (
            not (slot and slot.template and isinstance(slot.type, ListType))
            or slot.type.form == "deque"
        ):
            raise needs_order(exits.loop.iter, scope)
        slots[paths.index(path)] = replace(slot, type=replace(slot.type, form="bag"))
    return replace(changes, slots=slots)


def _carried(one_pass: Region, scope: Scope, flow: Flow) -> Changes:
    """What any number of passes can change. A later pass knows less, so it may change more."""

    def later_pass(before: Scope, inner: Flow) -> ir.Expr:
        return known.unpack(known.variable(before), before, lambda start: one_pass(start, inner))

    ends = [scope, *dry_run(one_pass, scope, flow)]
    found = changes_between(scope, ends)
    while True:
        known = found
        ends += dry_run(later_pass, scope, flow)
        found = changes_between(scope, ends)
        if (found.slots, found.lost) == (known.slots, known.lost):
            return found
