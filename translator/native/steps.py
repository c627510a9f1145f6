"""The body of an action: its choices, its guards, and the two ways to give its result."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from translator import ir
from translator.ir.traversal import walk
from translator.native.assembly import Join, Operand
from translator.native.expressions import Evaluator, Scope, bound
from translator.native.frame import Held
from translator.native.lowlevel import WORD
from translator.native.runtime.changes import CHANGE_WORDS, LAST, WHOLE
from translator.native.tables import is_amended

Updates: TypeAlias = Sequence[tuple[str, ir.Expr]]


class Stepper(Evaluator):
    def for_each(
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
            self.for_each(choices[1:], {**scope, **bound(variables, values)}, body)

        self.loop(self.series(choices[0].source, scope), choose)

    def take(
        self, step: ir.Expr, scope: Scope, commit: Callable[[Updates, Scope], None], disabled: str
    ) -> None:
        """Commit the step's updates and go on, or jump to `disabled`."""
        step, scope = self.enter(step, scope)
        while isinstance(step, ir.Require):
            self.test(step.condition, scope, disabled)
            step, scope = self.enter(step.body, scope)
        if isinstance(step, ir.If):
            second = self.out.new_label()
            with self.skippable() as done:
                self.test(step.condition, scope, second)
                self.take(step.then, scope, commit, disabled)
                self.out.jump(done)
                self.out.begin(second)
                self.take(step.otherwise, scope, commit, disabled)
            return
        assert isinstance(step, ir.Commit), f"{type(step).__name__} is not a step"
        commit(step.updates, scope)

    def write_state(self, target: str, updates: Updates, scope: Scope) -> None:
        words = {self.position(name): self.loosely(self.hold(it, scope)) for name, it in updates}
        out, width = self.out, len(self.layout.positions)
        if target != self.before and len(words) < width:
            ends = (f"ptr {out.pointer(it)}" for it in (target, self.before))
            size = f"i64 {width * WORD}"
            out.do(out.intrinsic("void", "llvm.memcpy.p0.p0.i64", *ends, size, "i1 false"))
        for position, word in words.items():
            out.store(target, position, word)

    def reserve_changes(self, actions: Sequence[ir.Action]) -> str:
        """Room for those of any one step."""
        stores = (
            sum(isinstance(it, ir.Op) and it.op == "store" for it in walk(action.body))
            for action in actions
        )
        most = len(self.layout.positions) + max(stores, default=0)
        return self.out.reserve(most * CHANGE_WORDS + 1)

    def list_changes(self, changes: str, updates: Updates, scope: Scope) -> None:
        end = changes
        for name, value in updates:
            if name in self.layout.spread and is_amended(value, name):
                end = self._list_stores(ir.Field(value.type, name), value, scope, end)
            else:
                end = self._list(name, WHOLE, self.loosely(self.hold(value, scope)), end)
        self.out.store(end, 0, LAST)

    def _list_stores(self, variable: ir.Field, table: ir.Expr, scope: Scope, end: str) -> str:
        table, scope = self.enter(table, scope)
        if isinstance(table, ir.If):
            second, join = self.out.new_label(), Join(self.out)
            self.test(table.condition, scope, second)
            join.enter(self._list_stores(variable, table.then, scope, end))
            self.out.begin(second)
            join.enter(self._list_stores(variable, table.otherwise, scope, end))
            return join.begin()[0]
        if isinstance(table, ir.Op):
            end = self._list_stores(variable, table.args[0], scope, end)
            item, word = (self.evaluate(it, scope) for it in table.args[1:])
            self.demand_item(self.read(variable), item)
            return self._list(variable.name, item, word, end)
        return end

    def _list(self, name: str, item: Operand, word: Operand, end: str) -> str:
        """Add a change where the array ends, and give its new end."""
        for k, part in enumerate((self.position(name), item, word)):
            self.out.store(end, k, part)
        return self.out.binary("add", end, CHANGE_WORDS * WORD)
