"""Refutes facts whose quantifiers have been given their instances, one rule at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from typing import NamedTuple, Self, TypeAlias

from translator.lean.auto.arithmetic import Integers, Shapes
from translator.lean.auto.congruence import Equalities, Refuted
from translator.lean.auto.derivations import (
    Derivation,
    contradiction,
    hypothesis,
    refuted,
    show,
    use,
)
from translator.lean.auto.smt import Solver
from translator.lean.auto.terms import FALSE, PROP, Role, Term, connect, leaf, make, signed

Side: TypeAlias = tuple[int, bool]
"""An operand's position, and its truth value."""


class Fact(NamedTuple):
    formula: Term
    value: bool
    proof: Derivation


class Consequence(NamedTuple):
    """An instance of a quantified fact. `derive` takes the proof of that fact."""

    formula: Term
    value: bool
    derive: Callable[[Derivation], Derivation]


Consequences: TypeAlias = Mapping[tuple[Term, bool], Sequence[Consequence]]

# What a connective with a truth value says of its operands outright.
PARTS: dict[tuple[str, bool], list[tuple[Side, str]]] = {
    ("∧", True): [((0, True), "And.left"), ((1, True), "And.right")],
    ("∨", False): [((0, False), "Auto.nor_left"), ((1, False), "Auto.nor_right")],
    ("→", False): [((0, True), "Auto.premise"), ((1, False), "Auto.conclusion")],
    ("¬", False): [((0, True), "Auto.not_not")],
}
# What it says of one operand, given the other.
_RESOLUTIONS: dict[tuple[str, bool], list[tuple[Side, Side, str]]] = {
    ("∨", True): [
        ((0, False), (1, True), "Or.resolve_left"),
        ((1, False), (0, True), "Or.resolve_right"),
    ],
    ("→", True): [((0, True), (1, True), ""), ((1, False), (0, False), "Auto.contrapose")],
    ("∧", False): [
        ((0, True), (1, False), "Auto.nand_right"),
        ((1, True), (0, False), "Auto.nand_left"),
    ],
    ("↔", True): [
        ((0, False), (1, False), "Auto.neither_right"),
        ((0, True), (1, True), "Iff.mp"),
        ((1, True), (0, True), "Iff.mpr"),
        ((1, False), (0, False), "Auto.neither_left"),
    ],
    ("↔", False): [
        ((0, False), (1, True), "Auto.xor_right"),
        ((0, True), (1, False), "Auto.xor_not_right"),
        ((1, True), (0, False), "Auto.xor_not_left"),
        ((1, False), (0, True), "Auto.xor_left"),
    ],
}
# The truth value that a connective gets from its operands.
_TABLES: dict[str, list[tuple[tuple[Side, ...], bool, str]]] = {
    "True": [((), True, "True.intro")],
    "False": [((), False, "id")],
    "¬": [(((0, True),), False, "Auto.not_not_of"), (((0, False),), True, "")],
    "∧": [
        (((0, False),), False, "Auto.nand_of_left"),
        (((1, False),), False, "Auto.nand_of_right"),
        (((0, True), (1, True)), True, "And.intro"),
    ],
    "∨": [
        (((0, True),), True, "Or.inl"),
        (((1, True),), True, "Or.inr"),
        (((0, False), (1, False)), False, "Auto.nor_of"),
    ],
    "→": [
        (((0, False),), True, "Auto.vacuous"),
        (((1, True),), True, "Auto.anyway"),
        (((0, True), (1, False)), False, "Auto.not_implies"),
    ],
    "↔": [
        (((0, True), (1, True)), True, "Auto.both"),
        (((0, False), (1, False)), True, "Auto.neither"),
        (((0, True), (1, False)), False, "Auto.xor_of_left"),
        (((0, False), (1, True)), False, "Auto.xor_of_right"),
    ],
}
_FEW = 3
_GROWTH = 1.5
"""About how much longer a proof gets with each alternative that it needs."""
_MOST_BRANCHES = 20_000


