"""A spec's declarations as functions that a search can call.

Each takes (context, state, state after, label, visit), uses what it needs, and may call
`visit(context, label)`. A state is an array of words. By role, a function:

    steps    visits each enabled step of the spec's actions, and passes its `changes` too
    starts   does the same for the initial step
    marks    visits each choice for which an invariant is false, or another predicate true
    breach   visits if the step with this label breaks a step property
    holds    returns whether a condition is true
    chooses  returns whether a claim's arguments have any values
    goal     returns whether a progress claim's goal is true of the label's arguments
    reduce   rewrites the state, which must also be the state after

In place of a label, `steps` takes an array with a word for each action: SKIP, OWN_LABELS, or a
label for all its steps. The actions share one function, as calls took a tenth of a search's time.
"""

from collections.abc import Iterable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from translator import ir
from translator.ir import build
from translator.ir.datatypes import BOOL, TupleType
from translator.ir.traversal import walk
from translator.native.assembly import Join, Module, Operand
from translator.native.expressions import Scope, bound
from translator.native.frame import Held, Parts, held_as
from translator.native.layout import Layout
from translator.native.runtime import heap
from translator.native.runtime.changes import OWN_LABELS, SKIP
from translator.native.runtime.memory import RUNNING
from translator.native.steps import Stepper

Role: TypeAlias = Literal[
    "steps", "starts", "marks", "breach", "holds", "chooses", "goal", "reduce"
]

LARGEST_INLINED = 40
"""In nodes of the IR."""


class Entry(NamedTuple):
    role: Role
    declaration: ir.Declaration | ir.Spec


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


class _Body(Stepper):
    def steps(self, spec: ir.Spec) -> None:
        changes = self.reserve_changes(spec.actions)
        for position, action in enumerate(spec.actions):
            with self.skippable() as skip:
                wanted = self.out.load(self.out.args[3], position)
                self.out.guard(self.out.compare("ne", wanted, SKIP), skip)
                self._visit_steps(action, wanted, changes)

    def starts(self, initial: ir.Action) -> None:
        self._visit_steps(initial, OWN_LABELS, self.reserve_changes([initial]))

    def marks(self, watched: ir.Invariant | ir.Witness | ir.Condition | ir.Progress) -> None:
        predicate = watched.premise if isinstance(watched, ir.Progress) else watched.body

        def judge(scope: Scope, skip: str) -> None:
            self.test(predicate, scope, skip, not isinstance(watched, ir.Invariant))
            self._visit(self._label(watched, [scope[arg.name] for arg in watched.args]))

        self.for_each(watched.choices, {}, judge)

    def breach(self, claim: ir.StepProperty) -> None:
        with self.skippable() as skip:
            self.test(claim.body, {}, skip, False)
            self._visit(self._label(claim, [self.out.args[3]]))

    def holds(self, condition: ir.Condition) -> Operand:
        return self.evaluate(condition.body, {})

    def chooses(self, claim: ir.Invariant) -> Operand:
        return self.evaluate(build.quantify("any", claim.choices, build.TRUE), {})

    def goal(self, claim: ir.Progress) -> Operand:
        args = [self.item(self.out.args[3], 1 + k) for k in range(len(claim.args))]
        return self.evaluate(claim.goal, bound(claim.args, args))

    def reduce(self, reduction: ir.Reduction) -> None:
        with self.skippable() as skip:
            self.take(reduction.body, {}, partial(self.write_state, self.before), skip)

    def steps_to(self, action: ir.Action, scope: Scope) -> Operand:
        out, width = self.out, len(self.layout.positions)
        result = out.reserve(width)
        with self.skippable() as refused:
            for variables, source in ((it.vars, it.source) for it in action.choices):
                kind = TupleType(tuple(it.type for it in variables))
                chosen = variables[0] if len(variables) == 1 else ir.Op(kind, "tuple", variables)
                self.test(ir.Op(BOOL, "in", (chosen, source)), scope, refused)
            self.take(action.body, scope, partial(self.write_state, result), refused)
            with self.skippable() as unreduced:
                reduction = self.setting("reduction")
                out.guard(out.compare("ne", reduction, 0), unreduced)
                out.call_address(reduction, self.context, result, result, 0, 0)
                self.demand(self.is_running(), RUNNING)
            out.give(out.call(heap.same_words.__name__, result, self.after, width))
            out.begin(out.new_label())
        return 0

    def _visit_steps(self, action: ir.Action, wanted: Operand, changes: str) -> None:
        def attempt(scope: Scope, skip: str) -> None:
            self.take(action.body, scope, partial(self.list_changes, changes), skip)
            unlabelled, labelled = self.out.new_label(), Join(self.out)
            self.out.guard(self.out.compare("ne", wanted, OWN_LABELS), unlabelled)
            labelled.enter(wanted)
            self.out.begin(unlabelled)
            labelled.enter(self._label(action, [scope[it.name] for it in action.args]))
            self._visit(*labelled.begin(), changes)

        self.for_each(action.choices, {}, attempt)

    def _label(self, declaration: ir.Declaration, args: list[Held]) -> Operand:
        name = self.layout.name(declaration.name)
        return self.word(Parts(self.layout.label_shape, [name, *args]))

    def _visit(self, *args: Operand) -> None:
        self.out.call_address(self.out.args[4], self.context, *args)
