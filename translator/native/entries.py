"""A spec's declarations as functions that a search can call.

Each takes (context, state, state after, label, visit), uses what it needs, and may call
`visit(context, label)`. A state is an array of words. By role, a function:

    steps    fills in the state after, and visits, for each enabled step of an action
    marks    visits each choice for which an invariant is false, or another predicate true
    breach   visits if the step with this label breaks a step property
    holds    returns whether a condition is true
    chooses  returns whether a claim's arguments have any values
    goal     returns whether a progress claim's goal is true of the label's arguments
    reduce   rewrites the state, which must also be the state after
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from translator import ir
from translator.ir import build
from translator.ir.datatypes import BOOL, TupleType
from translator.ir.traversal import walk
from translator.native.assembly import Module, Operand
from translator.native.expressions import Evaluator, Scope, bound
from translator.native.frame import Held, Parts, held_as
from translator.native.layout import Layout
from translator.native.lowlevel import WORD
from translator.native.runtime import heap
from translator.native.runtime.memory import RUNNING

Role: TypeAlias = Literal["steps", "marks", "breach", "holds", "chooses", "goal", "reduce"]

LARGEST_INLINED = 40
"""In nodes of the IR."""


class Entry(NamedTuple):
    role: Role
    declaration: ir.Declaration


def compile_entries(entries: Iterable[Entry], layout: Layout) -> Module:
    """A module in which the k-th entry is called `entry{k}`."""
    unit = _Unit(layout)
    for k, (role, declaration) in enumerate(entries):
        body = _Body(unit.module.define(f"entry{k}", 5), layout, unit)
        body.finish(getattr(body, role)(declaration) or 0)
    return unit.module


class _Unit:
    """Compiles each helper when it is first called."""

    def __init__(self, layout: Layout) -> None:
        self.module = Module()
        self._layout = layout
        self._symbols: dict[ir.Function | ir.Action, str] = {}
        self._sizes: dict[ir.Function, int] = {}

    def inlines(self, function: ir.Function) -> bool:
        return self._size(function) <= LARGEST_INLINED

    def symbol(self, callee: ir.Function | ir.Action) -> str:
        if callee not in self._symbols:
            name = self._symbols[callee] = f"helper{len(self._symbols)}"
            out = self.module.define(name, 3 + len(callee.args), exported=False)
            given = map(held_as, (it.type for it in callee.args), out.args[3:])
            body, scope = _Body(out, self._layout, self), bound(callee.args, list(given))
            if isinstance(callee, ir.Action):
                body.finish(body.steps_to(callee, scope))
            else:
                body.finish(body.loosely(body.hold(callee.body, scope)))
        return self._symbols[callee]

    def _size(self, function: ir.Function) -> int:
        if function not in self._sizes:
            self._sizes[function] = sum(
                self._size(it.function)
                if isinstance(it, ir.Call) and self.inlines(it.function)
                else 1
                for it in walk(function.body)
            )
        return self._sizes[function]


class _Body(Evaluator):
    def steps(self, action: ir.Action) -> None:
        def attempt(scope: Scope, skip: str) -> None:
            self._step(action.body, scope, self.after, skip)
            self._visit(action, [scope[it.name] for it in action.args])

        self._for_each(action.choices, {}, attempt)

    def marks(self, watched: ir.Invariant | ir.Witness | ir.Condition | ir.Progress) -> None:
        predicate = watched.premise if isinstance(watched, ir.Progress) else watched.body

        def judge(scope: Scope, skip: str) -> None:
            self.test(predicate, scope, skip, not isinstance(watched, ir.Invariant))
            self._visit(watched, [scope[arg.name] for arg in watched.args])

        self._for_each(watched.choices, {}, judge)

    def breach(self, claim: ir.StepProperty) -> None:
        with self.skippable() as skip:
            self.test(claim.body, {}, skip, False)
            self._visit(claim, [self.out.args[3]])

    def holds(self, condition: ir.Condition) -> Operand:
        return self.evaluate(condition.body, {})

    def chooses(self, claim: ir.Invariant) -> Operand:
        return self.evaluate(build.quantify("any", claim.choices, build.TRUE), {})

    def goal(self, claim: ir.Progress) -> Operand:
        args = [self.item(self.out.args[3], 1 + k) for k in range(len(claim.args))]
        return self.evaluate(claim.goal, bound(claim.args, args))

    def reduce(self, reduction: ir.Reduction) -> None:
        with self.skippable() as skip:
            self._step(reduction.body, {}, self.before, skip)

    def steps_to(self, action: ir.Action, scope: Scope) -> Operand:
        out, width = self.out, len(self.layout.positions)
        result = out.reserve(width)
        with self.skippable() as refused:
            for variables, source in ((it.vars, it.source) for it in action.choices):
                kind = TupleType(tuple(it.type for it in variables))
                chosen = variables[0] if len(variables) == 1 else ir.Op(kind, "tuple", variables)
                self.test(ir.Op(BOOL, "in", (chosen, source)), scope, refused)
            self._step(action.body, scope, result, refused)
            with self.skippable() as unreduced:
                reduction = self.setting("reduction")
                out.guard(out.compare("ne", reduction, 0), unreduced)
                out.call_address(reduction, self.context, result, result, 0, 0)
                self.demand(self.is_running(), RUNNING)
            out.give(out.call(heap.same_words.__name__, result, self.after, width))
            out.begin(out.new_label())
        return 0

    def _for_each(
        self, choices: Sequence[ir.Choice], scope: Scope, body: Callable[[Scope, str], None]
    ) -> None:
        """`body` gets the arguments, and the label that leads to their next choice."""
        if not choices:
            with self.skippable() as skip:
                body(scope, skip)
            return
        variables = choices[0].vars

        def choose(item: Held) -> None:
            count = len(variables)
            values = [item] if count == 1 else [self.item(item, k) for k in range(count)]
            self._for_each(choices[1:], {**scope, **bound(variables, values)}, body)

        self.loop(self.series(choices[0].source, scope), choose)

    def _visit(self, declaration: ir.Declaration, args: list[Held]) -> None:
        label = Parts(self.layout.label_shape, [self.layout.name(declaration.name), *args])
        self.out.call_address(self.out.args[4], self.context, self.word(label))

    def _step(self, expr: ir.Expr, scope: Scope, target: str, disabled: str) -> None:
        """Write the new state at `target` and go on, or jump to `disabled`."""
        expr, scope = self.enter(expr, scope)
        while isinstance(expr, ir.Require):
            self.test(expr.condition, scope, disabled)
            expr, scope = self.enter(expr.body, scope)
        if isinstance(expr, ir.If):
            second = self.out.new_label()
            with self.skippable() as done:
                self.test(expr.condition, scope, second)
                self._step(expr.then, scope, target, disabled)
                self.out.jump(done)
                self.out.begin(second)
                self._step(expr.otherwise, scope, target, disabled)
            return
        assert isinstance(expr, ir.Commit), f"{type(expr).__name__} is not a step"
        words = {
            self.position(name): self.loosely(self.hold(it, scope)) for name, it in expr.updates
        }
        out, width = self.out, len(self.layout.positions)
        if target != self.before and len(words) < width:
            ends = (f"ptr {out.pointer(it)}" for it in (target, self.before))
            size = f"i64 {width * WORD}"
            out.do(out.intrinsic("void", "llvm.memcpy.p0.p0.i64", *ends, size, "i1 false"))
        for position, word in words.items():
            out.store(target, position, word)
