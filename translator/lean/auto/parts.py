"""Names for the parts of a spec that are no first-order term: comprehensions, loops and tests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from translator import ir
from translator.immutable import immutable
from translator.ir.traversal import reads, rebuild, walk
from translator.lean.auto.terms import Term, function
from translator.lean.expressions import state_arguments

Scope: TypeAlias = Mapping[str, Term]
"""The value of each variable of the IR, and of the states under the names in `STATES`."""

STATES = ("#s", "#s'")


@immutable(eq=False)
class Part:
    """A Lean definition of `expr`, which takes `p`, so many states, and the free variables."""

    name: str
    expr: ir.Expr
    states: int
    variables: tuple[ir.Var, ...]

    def scope(self, args: Sequence[Term]) -> Scope:
        names = [*STATES[: self.states], *(variable.name for variable in self.variables)]
        return dict(zip(names, args, strict=True))


def _shape(expr: ir.Expr) -> tuple[ir.Expr, list[ir.Var]]:
    """The expression with its variables numbered, and those of them that are free."""
    numbered: dict[str, ir.Var] = {}
    originals: dict[str, ir.Var] = {}
    bound: set[str] = set()

    def number(variable: ir.Var) -> ir.Var:
        originals.setdefault(variable.name, variable)
        return numbered.setdefault(variable.name, ir.Var(variable.type, str(len(numbered))))

    def visit(part: ir.Expr) -> ir.Expr:
        if isinstance(part, ir.Var):
            return number(part)
        own = {name: getattr(part, name) for name in ("var", "carried") if hasattr(part, name)}
        bound.update(variable.name for variable in own.values())
        return replace(rebuild(part, visit), **{name: number(it) for name, it in own.items()})  # type: ignore[arg-type]

    return visit(expr), [variable for name, variable in originals.items() if name not in bound]


def free_variables(expr: ir.Expr) -> list[ir.Var]:
    return _shape(expr)[1]


def _states(expr: ir.Expr) -> int:
    for part in walk(expr):
        if isinstance(part, ir.StepsTo) or getattr(part, "after", False):
            return 2
        if isinstance(part, ir.Call) and len(state_arguments(part.function)) == 2:
            return 2
    return 1 if reads(expr) else 0


def _word(expr: ir.Expr) -> str:
    if isinstance(expr, ir.Binder):
        return expr.op
    return {ir.Fold: "loop", ir.If: "either"}.get(type(expr), "test")


class Parts:
    """Expressions that differ only in the names of their variables are one part."""

    def __init__(self, namespace: str) -> None:
        self.by_name: dict[str, Part] = {}
        self._namespace = namespace
        self._by_shape: dict[ir.Expr, Part] = {}
        self._counts: Counter[str] = Counter()

    def term(self, expr: ir.Expr, scope: Scope) -> Term:
        shape, free = _shape(expr)
        if shape not in self._by_shape:
            word = _word(expr)
            self._counts[word] += 1
            name = f"{self._namespace}.{word}_{self._counts[word]}"
            self._by_shape[shape] = self.by_name[name] = Part(
                name, expr, _states(expr), tuple(free)
            )
        part = self._by_shape[shape]
        args = [scope[name] for name in (*STATES[: part.states], *(it.name for it in free))]
        return function(part.name, f"{part.name} p", expr.type, args)

    def opened(self, term: Term) -> tuple[ir.Expr | None, Scope]:
        """What the term stands for, if it is a part."""
        part = self.by_name.get(term.name)
        return (part.expr, part.scope(term.args)) if part else (None, {})
