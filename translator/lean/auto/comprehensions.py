"""The definition of each named part of a spec, and the facts that say what it is."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from translator import ir
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    NodeType,
    SetType,
    TableType,
)
from translator.ir.traversal import functions_called, is_partial, walk
from translator.lean.auto.axioms import Axiom, Trigger
from translator.lean.auto.declarations import Declarations
from translator.lean.auto.equivalences import Meaning
from translator.lean.auto.meaning import Reader
from translator.lean.auto.parts import Part
from translator.lean.auto.terms import (
    PROP,
    STATE,
    TRUE,
    Term,
    binders,
    connect,
    equal,
    function,
    make,
    negation,
    numeral,
    quantify,
)
from translator.lean.auto.vocabulary import YES, element, has_lawful_order, operation
from translator.lean.data import apply, kinds_for_default
from translator.lean.expressions import OPEN, Printer
from translator.text.layout import Text, hanging


def kinds_needed(expr: ir.Expr) -> set[NodeType]:
    """The kinds that must have a node for Lean to define it."""
    bodies = [expr, *(called.body for called in functions_called([expr]))]
    parts = (part for body in bodies for part in walk(body) if isinstance(part, ir.Op))
    partial = (part.type for part in parts if part.op == "unwrap" or is_partial(part))
    return set().union(*map(kinds_for_default, partial))


def instance_binders(kinds: Set[NodeType], printer: Printer) -> str:
    return "".join(f" [NeZero {printer.data.count(kind).text}]" for kind in sorted(kinds, key=str))


class Description:
    """Of one part. Its facts are theorems about all its arguments."""

    def __init__(
        self,
        part: Part,
        reader: Reader,
        printer: Printer,
        declarations: Declarations,
        nonempty: Set[NodeType],
    ) -> None:
        self._part, self._reader, self._printer = part, reader, printer
        self._declarations, self._nonempty = declarations, nonempty
        states = [reader.vocabulary.variable(name, STATE) for name in ("s", "s'")[: part.states]]
        self._args = [*states, *reader.variables(part.variables).values()]
        self._scope = part.scope(self._args)
        self._whole = function(part.name, f"{part.name} p", part.expr.type, self._args)
        self._needs = kinds_needed(part.expr) - nonempty
        self._head = f"(p : Params){instance_binders(self._needs, printer)}{binders(states)}"
        with printer.binding(part.variables):
            self._define(part.name, (), part.expr)

    def _define(self, name: str, more: Sequence[ir.Var], body: ir.Expr) -> None:
        with self._printer.binding(more):
            args = self._printer.binders([*self._part.variables, *more])
            kind = self._printer.data.type(body.type).text
            head = f"noncomputable def {name} {self._head}{args} : {kind} :="
            self._declarations.add(name, hanging(head, self._printer.term(body).text))

    def _abbreviate(self, name: str, value: Text) -> None:
        args = binders(self._args[self._part.states :])
        head = f"noncomputable def {name} {self._head}{args} :="
        self._declarations.add(name, hanging(head, value.text))

    def _fact(
        self, word: str, more: Sequence[Term], body: Term, proof: Text | str, *triggers: Trigger
    ) -> Axiom:
        name, variables = f"{self._part.name}_{word}", [*self._args, *more]
        needs = (self._reader.vocabulary.needs([body]) | self._needs) - self._nonempty
        head = f"theorem {name} (p : Params){instance_binders(needs, self._printer)}"
        statement = hanging(f"{head}{binders(variables)} :", body.lean.text, 4)
        text = proof if isinstance(proof, str) else proof.text
        self._declarations.add(name, hanging(f"{statement} :=", text))
        formula = quantify("∀", variables, body)
        is_free = word in ("iff", "eq", "mem", "get", "keys")
        return Axiom(formula, f"{name} p", triggers or ((self._whole,),), needs, is_free=is_free)

    def _iff(self, word: str, more: Sequence[Term], atom: Term, meaning: Meaning) -> Axiom:
        when = (atom,) if more else (self._whole,)
        return self._fact(word, more, connect("↔", atom, meaning.formula), meaning.iff, when)

    def facts(self) -> Iterator[Axiom]:
        expr, reader, scope, whole = self._part.expr, self._reader, self._scope, self._whole
        match expr:
            case _ if expr.type == BOOL:
                yield self._iff("iff", (), equal(whole, YES), reader.truth(expr, scope))
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                test = reader.proposition(condition, scope)
                yes, no = (equal(whole, reader.term(it, scope)) for it in (then, otherwise))
                cases = connect("→", test.formula, yes), connect("→", negation(test.formula), no)
                yield self._fact("eq", (), connect("∧", *cases), apply("Auto.ite_value", test.iff))
            case ir.Binder(op="tabulate"):
                yield from self._of_table(expr)
            case ir.Binder():
                yield from self._of_members()
                yield from self._of_set(expr) if isinstance(expr.type, SetType) else ()
                yield from self._of_list(expr) if isinstance(expr.type, ListType) else ()

    def _at(self, expr: ir.Binder, value: Term) -> Term:
        return self._reader.term(expr.body, {**self._scope, expr.var.name: value})

    def _of_members(self) -> Iterator[Axiom]:
        reader, whole = self._reader, self._whole
        value = reader.variable("x", element(whole.type))
        yield self._iff("mem", [value], operation("∈", value, whole), reader.member(value, whole))
        each = reader.each(whole, lambda member: Meaning(operation("∈", member, whole)))
        trivial = f"show ∀ x ∈ {whole.lean.text}, x ∈ {whole.lean.text} from fun _ h => h"
        yield self._fact(
            "has", (), each.formula, apply("Auto.forth", Text(trivial, OPEN), each.iff)
        )

    def _of_set(self, expr: ir.Binder) -> Iterator[Axiom]:
        if has_lawful_order(element(expr.type)):
            ordered, proof = operation("InOrder", self._whole), "Auto.of_in_order _"
            body = ordered
            if expr.op == "filter":
                before = operation("InOrder", self._reader.term(expr.source, self._scope))
                body, proof = connect("→", before, ordered), "Auto.filter_in_order"
            yield self._fact("in_order", (), body, proof, (ordered,))
        if self._part.states == 1:
            # The library has this too, but for any two sets it is only a guess.
            later = self._reader.vocabulary.variable("s'", STATE)
            other = make(self._whole.symbol, later, *self._args[1:])
            x = self._reader.variable("x", element(expr.type))
            within = connect("→", operation("∈", x, self._whole), operation("∈", x, other))
            both = operation("size", self._whole), operation("size", other)
            body = connect("→", quantify("∀", [x], within), operation("≤", *both))
            yield self._fact("grows", [later], body, "Auto.size_mono _ _", both)
        if expr.op == "map":
            source = self._reader.term(expr.source, self._scope)
            x, y = (self._reader.variable(label, expr.var.type) for label in "xy")
            apart = connect("→", equal(self._at(expr, x), self._at(expr, y)), equal(x, y))
            for variable in (y, x):
                apart = quantify(
                    "∀", [variable], connect("→", operation("∈", variable, source), apart)
                )
            sizes = operation("size", self._whole), operation("size", source)
            body = connect("∧", operation("≤", *sizes), connect("↔", equal(*sizes), apart))
            yield replace(self._fact("size", (), body, "Auto.size_map", sizes[:1]), is_rare=True)

    def _of_list(self, expr: ir.Binder) -> Iterator[Axiom]:
        whole, source = self._whole, self._reader.as_list(expr.source, self._scope)
        length, lengths = operation("Py.len", whole), (whole, source)
        longest = operation("Py.len", source)
        nodups = [operation("Nodup", each) for each in reversed(lengths)]
        if expr.op == "filter":
            yield self._fact(
                "len", (), operation("≤", length, longest), "Auto.len_filter", (length,)
            )
            yield self._fact("nodup", (), connect("→", *nodups), "Auto.nodup_filter")
            size = equal(length, operation("size", operation("FinSet.of", whole)))
            body = connect("→", nodups[0], size)
            yield self._fact("size", (), body, "Auto.len_filter_size", (length,))
        elif expr.op == "map":
            yield self._fact("len", (), equal(length, longest), "Auto.len_map")
            yield from self._of_mapped_list(expr, source)
        elif expr.op == "sort":
            yield self._fact("len", (), equal(length, longest), "Auto.len_sorted", (length,))
            yield self._fact("nodup", (), connect("→", *nodups), "Auto.nodup_sorted", (nodups[1],))
            yield from self._of_order(expr)

    def _of_mapped_list(self, expr: ir.Binder, source: Term) -> Iterator[Axiom]:
        k = self._reader.variable("k", INT)
        entry, origin = (operation("Py.get", each, k) for each in (self._whole, source))
        inside = operation("≤", numeral(0), k), operation("<", k, operation("Py.len", source))
        body = connect("→", *inside, equal(entry, self._at(expr, origin)))
        yield self._fact("get", [k], body, f"Auto.get_map {k.name}", (entry,))
        x, y = (self._reader.variable(label, expr.var.type) for label in "xy")
        apart = connect("→", equal(self._at(expr, x), self._at(expr, y)), equal(x, y))
        for variable in (y, x):
            apart = quantify("∀", [variable], connect("→", operation("∈", variable, source), apart))
        nodup = operation("Nodup", self._whole)
        body = connect("→", operation("Nodup", source), connect("↔", nodup, apart))
        yield self._fact("nodup", (), body, "Auto.nodup_map", (nodup,))

    def _of_order(self, expr: ir.Binder) -> Iterator[Axiom]:
        whole = self._whole

        def at_most(first: Term, second: Term) -> Term:
            if first.name != "::":
                return (
                    TRUE
                    if first.name == "[]"
                    else function("KeyLe", "Auto.KeyLe", PROP, (first, second))
                )
            (one, rest), (other, others) = first.args, second.args
            tie = connect("∧", equal(one, other), at_most(rest, others))
            return connect("∨", operation("<", one, other), tie)

        x = self._reader.variable("x", expr.var.type)
        i, j = (self._reader.variable(label, INT) for label in "ij")
        first, early, late = (operation("Py.get", whole, k) for k in (numeral(0), i, j))
        least = at_most(self._at(expr, first), self._at(expr, x))
        body = connect(
            "→", operation("∈", x, whole), connect("∧", operation("∈", first, whole), least)
        )
        yield self._fact(
            "first", [x], body, "Auto.sorted_first _ _ _", (first, operation("∈", x, whole))
        )
        length = operation("Py.len", whole)
        inside = operation("≤", numeral(0), i), operation("<", i, j), operation("<", j, length)
        body = connect("→", *inside, at_most(self._at(expr, early), self._at(expr, late)))
        yield self._fact("order", [i, j], body, "Auto.sorted_order _ _ _ _", (early, late))

    def _of_table(self, expr: ir.Binder) -> Iterator[Axiom]:
        key = self._reader.variable(expr.var.label, expr.var.type)
        entry = operation("get", self._whole, key)
        value = equal(entry, self._at(expr, key))
        if isinstance(expr.type, TableType):
            yield self._fact("get", [key], value, "Table.get_of _ _", (entry,))
            return
        inside = self._reader.member(key, self._reader.term(expr.source, self._scope))
        is_key = operation("∈", key, operation("keys", self._whole))
        yield self._iff(
            "keys", [key], is_key, Meaning(inside.formula, apply("Auto.keys_of", inside.iff))
        )
        body = connect("→", inside.formula, value)
        yield self._fact("get", [key], body, apply("Auto.get_of", inside.iff), (entry,))
