"""Facts as clauses: each is true for all values of its variables, and has no quantifier inside."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from translator.immutable import immutable
from translator.ir.datatypes import NodeType, RecordType, TupleType, Type
from translator.lean.auto.derivations import Derivation, given, subscripted, use
from translator.lean.auto.tableau import Consequence
from translator.lean.auto.terms import (
    FALSE,
    Role,
    Term,
    binders,
    connect,
    function,
    instantiate,
    leaf,
    signed,
    substitute,
    subterms,
)
from translator.lean.auto.vocabulary import Vocabulary, half
from translator.lean.data import apply, kinds_for_default
from translator.lean.expressions import OPEN
from translator.text.layout import Text, hanging


class Removal(NamedTuple):
    """A quantifier with a truth value, and the variable or the chosen value that took its place.

    `reason` names what is known of a chosen value. With no value, it shows that the type is empty.
    """

    quantified: Term
    value: bool
    instance: Term | None
    reason: str = ""

    def consequence(self, values: Mapping[Term, Term]) -> tuple[Term, Consequence]:
        closed = substitute(self.quantified, {it: values[it] for it in self.quantified.free})
        if self.instance is None:
            rule = "Auto.no_witness" if self.value else "Auto.no_counterexample"
            empty = given(FALSE, self.reason)
            return closed, Consequence(FALSE, True, lambda proof: use(FALSE, rule, proof, empty))
        instance = substitute(self.instance, values)
        formula = instantiate(closed, instance)
        return closed, Consequence(formula, self.value, partial(self._derive, formula, instance))

    def _derive(self, formula: Term, instance: Term, proof: Derivation) -> Derivation:
        claim = signed(formula, self.value)
        if self.reason:
            return use(claim, "", given(FALSE, self.reason), *instance.args, proof)
        if proof.rule == "rfl" and not proof.parts:
            return given(claim, "rfl", is_inferred=False)
        return use(claim, "" if self.value else "Auto.not_at", proof, instance)


@immutable(eq=False)
class Clause:
    variables: tuple[Term, ...]
    body: Term
    removals: tuple[Removal, ...] = ()


class Opening(NamedTuple):
    """A step that introduces `names` for the rest of a proof."""

    names: tuple[str, ...]
    text: str


class Clausifier:
    """`nodes` has a node of each kind, but for the `empty` kinds, which have a proof of that."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        numbers: Iterator[int],
        nodes: Mapping[NodeType, Term],
        empty: Mapping[NodeType, str],
    ) -> None:
        self._vocabulary = vocabulary
        self._numbers = numbers
        self._nodes = nodes
        self._empty = empty
        self._choices: dict[tuple[Term, bool], tuple[str, str]] = {}
        self.openings: list[Opening] = []

    def is_empty(self, kind: Type) -> bool:
        return any(node in self._empty for node in kinds_for_default(kind))

    def example(self, kind: Type) -> Term:
        return self._vocabulary.example(kind, self._nodes)

    def clauses(self, formula: Term, value: bool) -> list[Clause]:
        if not formula.has_quantifier:
            return [Clause((), signed(formula, value))]
        if formula.role is Role.QUANTIFIER:
            return self._of_quantifier(formula, value)
        if formula.name == "¬":
            return self.clauses(formula.args[0], not value)
        left, right = formula.args
        if formula.name == "↔":
            forth = _either(self.clauses(left, False), self.clauses(right, value))
            return forth + _either(self.clauses(left, True), self.clauses(right, not value))
        sides = self.clauses(left, value != (formula.name == "→")), self.clauses(right, value)
        return sides[0] + sides[1] if (formula.name == "∧") == value else _either(*sides)

    def _of_quantifier(self, formula: Term, value: bool) -> list[Clause]:
        variable, body = formula.args
        is_universal = (formula.name == "∀") == value
        if self.is_empty(variable.type):
            reason = None if is_universal else self._why_empty(variable)
            if reason is None:
                return []
            removal = Removal(formula, value, None, f"fun{binders([variable])} => {reason}")
            return [Clause((), FALSE, (removal,))]
        bound: tuple[Term, ...]
        if is_universal:
            removal, bound = Removal(formula, value, variable), (variable,)
        else:
            removal, bound = self._choose(formula, value), ()
            assert removal.instance
            body = instantiate(formula, removal.instance)
        return [
            Clause((*bound, *clause.variables), clause.body, (removal, *clause.removals))
            for clause in self.clauses(body, value)
        ]

    def _why_empty(self, value: Term) -> str | None:
        kind, parts = value.type, []
        if isinstance(kind, NodeType):
            return apply(self._empty[kind], value.lean).text if kind in self._empty else None
        if isinstance(kind, TupleType):
            parts = [half(value, 0), half(value, 1)]
        elif isinstance(kind, RecordType):
            shared = set.intersection(*({name for name, _ in it.fields} for it in kind.variants))
            parts = [self._vocabulary.accessor(value, name) for name in sorted(shared)]
        return next(filter(None, map(self._why_empty, parts)), None)

    def _choose(self, formula: Term, value: bool) -> Removal:
        """Formulas that differ only in the names of their variables share a choice."""
        variables = [it for it in subterms([formula]) if it.role is Role.VARIABLE]
        shape = substitute(formula, {it: leaf(str(k), it.type) for k, it in enumerate(variables)})
        if (shape, value) not in self._choices:
            self._choices[shape, value] = self._open(formula, value)
        name, reason = self._choices[shape, value]
        chosen = function(name, name, formula.args[0].type, formula.free)
        return Removal(formula, value, chosen, reason)

    def _open(self, formula: Term, value: bool) -> tuple[str, str]:
        variable, body = formula.args
        number = next(self._numbers)
        name, reason = subscripted(variable.name.rstrip("'"), number), subscripted("h", number)
        choice = apply(
            "Auto.witness" if value else "Auto.counterexample",
            self.example(variable.type).lean,
            _function([variable], body.lean),
        )
        for argument in reversed(formula.free):
            choice = apply("Auto.for_each", _function([argument], choice))
        text = f"{apply('Exists.elim', choice).text} fun {name} {reason} =>"
        self.openings.append(Opening((name, reason), text))
        return name, reason


def _function(variables: Sequence[Term], body: Text) -> Text:
    return Text(hanging(f"fun{binders(variables)} =>", body.text), OPEN)


def _merged(clauses: list[Clause]) -> list[Clause]:
    """Those with no variables of their own as one, which keeps products small."""
    ground = [clause for clause in clauses if not clause.variables]
    if not ground:
        return clauses
    removals = tuple(dict.fromkeys(it for clause in ground for it in clause.removals))
    whole = Clause((), connect("∧", *(clause.body for clause in ground)), removals)
    return [whole, *(clause for clause in clauses if clause.variables)]


def _either(left: list[Clause], right: list[Clause]) -> list[Clause]:
    return [
        Clause(
            tuple(dict.fromkeys((*first.variables, *second.variables))),
            connect("∨", first.body, second.body),
            (*first.removals, *second.removals),
        )
        for first, second in product(_merged(left), _merged(right))
    ]
