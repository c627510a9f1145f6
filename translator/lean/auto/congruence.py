"""Which terms are equal given some equations, and why."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from functools import cache
from typing import Self, TypeAlias

from translator.ir.datatypes import STR
from translator.lean.auto.derivations import Derivation, contradiction, given, shared, show, use
from translator.lean.auto.terms import (
    FALSE,
    PROP,
    Role,
    Symbol,
    Term,
    equal,
    negation,
    signed,
)

_Equation: TypeAlias = tuple[Term, Term, Derivation | None]
"""With no derivation, it holds since the terms' arguments are equal."""


class Refuted(Exception):
    def __init__(self, proof: Derivation) -> None:
        self.proof = proof


class Equalities:
    """Congruence closure over a fixed set of terms. Atoms are terms too, and have truth values.

    Lean can check a proof of `a = b` from here once it knows `a`, and then learns `b`.
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        self.root = {term: term for term in terms}
        self.members: dict[Term, tuple[Term, ...]] = {term: (term,) for term in self.root}
        self._parents: dict[Term, list[Term]] = defaultdict(list)
        for term in self.root:
            for arg in term.args:
                self._parents[arg].append(term)
        self._by_signature = {self._signature(term): term for term in self.root if term.args}
        self._constructed = {term: term for term in self.root if term.role is Role.CONSTRUCTOR}
        # Each class is a tree. An edge with no derivation joins terms whose arguments are equal.
        self._edges: dict[Term, tuple[Term, Derivation | None]] = {}
        self._truths: dict[Term, tuple[Term, bool, Derivation]] = {}
        self._explained: dict[tuple[Term, Term], Derivation] = {}
        self.differences: list[tuple[Term, Term, Derivation]] = []

    def copy(self) -> Self:
        twin = copy(self)
        for name, value in vars(self).items():
            if name != "_parents":
                setattr(twin, name, value.copy())
        return twin

    def _signature(self, term: Term) -> tuple[Symbol | Term, ...]:
        return term.symbol, *(self.root[arg] for arg in term.args)

    def value(self, atom: Term) -> bool | None:
        if atom.name != "=":
            known = self._truths.get(self.root[atom])
            return known[1] if known else None
        left, right = (self.root[arg] for arg in atom.args)
        if left is right:
            return True
        return False if self._clash(left, right) or self._difference(left, right) else None

    def _clash(self, left: Term, right: Term) -> tuple[Term, Term] | None:
        first, second = self._constructed.get(left), self._constructed.get(right)
        return (first, second) if first and second and first.symbol is not second.symbol else None

    def _difference(self, left: Term, right: Term) -> tuple[Term, Term, Derivation] | None:
        for found in self.differences:
            first, second = self.root[found[0]], self.root[found[1]]
            if (first is left and second is right) or (first is right and second is left):
                return found
        return None

    def justify(self, atom: Term, value: bool) -> Derivation:
        if atom.name != "=":
            known, _, proof = self._truths[self.root[atom]]
            return self._moved(known, value, proof, atom)
        left, right = atom.args
        if value:
            return self.explain(left, right)
        found = self._difference(self.root[left], self.root[right])
        first, second, proof = found or self._constructors_differ(left, right)
        if (first, second) == (left, right):
            return proof
        rule = "Auto.differ"
        if self.root[first] is not self.root[left]:
            rule, left, right = "Auto.differ_swapped", right, left
        parts = proof, self.explain(first, left), self.explain(second, right)
        return shared(negation(atom), rule, parts, majors=1)

    def _constructors_differ(self, left: Term, right: Term) -> tuple[Term, Term, Derivation]:
        first, second = (self._constructed[self.root[side]] for side in (left, right))
        assumed = Derivation(equal(first, second), "", is_inferred=True, is_hypothesis=True)
        absurd = _distinct(assumed)
        return first, second, Derivation(negation(assumed.claim), "", (absurd,), assumes=assumed)

    def _moved(self, known: Term, value: bool, proof: Derivation, atom: Term) -> Derivation:
        if known is atom:
            return proof
        parts = proof, self._congruence(known, atom)
        rule = "Auto.move" if value else "Auto.move_not"
        return shared(signed(atom, value), rule, parts, majors=1)

    def assume(self, atom: Term, value: bool, proof: Derivation) -> None:
        """The atom must have no value yet."""
        if atom.name != "=":
            self._truths[self.root[atom]] = atom, value, proof
        elif not value:
            self.differences.append((atom.args[0], atom.args[1], proof))
        else:
            pending: list[_Equation] = [(atom.args[0], atom.args[1], proof)]
            while pending:
                pending += self._merge(*pending.pop(0))
            for left, right, differs in self.differences:
                if self.root[left] is self.root[right]:
                    raise Refuted(contradiction(self.explain(left, right), differs))

    def _merge(self, left: Term, right: Term, proof: Derivation | None) -> list[_Equation]:
        """Joins two classes, and gives the equations that follow."""
        if len(self.members[self.root[left]]) > len(self.members[self.root[right]]):
            left, right = right, left
        old, new = self.root[left], self.root[right]
        if old is new:
            return []
        self._link(left, (right, proof))
        moved = self.members.pop(old)
        self.members[new] += moved
        self.root.update(dict.fromkeys(moved, new))
        if old.type == PROP:
            self._merge_truths(old, new)
        follows = self._merge_constructors(old, new)
        for member in moved:
            for parent in self._parents[member]:
                twin = self._by_signature.setdefault(self._signature(parent), parent)
                if self.root[twin] is not self.root[parent]:
                    follows.append((parent, twin, None))
        return follows

    def _link(self, term: Term, edge: tuple[Term, Derivation | None]) -> None:
        while reversed_edge := self._edges.get(term):
            self._edges[term] = edge
            term, edge = reversed_edge[0], (term, reversed_edge[1])
        self._edges[term] = edge

    def _merge_truths(self, old: Term, new: Term) -> None:
        if old in self._truths:
            atom, value, proof = self._truths.pop(old)
            other, other_value, other_proof = self._truths.setdefault(new, (atom, value, proof))
            if value != other_value:
                moved = self._moved(atom, value, proof, other)
                pair = (moved, other_proof) if value else (other_proof, moved)
                raise Refuted(contradiction(*pair))

    def _merge_constructors(self, old: Term, new: Term) -> list[_Equation]:
        if old not in self._constructed:
            return []
        first = self._constructed.pop(old)
        second = self._constructed.setdefault(new, first)
        if first is second:
            return []
        if first.symbol is not second.symbol:
            raise Refuted(_distinct(self.explain(first, second)))
        pairs = list(zip(first.args, second.args, strict=True))
        if all(self.root[left] is self.root[right] for left, right in pairs):
            return []
        # These claims are never printed: Lean infers them.
        rest = use(FALSE, f"{first.name}.inj", self.explain(first, second))
        follows: list[_Equation] = []
        for left, right in pairs[:-1]:
            follows.append((left, right, use(equal(left, right), "And.left", rest)))
            rest = use(FALSE, "And.right", rest)
        return [*follows, (*pairs[-1], use(equal(*pairs[-1]), rest.rule, *rest.premises))]

    def _path(self, term: Term) -> list[Term]:
        path = [term]
        while path[-1] in self._edges:
            path.append(self._edges[path[-1]][0])
        return path

    def explain(self, left: Term, right: Term) -> Derivation:
        if left is right:
            return shared(equal(left, right), "rfl")
        if (left, right) not in self._explained:
            up, down = self._path(left), self._path(right)
            while up[1:] and down[1:] and up[-2] is down[-2]:
                del up[-1], down[-1]
            steps = [self._step(term, forward=True) for term in up[:-1]]
            steps += [self._step(term, forward=False) for term in reversed(down[:-1])]
            proof = steps[0]
            for step in steps[1:]:
                claim = equal(left, step.claim.args[1])
                proof = shared(claim, "Eq.trans", (proof, step), is_inferred=proof.is_inferred)
            self._explained[left, right] = proof
        return self._explained[left, right]

    def _step(self, term: Term, *, forward: bool) -> Derivation:
        other, proof = self._edges[term]
        left, right = (term, other) if forward else (other, term)
        if proof is None:
            return self._congruence(left, right)
        if proof.rule == "rfl" and not proof.parts:
            return shared(equal(left, right), "Eq.refl", (right,))
        if proof.claim.args[0] is not left:
            return use(equal(left, right), "Eq.symm", proof)
        return proof if proof.is_inferred else use(proof.claim, "", proof)

    def _congruence(self, left: Term, right: Term) -> Derivation:
        return _by_arguments(left, right, *map(self.explain, left.args, right.args))


@cache
def _by_arguments(left: Term, right: Term, *equations: Derivation) -> Derivation:
    claim, proof = equal(left, right), None
    for first, second, equation in zip(left.args, right.args, equations, strict=True):
        if proof:
            proof = show(claim, "congr", proof, equation)
        elif first is not second:
            proof = show(claim, "congrArg _", equation)
    assert proof
    return proof


def _distinct(same: Derivation) -> Derivation:
    """Two different constructors are equal, which is absurd."""
    term = same.claim.args[0]
    if term.type == STR:
        return use(FALSE, "Auto.distinct_strings", same)
    index = given(FALSE, "(·.ctorIdx)")
    return use(FALSE, "Auto.distinct", same, index, given(FALSE, "rfl"))
