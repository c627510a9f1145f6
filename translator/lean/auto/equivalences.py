"""A formula with a proof that it says the same as some Lean, and ways to join such proofs."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from translator.lean.auto.terms import Term, connect, negation, quantify
from translator.lean.data import apply
from translator.lean.expressions import OPEN
from translator.text.layout import Text, hanging

_CONGRUENCES = {"∧": "and_congr", "∨": "or_congr", "→": "imp_congr"}


class Meaning(NamedTuple):
    """With no proof, the formula is the original by definition."""

    formula: Term
    proof: Text | None = None

    @property
    def iff(self) -> Text:
        return self.proof or Text("Iff.rfl")


Predicate: TypeAlias = Callable[[Term], Meaning]


def by(rule: str, formula: Term, *premises: Meaning) -> Meaning:
    return Meaning(formula, apply(rule, *(premise.iff for premise in premises)))


def congruent(rule: str, formula: Term, *premises: Meaning) -> Meaning:
    return by(rule, formula, *premises) if any(it.proof for it in premises) else Meaning(formula)


def joined(connective: str, first: Meaning, *others: Meaning) -> Meaning:
    if not others:
        return first
    rest = joined(connective, *others)
    formula = connect(connective, first.formula, rest.formula)
    return congruent(_CONGRUENCES[connective], formula, first, rest)


def denied(meaning: Meaning) -> Meaning:
    return congruent("not_congr", negation(meaning.formula), meaning)


def through(rule: str, meaning: Meaning) -> Meaning:
    return by(f"Auto.{rule}", meaning.formula, meaning)


def branching(rule: str, test: Meaning, yes: Meaning, no: Meaning) -> Meaning:
    first = connect("→", test.formula, yes.formula)
    second = connect("→", negation(test.formula), no.formula)
    return by(f"Auto.{rule}", connect("∧", first, second), test, yes, no)


def binding(rule: str, quantifier: str, variable: Term, body: Meaning) -> Meaning:
    proof = Text(hanging(f"fun {variable.name} =>", body.iff.text), OPEN)
    return Meaning(quantify(quantifier, [variable], body.formula), apply(rule, proof))


def quantified(quantifier: str, variable: Term, body: Meaning) -> Meaning:
    rule = "forall_congr'" if quantifier == "∀" else "exists_congr"
    meaning = binding(rule, quantifier, variable, body)
    return meaning if body.proof else Meaning(meaning.formula)
