"""All that is known of one spec's terms, whatever its state."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cache

from translator import ir
from translator.ir.datatypes import INT, NodeType, TupleType, Type
from translator.ir.traversal import (
    declarations_of,
    expressions_of,
    functions_called,
)
from translator.lean.auto.arithmetic import Shapes
from translator.lean.auto.axioms import Axiom
from translator.lean.auto.comprehensions import Description, instance_binders, kinds_needed
from translator.lean.auto.declarations import Declarations
from translator.lean.auto.extremes import extremes
from translator.lean.auto.library import Library
from translator.lean.auto.loops import Loop
from translator.lean.auto.meaning import Reader
from translator.lean.auto.parts import Parts
from translator.lean.auto.records import Records
from translator.lean.auto.sums import Sum
from translator.lean.auto.terms import PROP, STATE, Role, Symbol, Term, subterms
from translator.lean.auto.vocabulary import Vocabulary, halves
from translator.lean.data import nonempty_kinds
from translator.lean.expressions import Printer
from translator.lean.model import define_function
from translator.lean.names import Names
from translator.lean.raising import raising


class Theory:
    def __init__(self, spec: ir.Spec, lemmas: Sequence[ir.Invariant]) -> None:
        self.spec = spec
        self.names = Names(spec)
        self.printer = Printer(self.names)
        self.vocabulary = Vocabulary(spec, self.printer.data)
        self.declarations = Declarations()
        self.shapes = Shapes(self.declarations)
        self.parts = Parts("Part")
        self.nonempty = frozenset(nonempty_kinds(spec))
        self._library = Library(self.vocabulary)
        self._records = Records(self.vocabulary, self.declarations, self.nonempty)
        self.about_part = cache(self._about_part)
        self._about_type = cache(self._find_about_type)
        self._symbols = cache(_symbols)
        self._declare_helpers(lemmas)
        self._extremes = list(extremes(spec, self.reader))

    def _declare_helpers(self, lemmas: Sequence[ir.Invariant]) -> None:
        """The functions that only the lemmas call."""
        known = functions_called(
            expr for it in declarations_of(self.spec) for expr in expressions_of(it)
        )
        for function in functions_called(
            expr for lemma in lemmas for expr in expressions_of(lemma)
        ):
            if function not in known:
                name = self.names.function(function)
                text = define_function(function, self.printer, function.body).text
                needs = instance_binders(kinds_needed(function.body) - self.nonempty, self.printer)
                self.declarations.add(
                    name, re.sub(r"p : Params[)}]", rf"\g<0>{needs}", text, count=1)
                )

    def reader(self) -> Reader:
        return Reader(self.spec, self.vocabulary, self.parts, raising(self.spec).body_of)

    def _about_part(self, name: str) -> list[Axiom]:
        """Also declares it."""
        part, reader = self.parts.by_name[name], self.reader()
        describe: type[Description] = Loop if isinstance(part.expr, ir.Fold) else Description
        if isinstance(part.expr, ir.Binder) and part.expr.op == "sum":
            describe = Sum
        return list(describe(part, reader, self.printer, self.declarations, self.nonempty).facts())

    def _find_about_type(self, kind: Type) -> list[Axiom]:
        return [*self._library.about(kind), *self._records.about(kind)]

    def facts_about(self, formulas: Sequence[Term], nonempty: Set[NodeType]) -> list[Axiom]:
        """Those that could be triggered by the formulas, or by each other."""
        symbols: dict[Symbol, None] = {}
        types: dict[Type, None] = {}
        chosen: list[Axiom] = []
        waiting = [*self._about_type(INT), *self._extremes]
        fresh = list(formulas)
        while fresh:
            for head in (it for formula in fresh for it in self._symbols(formula)):
                if head not in symbols:
                    symbols[head] = None
                    waiting += self.about_part(head.name) if head.name in self.parts.by_name else ()
                    for kind in _within(head.result):
                        if kind not in types:
                            types[kind] = None
                            waiting += self._about_type(kind) if kind != INT else ()

            def occurs(term: Term) -> bool:
                if term.role is Role.VARIABLE:
                    return term.type in types
                return all(it in symbols or it.role is Role.VARIABLE for it in self._symbols(term))

            waiting = [it for it in waiting if it.needs <= nonempty]
            ready = [it for it in waiting if any(all(map(occurs, when)) for when in it.triggers)]
            waiting = [axiom for axiom in waiting if axiom not in ready]
            chosen += ready
            fresh = [axiom.formula for axiom in ready]
        return chosen


def _symbols(formula: Term) -> list[Symbol]:
    return list(dict.fromkeys(term.symbol for term in subterms([formula])))


def _within(kind: Type) -> Iterator[Type]:
    if kind not in (PROP, STATE):
        yield kind
        for part in halves(kind) if isinstance(kind, TupleType) else kind.parts():
            yield from _within(part)
