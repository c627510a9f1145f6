"""A comprehension that keeps the members that no other exceeds is not left empty by that."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from translator import ir
from translator.ir import build
from translator.ir.datatypes import INT, SetType
from translator.ir.traversal import all_expressions, mentions, walk
from translator.lean.auto.axioms import Axiom
from translator.lean.auto.meaning import Reader
from translator.lean.auto.parts import STATES, free_variables
from translator.lean.auto.terms import (
    STATE,
    Term,
    binders,
    connect,
    quantify,
    substitute,
)
from translator.lean.auto.vocabulary import operation


def extremes(spec: ir.Spec, reader: Callable[[], Reader]) -> Iterator[Axiom]:
    # A fact about a local variable would be tried on every set of its type.
    named: dict[ir.Expr, ir.Expr] = {}
    for expr in all_expressions(spec):
        if isinstance(expr, ir.Let):
            named[expr.var] = expr.value
        for outer, inner, condition, key in _comparisons(expr):
            source = named.get(inner.source, inner.source)
            source = source if isinstance(source, ir.Binder) else inner.source
            yield _exists_greatest(outer, replace(inner, source=source), condition, key, reader())


def _comparisons(expr: ir.Expr) -> Iterator[tuple[ir.Var, ir.Binder, ir.Expr, ir.Expr]]:
    """For each `all(key(y) <= key(x) for y in S if ...)` in `{x for x in S if ...}`."""
    if not (isinstance(expr, ir.Binder) and expr.op == "filter" and isinstance(expr.type, SetType)):
        return
    for inner in walk(expr.body):
        if isinstance(inner, ir.Binder) and inner.op == "all" and inner.source == expr.source:
            conditions, test = [], inner.body
            while isinstance(test, ir.Op) and test.op == "implies":
                conditions.append(test.args[0])
                test = test.args[1]
            if isinstance(test, ir.Op) and test.op in ("le", "ge") and test.args[0].type == INT:
                low, high = test.args if test.op == "le" else test.args[::-1]
                key = low if mentions(low, inner.var) else build.op(INT, "neg", high)
                yield expr.var, inner, build.all_of(conditions), key


def _exists_greatest(
    outer: ir.Var, inner: ir.Binder, condition: ir.Expr, key: ir.Expr, reader: Reader
) -> Axiom:
    state = reader.vocabulary.variable("s", STATE)
    variables = reader.variables(dict.fromkeys([outer, *free_variables(inner), inner.var]))
    scope = {STATES[0]: state, STATES[1]: state, **variables}
    x, y, z = variables[outer.name], reader.variable("best", outer.type), variables[inner.var.name]
    source, size = reader.term(inner.source, scope), reader.term(key, scope)
    counts = reader.proposition(condition, scope).formula

    def of(value: Term) -> list[Term]:
        return [operation("∈", value, source), substitute(counts, {z: value})]

    best = quantify("∀", [z], connect("→", *of(z), operation("≤", size, substitute(size, {z: y}))))
    body = connect("→", *of(x), quantify("∃", [y], connect("∧", *of(y), best)))
    functions = " ".join(f"(fun{binders([z])} => {part!r})" for part in (counts, size))
    proof = f"fun{binders(body.free)} => Auto.exists_greatest ({source!r}) {functions} {x.name}"
    when = (operation("∈", x, source),)
    return Axiom(quantify("∀", body.free, body), proof, (when,), is_free=False)