class NotRefutedError(Exception):
    pass


def parts_of(fact: Fact) -> list[Fact] | None:
    """The facts that together say the same, if it is a conjunction of some kind."""
    formula, value, proof = fact
    if formula.name == "¬" and value:
        return [Fact(formula.args[0], False, proof)]
    if (formula.name, value) not in PARTS:
        return None
    return [
        Fact(formula.args[k], holds, use(signed(formula.args[k], holds), rule, proof))
        for (k, holds), rule in PARTS[formula.name, value]
    ]


class _Branch:
    """What is known under some hypotheses. A contradiction is raised as `Refuted`."""

    def __init__(self, terms: Sequence[Term], consequences: Consequences) -> None:
        self.consequences = consequences
        self.equalities = Equalities(terms)
        self.known: dict[Term, Fact] = {}
        self.alternatives: list[Fact] = []
        self.bounds: list[Derivation] = []

    def copy(self) -> Self:
        twin = copy(self)
        twin.equalities, twin.known = self.equalities.copy(), self.known.copy()
        twin.alternatives, twin.bounds = self.alternatives.copy(), self.bounds.copy()
        return twin

    def value(self, formula: Term) -> bool | None:
        if formula in self.known:
            return self.known[formula].value
        if formula.role is Role.CONNECTIVE:
            row = self._row(formula)
            return row[1] if row else None
        return None if formula.role is Role.QUANTIFIER else self.equalities.value(formula)

    def _row(self, formula: Term) -> tuple[tuple[Side, ...], bool, str] | None:
        values = [self.value(arg) for arg in formula.args]
        for row in _TABLES[formula.name]:
            if all(values[k] is holds for k, holds in row[0]):
                return row
        return None

    def justify(self, formula: Term, value: bool) -> Derivation:
        if formula in self.known:
            return self.known[formula].proof
        if formula.role is not Role.CONNECTIVE:
            return self.equalities.justify(formula, value)
        row = self._row(formula)
        assert row
        premises = [self.justify(formula.args[k], holds) for k, holds in row[0]]
        return show(signed(formula, value), row[2], *premises) if row[2] else premises[0]

    def add(self, fact: Fact) -> None:
        formula, value, proof = fact
        if formula is FALSE and value:
            raise Refuted(proof)
        already = self.value(formula)
        if already is value:
            return
        if already is not None:
            other = self.justify(formula, already)
            raise Refuted(contradiction(proof, other) if value else contradiction(other, proof))
        self.known[formula] = fact
        if formula.role is Role.QUANTIFIER:
            for instance, holds, derive in self.consequences.get((formula, value), ()):
                self.add(Fact(instance, holds, derive(proof)))
        elif formula.role is not Role.CONNECTIVE:
            self.equalities.assume(formula, value, proof)
            if formula.role is Role.ARITHMETIC:
                self.bounds.append(proof)
        elif parts := parts_of(fact):
            for part in parts:
                self.add(part)
        else:
            self.alternatives.append(fact)

    def propagate(self) -> None:
        """Settles each alternative of which one side is decided, until there is none."""
        while sum(map(self._settle, self.alternatives.copy())):
            pass

    def _settle(self, fact: Fact) -> bool:
        formula, value, proof = fact
        values = [self.value(arg) for arg in formula.args]
        if values == [None, None]:
            return False
        self.alternatives.remove(fact)
        for (k, holds), (other, follows), rule in _RESOLUTIONS[formula.name, value]:
            if values[k] is holds and values[other] is not follows:
                side, result = self.justify(formula.args[k], holds), formula.args[other]
                self.add(Fact(result, follows, use(signed(result, follows), rule, proof, side)))
                return True
        return False


