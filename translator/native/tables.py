"""Whether steps use a table item by item, or as a whole."""

from collections.abc import Iterable, Iterator

from translator import ir
from translator.ir.datatypes import TableType
from translator.ir.traversal import children, expressions_of, functions_called


def is_amended(expr: ir.Expr, variable: str) -> bool:
    """Whether it is that variable, with some items of a table stored anew, or with none."""
    match expr:
        case ir.Op(TableType(), "store", (table, _, _)):
            return is_amended(table, variable)
        case ir.Let(body=body) | ir.Assert(body=body):
            return is_amended(body, variable)
        case ir.If(then=then, otherwise=otherwise):
            return is_amended(then, variable) and is_amended(otherwise, variable)
    return isinstance(expr, ir.Field) and expr.name == variable


def used_whole(actions: Iterable[ir.Action]) -> set[str]:
    """The variables that some step does more with than look up and amend."""
    code = [expr for action in actions for expr in expressions_of(action)]
    code += [function.body for function in functions_called(code)]
    return {name for expr in code for name in _used_whole(expr)}


def _used_whole(expr: ir.Expr, amended: str = "") -> Iterator[str]:
    match expr:
        case ir.Field(name=name) if name != amended:
            yield name
        case ir.Op(op="lookup", args=(ir.Field(), key)):
            yield from _used_whole(key)
        case ir.Commit(updates=updates):
            for name, value in updates:
                if is_amended(value, name):
                    yield from _used_whole(value, name)
                else:
                    yield from (name, *_used_whole(value))
        case _:
            for child in children(expr):
                yield from _used_whole(child, amended)
