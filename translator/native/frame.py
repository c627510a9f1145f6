"""One function of a compiled spec: its heap values, loops and ways to fail.

A function takes the thread's context, the state, and the state after the step. When it fails, it
sets the context's status and returns. It also returns if the status is set from outside, which a
loop looks at in each round, or if it is over the nodes, at its end.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from translator import ir
from translator.immutable import immutable
from translator.ir.datatypes import Type
from translator.native.assembly import Function, Join, Operand
from translator.native.layout import Layout, may_be_loose
from translator.native.lowlevel import offset_of
from translator.native.runtime import heap, memory, operations
from translator.native.runtime.memory import FAULT, OVERFLOW, RUNNING, Context


@immutable()
class Parts:
    """A tuple, record or label that is not put in the heap until its address is needed."""

    shape: int
    items: Sequence["Held"]


@immutable()
class Loose:
    """A table that may lie outside the heap, until it must be told from others by its address."""

    address: Operand


Held: TypeAlias = Operand | Parts | Loose


def held_as(kind: Type, word: Operand) -> Held:
    return Loose(word) if may_be_loose(kind) else word


class Series(NamedTuple):
    """What a loop visits: the numbers from `start` to `stop`, or those items of a `value`."""

    start: Operand
    stop: Operand
    value: Operand | None = None
    are_nodes: bool = False


class Frame:
    def __init__(self, out: Function, layout: Layout) -> None:
        self.out = out
        self.layout = layout
        self.context, self.before, self.after = out.args[:3]
        self.constants = self.setting("constants")
        self._nodes: set[Operand] = set()
        self._exits: dict[int, str] = {}

    def finish(self, result: Operand) -> None:
        self.out.give(result)
        for status, label in self._exits.items():
            self.out.begin(label)
            if status != RUNNING:
                self.run(memory.fail, status)
            self.out.give(0)

    def setting(self, field: str) -> str:
        return self.out.load(self.context, offset_of(Context, field))

    def constant(self, expr: ir.Expr) -> str:
        return self.out.load(self.constants, self.layout.constant(expr))

    def run(self, function: Callable[..., object], *args: Operand) -> str:
        """Call a function of the runtime that takes the context."""
        return self.out.call(function.__name__, self.context, *args)

    def demand(self, condition: str, status: int = FAULT) -> None:
        self.out.guard(condition, self.exit(status))

    def exit(self, status: int) -> str:
        """The block that fails with this status; with RUNNING, with the one already set."""
        if status not in self._exits:
            self._exits[status] = self.out.new_label()
        return self._exits[status]

    def is_running(self) -> str:
        pointer = self.out.pointer(self.context, offset_of(Context, "status"))
        status = self.out.value(f"load atomic i64, ptr {pointer} monotonic, align 8")
        return self.out.compare("eq", status, RUNNING)

    def checked(self, operation: str, left: Operand, right: Operand) -> str:
        out, name = self.out, f"llvm.s{operation}.with.overflow.i64"
        both = out.value(out.intrinsic("{i64, i1}", name, f"i64 {left}", f"i64 {right}"))
        fits = out.new_label()
        out.branch(out.value(f"extractvalue {{i64, i1}} {both}, 1"), self.exit(OVERFLOW), fits)
        out.begin(fits)
        return out.value(f"extractvalue {{i64, i1}} {both}, 0")

    def word(self, held: Held) -> Operand:
        if isinstance(held, Loose):
            return self.run(heap.settle, held.address)
        if not isinstance(held, Parts):
            return held
        words = [self.word(it) for it in held.items]
        if len(words) == 2:
            return self.run(operations.pair, held.shape, *words)
        buffer = self.out.reserve(len(words))
        for k, word in enumerate(words):
            self.out.store(buffer, k, word)
        return self.run(heap.intern, held.shape, buffer, len(words))

    def loosely(self, held: Held) -> Operand:
        """As `word`, for whoever reads it back with `held_as`, or only looks inside it."""
        return held.address if isinstance(held, Loose) else self.word(held)

    def parts(self, kind: Type, *items: Held, variant: int = 0) -> Parts:
        return Parts(self.layout.shape(kind, variant), items)

    def length(self, value: Operand) -> str:
        return self.out.load(value, heap.LENGTH)

    def item(self, value: Held, index: Operand) -> Held:
        if isinstance(value, Parts) and isinstance(index, int):
            return value.items[index]
        if isinstance(index, int):
            return self.out.load(self.word(value), heap.ITEMS + index)
        # LLVM's quick selector makes one instruction of this, and three of an index.
        address = self.out.binary("add", self.word(value), self.out.binary("shl", index, 3))
        return self.out.load(address, heap.ITEMS)

    def demand_item(self, table: Operand, index: Operand) -> None:
        """A table has an item for each node that a loop over them visits."""
        if index not in self._nodes:
            self.demand(self.out.compare("ult", index, self.length(table)))

    def items_of(self, value: Operand) -> Series:
        return Series(0, self.length(value), value)

    def loop(
        self,
        series: Series,
        body: Callable[..., Sequence[Operand] | None],
        *start: Operand,
    ) -> list[str]:
        """`body` takes an item and the carried words, and gives them anew. Gives the last ones."""
        out = self.out
        top, end = Join(out), out.new_label()
        top.enter(series.start, *start)
        index, *carried = top.begin()
        out.guard(out.compare("slt", index, series.stop), end)
        if series.are_nodes:
            self._nodes.add(index)
        else:
            self.demand(self.is_running(), RUNNING)
        item = index if series.value is None else self.item(series.value, index)
        renewed = body(item, *carried) or ()
        top.enter(out.binary("add", index, 1), *renewed)
        out.begin(end)
        if series.are_nodes:
            self.demand(self.is_running(), RUNNING)
        return carried

    @contextmanager
    def skippable(self) -> Iterator[str]:
        """Gives the label of what follows the block."""
        end = self.out.new_label()
        yield end
        self.out.jump(end)
        self.out.begin(end)

    def push(self, *items: Held) -> None:
        for item in items:
            self.run(operations.push_item, self.word(item))

    def collect(self, kind: Type, fill: Callable[[], object], *, sort: bool) -> str:
        """The collection of all that `fill` pushes."""
        base = self.run(operations.stack_height)
        fill()
        finish = operations.finish_set if sort else operations.finish_list
        return self.run(finish, self.layout.shape(kind), base)