class Tableau:
    def __init__(self, facts: Sequence[Fact], consequences: Consequences, shapes: Shapes) -> None:
        instances = [found.formula for group in consequences.values() for found in group]
        terms: dict[Term, None] = {}
        for formula in (*(fact.formula for fact in facts), *instances):
            _collect(formula, terms)
        self._facts = facts
        self._start = _Branch(list(terms), consequences)
        self._integers = Integers(list(terms), shapes)
        self._branches = 0

    @cached_property
    def _solver(self) -> Solver:
        return Solver()

    def _prune(self, branch: _Branch) -> None:
        """Drops the alternatives that the contradiction can do without, which saves cases."""
        given = [
            signed(formula, value)
            for formula, value, _ in branch.known.values()
            if formula.role is not Role.CONNECTIVE
        ]
        given += [
            connect("→", signed(formula, value), signed(instance, holds))
            for (formula, value), found in branch.consequences.items()
            for instance, holds, _ in found
            if formula not in branch.known
        ]
        undecided = {_opaque(signed(it.formula, it.value)): it for it in branch.alternatives}
        core = self._solver.minimal_core(list(undecided), list(map(_opaque, given)))
        for formula, fact in undecided.items():
            if core is not None and formula not in core:
                branch.alternatives.remove(fact)
                del branch.known[fact.formula]

    def refute(self) -> Derivation:
        return self._extend(self._start, self._facts) or self._search(self._start)

    def _extend(self, branch: _Branch, facts: Sequence[Fact]) -> Derivation | None:
        """Adds the facts, and gives the contradiction if there is one with no case split."""
        self._branches += 1
        if self._branches > _MOST_BRANCHES:
            raise NotRefutedError
        try:
            for fact in facts:
                branch.add(fact)
            branch.propagate()
        except Refuted as found:
            return found.proof
        return self._integers.refute(branch.bounds, branch.equalities)

    def _search(self, branch: _Branch) -> Derivation:
        while True:
            if len(branch.alternatives) > _FEW:
                self._prune(branch)
            assumed, inner, absurd = self._choose(branch)
            absurd = absurd or self._search(inner)
            if assumed.proof not in absurd.hypotheses:
                return absurd
            formula, value, proof = assumed
            learned = Fact(formula, not value, refuted(formula, value, proof, absurd))
            if found := self._extend(branch, [learned]):
                return found

    def _choose(self, branch: _Branch) -> tuple[Fact, _Branch, Derivation | None]:
        """A case that fails at once, or else the one that leaves least to do."""
        tried = []
        for formula, value in self._cases(branch):
            assumed = Fact(formula, value, hypothesis(signed(formula, value)))
            inner = branch.copy()
            if absurd := self._extend(inner, [assumed]):
                return assumed, inner, absurd
            tried.append((assumed, inner, None))
        if not tried:
            raise NotRefutedError
        pairs = [tried[k : k + 2] for k in range(0, len(tried), 2)]
        return min(pairs, key=lambda pair: sum(self._likely_size(case[1]) for case in pair))[0]

    def _likely_size(self, branch: _Branch) -> float:
        pruned = branch.copy()
        self._prune(pruned)
        return _GROWTH ** len(pruned.alternatives)

    def _cases(self, branch: _Branch) -> Iterator[tuple[Term, bool]]:
        """The two ways in which each alternative can hold."""
        for formula, value, _ in reversed(branch.alternatives):
            for (k, holds), _, _ in _RESOLUTIONS[formula.name, value][:2]:
                yield formula.args[k], not holds
        if not branch.alternatives and (
            equation := self._integers.undecided(branch.bounds, branch.equalities)
        ):
            yield equation, False


@cache
def _opaque(formula: Term) -> Term:
    """With an atom for each quantified part."""
    if formula.role is Role.QUANTIFIER:
        return leaf(repr(formula), PROP)
    return make(formula.symbol, *map(_opaque, formula.args)) if formula.has_quantifier else formula


def _collect(term: Term, found: dict[Term, None]) -> None:
    """The atoms and terms that are under no quantifier."""
    if term not in found and term.role is not Role.QUANTIFIER:
        for arg in term.args:
            _collect(arg, found)
        if term.role is not Role.CONNECTIVE and term.name != "=":
            found[term] = None
