"""A lemma that the search made: within some loops, these tests are never all true."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import BOOL
from translator.ir.traversal import can_fault, reads, walk
from xval.prove.search.printing import NOT, Printer, opposite
from xval.prove.search.rewriting import free_variables
from xval.prove.search.statements import Statement
from xval.prove.search.terms import Loop, Term

WIDTH = 96


@immutable(eq=False, kw_only=True)
class Clause(Statement):
    """It has no name yet. `holds` runs its `text` on an object of the spec's class."""

    text: str
    length: int
    """Its loops and tests."""
    holds: Callable[[Any], bool]


def negated(test: Term) -> Term:
    return replace(test, expr=opposite(test.expr))


def conjunction(tests: Sequence[Term]) -> list[ir.Expr]:
    return list(dict.fromkeys(part for test in tests for part in (*test.guards, test.expr)))


def forbid(loops: Sequence[Loop], tests: Sequence[Term], printer: Printer) -> Clause:
    """One of the tests, negated, is the conclusion. Each premise stands as far out as it can."""
    last = max(reversed(tests), key=_fitness_to_conclude)
    premises = conjunction([test for test in tests if test is not last])
    if last.expr in premises:
        *premises, conclusion = premises
    else:
        premises, conclusion = list(dict.fromkeys([*premises, *last.guards])), last.expr
    formula = opposite(conclusion)
    for position, loop in reversed(list(enumerate(loops))):
        inner = [it for it in premises if position == 0 or loop.var in free_variables(it)]
        premises = [it for it in premises if it not in inner]
        source = loop.source.expr
        memberships = (it for it in inner if isinstance(it, ir.Op) and _names_a_source(it, loop))
        if membership := next(memberships, None):
            inner.remove(membership)
            source = membership.args[1]
        body = build.implies(build.all_of([loop.test, *inner]), formula)
        formula = ir.Binder(BOOL, "all", loop.var, source, body)
    formula = build.any_of([*map(opposite, premises), formula])
    text = printer.text(formula)
    return Clause(
        "",
        formula,
        text=text,
        length=len(loops) + len(tests),
        holds=eval(f"lambda self: {text}", printer.globals),
    )


def _names_a_source(premise: ir.Op, loop: Loop) -> bool:
    """As in `for n in self.nodes if n in self.ready`, which is `for n in self.ready`."""
    if not (loop.is_over_nodes and premise.op == "in" and premise.args[0] == loop.var):
        return False
    collection = premise.args[1]
    return not can_fault(collection) and loop.var not in free_variables(collection)


def _fitness_to_conclude(test: Term) -> tuple[bool, bool, bool]:
    """A conclusion reads best if it has the inner loop, and needs no "not"."""
    has_loop = any(isinstance(part, ir.Binder) for part in walk(test.expr))
    operator = getattr(test.expr, "op", "")
    return has_loop, operator != "or", operator in ("not", "ne")


def name_for(spec: ir.Spec, formula: ir.Expr) -> str:
    """After the first variables and kinds of message that it speaks of."""
    parts = [part for part in walk(formula) if isinstance(part, ir.Op)]
    kinds = [it.detail.__name__.lower() for it in parts if it.op == "is_variant"]
    read = {variable.name for variable in reads(formula)}
    words = [*sorted(set(kinds)), *(it.name for it in spec.variables if it.name in read)]
    return "_".join(["lemma", *(word.strip("_") for word in words[:2])])


def method_text(name: str, formula: ir.Expr, printer: Printer) -> str:
    lines = [f"    return {printer.text(formula)}"]
    if len(lines[0]) > WIDTH and isinstance(formula, ir.Binder):
        element, clauses = printer.generator(formula)
        lines = [
            f"    return {formula.op}(",
            *(f"        {it}" for it in (element, *clauses)),
            "    )",
        ]
    elif len(lines[0]) > WIDTH:
        first, *others = (printer.text(part, NOT) for part in build.operands("or", formula))
        lines = [
            "    return (",
            f"        {first}",
            *(f"        or {it}" for it in others),
            "    )",
        ]
    return "\n".join(["@invariant", f"def {name}(self) -> bool:", *lines])
