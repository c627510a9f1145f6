"""A `for` loop is a fold over what its body changes.

A fold cannot stop, so `break`, `return` and a failed `require` each set a flag that makes the
remaining passes do nothing. What they stand for happens after the loop.
"""

import ast
from dataclasses import dataclass, replace

from translator import ir
from translator.frontend import iteration
from translator.frontend.coercion import coerce, required
from translator.frontend.flow import Changes, Flow, Next, Region, changes_between, dry_run, guard
from translator.frontend.scope import Local, Scope, Unavailable
from translator.ir import build
from translator.ir.datatypes import OptionalType, is_mutable

_FLAGS = ("stopped", "returned", "refused")


@dataclass(frozen=True)
class _Exits:
    """The hidden locals through which one loop is left early. `outer` is the flow around it."""

    loop: ast.For
    outer: Flow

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
        if left == build.FALSE:
            return body(start, passing)
        return build.choose(left, finish(start), body(start, passing))

    def resume(self, scope: Scope) -> ir.Expr:
        refused, returned = self._read("refused", scope), self._read("returned", scope)
        flow, value = self.outer, None
        if flow.result:
            value = self._read("result", scope)
            value = value if value.type == flow.result.type else build.unwrap(value)
        hidden = {self._key(label) for label in (*_FLAGS, "result")}
        scope = replace(scope, locals={k: v for k, v in scope.locals.items() if k not in hidden})

        def go_on(now: Scope) -> ir.Expr:
            if returned == build.FALSE:
                return flow.then(now)
            return build.choose(returned, flow.on_return(self.loop, value, now), flow.then(now))

        if refused == build.FALSE:
            return go_on(scope)
        return guard(build.negate(refused), self.loop, scope, flow, go_on)


def loop(node: ast.For, body: Region, scope: Scope, flow: Flow) -> ir.Expr:
    source = iteration.source_of(node.iter, scope)
    items = source.in_order(node.iter, scope)
    var = source.variable(node.target, scope)
    targets = iteration.destructure(node.target, source.element(var), scope)
    gone = Unavailable(
        "is a loop variable, and cannot be used after its loop", "Save it in another variable."
    )
    exits = _Exits(node, flow)
    scope = exits.declare(scope)

    def one_pass(start: Scope, inner: Flow) -> ir.Expr:
        def finish(end: Scope) -> ir.Expr:
            return inner.then(end.bind(dict.fromkeys(targets, gone)))

        return exits.one_pass(body, start.bind(targets), inner, finish)

    changes = _carried(one_pass, scope, flow)
    if var.name in changes.stale:
        problem = "the loop changes the collection that it runs over"
        raise scope.error(node, problem, "Loop over a copy: list(...) of it.")
    carried = changes.variable(scope)
    passing = flow.as_value(lambda end: changes.pack(end, node))
    step = changes.unpack(carried, scope, lambda start: one_pass(start, passing))
    fold = ir.Fold(carried.type, var, items, carried, changes.pack(scope, node), step)
    result = changes.variable(scope)
    return build.let(result, fold, changes.unpack(result, scope, exits.resume))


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
