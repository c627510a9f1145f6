"""Which expressions are worth remembering the results of."""

from collections.abc import Collection

from translator import ir
from translator.ir.traversal import functions_called, reads, walk
from translator.native.layout import may_be_loose
from translator.native.runtime.recollection import MOST_INPUTS

BUILDERS = {"filter", "map", "flat_map", "tabulate", "sort", "to_set", "powerset", "keys"}


def remembered_by(expr: ir.Expr, in_scope: Collection[str]) -> list[ir.Expr] | None:
    """The variables that its result depends on, if looking that up is cheaper than computing it."""
    if not isinstance(expr, ir.Binder | ir.Fold) and getattr(expr, "op", None) not in BUILDERS:
        return None
    parts = list(walk(expr))
    variables = {it.name: it for it in parts if isinstance(it, ir.Var) and it.name in in_scope}
    inputs = [*variables.values(), *sorted(reads(expr), key=lambda it: (it.name, it.after))]
    if len(inputs) > MOST_INPUTS or any(may_be_loose(it.type) for it in (expr, *inputs)):
        return None
    parts += (it for function in functions_called([expr]) for it in walk(function.body))
    builds = any(getattr(it, "op", None) in BUILDERS for it in parts)
    return inputs if builds and not any(isinstance(it, ir.StepsTo) for it in parts) else None
