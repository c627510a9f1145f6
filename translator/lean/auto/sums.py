"""What is known of a `sum`: when it counts, and how it changes with one or two of its terms."""

from collections.abc import Iterator
from dataclasses import replace

from translator import ir
from translator.ir import build
from translator.ir.datatypes import INT, ListType
from translator.ir.traversal import reads, walk
from translator.lean.auto.axioms import Axiom
from translator.lean.auto.comprehensions import Description, kinds_needed
from translator.lean.auto.terms import (
    STATE,
    Term,
    connect,
    equal,
    function,
    negation,
    numeral,
    quantify,
    substitute,
)
from translator.lean.auto.vocabulary import operation
from translator.lean.data import apply
from translator.text.layout import Text, hanging


class Sum(Description):
    def facts(self) -> Iterator[Axiom]:
        expr = self._part.expr
        assert isinstance(expr, ir.Binder)
        source = self._reader.as_list(expr.source, self._scope)
        match expr.body:
            case ir.Const(value=value):
                total = operation("*", numeral(value), operation("Py.len", source))
                yield self._fact("eq", (), equal(self._whole, total), "Auto.sum_const")
            case ir.If(condition=condition, then=ir.Const(value=1), otherwise=ir.Const(value=0)):
                kept = ir.Binder(expr.source.type, "filter", expr.var, expr.source, condition)
                count = equal(self._whole, self._reader.term(build.size(kept), self._scope))
                yield self._fact("eq", (), count, "Auto.sum_count _ fun _ => by simp")
            case _:
                yield from self._of_terms(expr, source)
                yield from self._of_changes(expr, source) if self._part.states == 1 else ()
                if isinstance(expr.source.type, ListType) and _is_of_the_item_alone(expr):
                    yield from self._of_ends(expr, source)

    def _of_terms(self, expr: ir.Binder, source: Term) -> Iterator[Axiom]:
        whole, k = self._whole, self._reader.variable("k", INT)
        x, y = (self._reader.variable(label, expr.var.type) for label in "xy")

        def each(holds: Term) -> Term:
            return quantify("∀", [x], connect("→", operation("∈", x, source), holds))

        total = equal(whole, operation("*", k, operation("Py.len", source)))
        body = connect("→", each(equal(self._at(expr, x), k)), total)
        yield replace(self._fact("same", [k], body, "Auto.sum_same"), is_rare=True)
        positive = each(operation("≤", numeral(0), self._at(expr, x)))
        body = connect("→", positive, operation("≤", numeral(0), whole))
        yield replace(self._fact("nonneg", (), body, "Auto.sum_nonneg"), is_rare=True)
        bounded = operation("≤", self._at(expr, y), whole)
        body = connect("→", operation("∈", y, source), positive, bounded)
        yield replace(self._fact("bound", [y], body, f"Auto.sum_bound {y.name}"), is_rare=True)

    def _of_ends(self, expr: ir.Binder, source: Term) -> Iterator[Axiom]:
        """As a queue changes. Its items may repeat, so they cannot be followed one by one."""
        reader, whole, name = self._reader, self._whole, f"{self._part.name}_over"
        items = ir.Var(expr.source.type, "items")
        with self._printer.binding([items]):
            body = self._printer.term(replace(expr, source=items)).text
            head = f"noncomputable def {name} (p : Params){self._printer.binders([items])} : Int :="
        self._declarations.add(name, hanging(head, body))
        xs, ys = (reader.variable(label, source.type) for label in ("xs", "ys"))
        x, k = reader.variable("x", expr.var.type), reader.variable("k", INT)

        def over(listed: Term) -> Term:
            return function(name, f"{name} p", INT, [listed])

        def adds_up(total: Term, first: Term, rest: Term) -> Term:
            return equal(over(total), operation("+", first, over(rest)))

        yield self._fact("eq", (), equal(whole, over(source)), "rfl")
        nothing = over(reader.vocabulary.listing(source.type, []))
        yield self._fact("nil", (), equal(nothing, numeral(0)), "rfl", (whole, nothing))
        joined, longer = operation("++", xs, ys), operation("::", x, xs)
        fact = adds_up(joined, over(xs), ys)
        yield self._fact("append", [xs, ys], fact, "Auto.sum_append", (whole, over(joined)))
        fact = adds_up(longer, self._at(expr, x), xs)
        yield self._fact("cons", [x, xs], fact, "rfl", (whole, over(longer)))
        rest, first = operation("Py.drop", xs, k), operation("Py.get", xs, numeral(0))
        is_popped = equal(k, numeral(1)), operation("<", numeral(0), operation("Py.len", xs))
        fact = connect("→", *is_popped, adds_up(xs, self._at(expr, first), rest))
        yield self._fact("tail", [xs, k], fact, "Auto.sum_tail", (whole, over(rest)))

    def _of_changes(self, expr: ir.Binder, source: Term) -> Iterator[Axiom]:
        reader, name, whole = self._reader, self._part.name, self._whole
        with self._printer.binding(self._part.variables):
            self._define(f"{name}_term", [expr.var], expr.body)
        terms = function(name, f"{name}_term p", INT, self._args)
        self._abbreviate(f"{name}_share", apply("Auto.share", source.lean, terms.lean))
        x, i, j = (reader.variable(label, expr.var.type) for label in "xij")
        later = reader.vocabulary.variable("s'", STATE)

        def share(item: Term) -> Term:
            return function(f"{name}_share", f"{name}_share p", INT, [*self._args, item])

        def then(term: Term) -> Term:
            return substitute(term, {self._args[0]: later})

        def plus(total: Term, *shares: Term) -> Term:
            return plus(operation("+", total, shares[0]), *shares[1:]) if shares else total

        inside = reader.member(x, source)
        counts = connect("→", inside.formula, equal(share(x), self._at(expr, x)))
        absent = connect("→", negation(inside.formula), equal(share(x), numeral(0)))
        proof = apply("Auto.share_eq", inside.iff)
        yield self._fact("get", [x], connect("∧", counts, absent), proof, (share(x),))
        nodups = [operation("Nodup", source), operation("Nodup", then(source))]
        for word, items in (("congr", []), ("one", [i]), ("two", [i, j])):
            others = connect("∨", *(equal(x, it) for it in items), equal(share(x), then(share(x))))
            distinct = [negation(equal(j, i))] if items[1:] else []
            before = plus(then(whole), *map(share, items))
            total = equal(plus(whole, *(then(share(item)) for item in items)), before)
            body = connect("→", *nodups, *distinct, quantify("∀", [x], others), total)
            proof = apply(f"Auto.sum_{word}", *(Text(item.name) for item in items))
            when = (whole, then(whole), *items)
            yield self._fact(word, [later, *items], body, proof, when)


def _is_of_the_item_alone(total: ir.Binder) -> bool:
    is_closed = all(part == total.var for part in walk(total.body) if isinstance(part, ir.Var))
    return is_closed and not reads(total.body) and not kinds_needed(total.body)
