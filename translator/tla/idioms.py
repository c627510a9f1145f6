"""Shapes of expression that have a shorter form in TLA+, which TLC also computes faster."""

from collections.abc import Mapping

from translator import ir
from translator.ir import build
from translator.ir.datatypes import INT
from translator.ir.traversal import mentions


def plus(number: ir.Expr, amount: int) -> ir.Expr:
    """With `amount` folded into a constant at its end, if it has one."""
    match number:
        case ir.Const(value=value):
            return build.integer(value + amount)
        case ir.Op(op="add" | "sub" as name, args=(rest, ir.Const(value=value))):
            number, amount = rest, amount + (value if name == "add" else -value)
    if amount == 0:
        return number
    return build.op(INT, "add" if amount > 0 else "sub", number, build.integer(abs(amount)))


def least_of(source: ir.Expr) -> int | None:
    """Where a range starts, if that is the same in every state."""
    match source:
        case ir.Op(op="to_set", args=(items,)):
            return least_of(items)
        case ir.Op(op="range", args=(ir.Const(value=start), _)):
            return int(start)
    return None


def is_never_negative(index: ir.Expr, least: Mapping[str, int]) -> bool:
    """`least` has a lower bound for some variables."""
    match plus(index, 0):
        case ir.Const(value=value):
            return bool(value >= 0)
        case ir.Var(name=name) if name in least:
            return least[name] >= 0
        case ir.Op(op="add", args=(ir.Var(name=name), ir.Const(value=value))) if name in least:
            return bool(least[name] + value >= 0)
        case ir.Op(op="sub", args=(ir.Var(name=name), ir.Const(value=value))) if name in least:
            return bool(least[name] - value >= 0)
    return False


def all_rows(lists: ir.Expr) -> tuple[ir.Expr, ir.Expr] | None:
    """If these are all the lists of one length over some items: that length, and the items."""
    match lists:
        case ir.Fold(
            source=ir.Op(op="range", args=(ir.Const(value=0), length)),
            start=ir.Op(op="list", args=(ir.Op(op="list", args=()),)),
            body=ir.Binder(op="flat_map", body=ir.Binder(op="map") as longer) as turn,
        ):
            appends = longer.body == build.op(turn.var.type, "append", turn.var, longer.var)
            varies = any(mentions(longer.source, it) for it in (lists.var, lists.carried, turn.var))
            if turn.source == lists.carried and appends and not varies:
                return length, longer.source
    return None
