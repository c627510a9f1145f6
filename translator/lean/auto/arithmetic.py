"""Contradictions among facts about ints. Each shape of them is one small theorem, by `omega`."""

from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import combinations

from translator.ir.datatypes import INT
from translator.lean.auto.congruence import Equalities
from translator.lean.auto.declarations import Declarations
from translator.lean.auto.derivations import Derivation, subscripted
from translator.lean.auto.smt import Solver
from translator.lean.auto.terms import (
    FALSE,
    Role,
    Term,
    binders,
    connect,
    equal,
    leaf,
    make,
    negation,
)
from translator.text.layout import ATOM, hanging


def _abstract(term: Term, unknowns: dict[Term, Term]) -> Term:
    """The term with a variable for each part that is not linear arithmetic."""
    if term.is_interpreted:
        return make(term.symbol, *(_abstract(arg, unknowns) for arg in term.args))
    if term not in unknowns:
        unknowns[term] = leaf(subscripted("x", len(unknowns)), INT, Role.VARIABLE, "Int")
    return unknowns[term]


class Shapes:
    """The theorems of arithmetic that a spec's proofs use."""

    def __init__(self, declarations: Declarations) -> None:
        self._declarations = declarations

    def refute(self, known: Sequence[Derivation], equations: Sequence[Derivation]) -> Derivation:
        unknowns: dict[Term, Term] = {}
        known = sorted(known, key=lambda fact: repr(_abstract(fact.claim, {})))
        claims = [_abstract(fact.claim, unknowns) for fact in known]
        inferred = len(unknowns)
        claims += [_abstract(fact.claim, unknowns) for fact in equations]
        variables = list(unknowns.values())
        statement = connect("→", *claims, FALSE).lean.text
        head = binders(variables[:inferred], "{}") + binders(variables[inferred:])
        name = f"arithmetic_{_digest(head + statement)}"
        theorem = hanging(f"theorem {name}{head} :", statement, 4)
        self._declarations.add(name, f"{theorem} := by\n  omega")
        rule = " ".join([name, *(term.lean.within(ATOM) for term in list(unknowns)[inferred:])])
        return Derivation(FALSE, rule, (*known, *equations), len(known), is_inferred=True)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


class Integers:
    """Decides the facts about ints on the branches of one search."""

    def __init__(self, terms: Sequence[Term], shapes: Shapes) -> None:
        self._shapes = shapes
        self._solver = Solver()
        self._abstract = cache(partial(_abstract, unknowns={}))
        self._terms = [term for term in terms if term.type == INT]
        self._applications = [term for term in terms if term.args and not term.is_interpreted]
        self._core = cache(self._find_core)

    def _find_core(self, claims: tuple[Term, ...]) -> list[int] | None:
        """The positions of some that contradict each other."""
        formulas = list(map(self._abstract, claims))
        core = self._solver.minimal_core(list(dict.fromkeys(formulas)))
        return None if core is None else list(map(formulas.index, core))

    def _facts(
        self, bounds: Sequence[Derivation], equalities: Equalities
    ) -> tuple[list[Derivation], list[Term]]:
        known = [*bounds, *(proof for it, _, proof in equalities.differences if it.type == INT)]
        equations = [
            equal(left, right)
            for term in self._terms
            for left, right in combinations(equalities.members.get(term, ()), 2)
        ]
        return known, equations

    def refute(self, bounds: Sequence[Derivation], equalities: Equalities) -> Derivation | None:
        known, equations = self._facts(bounds, equalities)
        claims = (*(fact.claim for fact in known), *equations)
        core = self._core(claims) if claims else None
        if core is None:
            return None
        used = [equalities.explain(*claims[k].args) for k in core if k >= len(known)]
        return self._shapes.refute([known[k] for k in core if k < len(known)], used)

    def undecided(self, bounds: Sequence[Derivation], equalities: Equalities) -> Term | None:
        """An equation between ints that would make other terms equal, and may have to hold."""
        known, equations = self._facts(bounds, equalities)
        claims = (*(fact.claim for fact in known), *equations)
        candidates: dict[Term, None] = {}
        for first, second in combinations(self._applications, 2):
            if (
                first.symbol is second.symbol
                and equalities.root[first] is not equalities.root[second]
            ):
                pairs = map(equal, first.args, second.args)
                unequal = [pair for pair in pairs if equalities.value(pair) is not True]
                if all(it.args[0].type == INT and equalities.value(it) is None for it in unequal):
                    candidates.update(dict.fromkeys(unequal))
        # If they can all fail at once, the facts are consistent.
        core = self._core((*claims, *map(negation, candidates)))
        needed = [list(candidates)[k - len(claims)] for k in core or () if k >= len(claims)]
        return needed[0] if needed else None
