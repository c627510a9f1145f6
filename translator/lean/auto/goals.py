"""Each kind of claim as lemmas, and the proof of its generated statement from them."""

from collections.abc import Callable, Sequence

from translator import ir
from translator.immutable import immutable
from translator.ir.build import TRUE
from translator.lean.auto.statements import About, Conjunction, Lemma, Statements
from translator.lean.auto.theorems import Theorems
from translator.lean.data import apply
from translator.lean.raising import Raising
from translator.text.layout import Text


@immutable()
class Decomposed:
    """`proof` proves what the claim says of the parameters `p`."""

    lemmas: tuple[Lemma, ...]
    proof: Callable[[Theorems], Text]


def _always(condition: Conjunction, names: Sequence[str] = ("s", "h")) -> Decomposed:
    return Decomposed(
        condition.lemmas, lambda it: it.when_reachable(names, condition.combine(it.known))
    )


def _timeless(condition: Conjunction) -> Decomposed:
    return Decomposed(condition.lemmas, lambda theorems: condition.combine(theorems.known))


def _both(first: Decomposed, second: Decomposed) -> Decomposed:
    return Decomposed(
        (*first.lemmas, *second.lemmas),
        lambda theorems: apply("And.intro", first.proof(theorems), second.proof(theorems)),
    )


def decompose(claim: ir.Claim, statements: Statements, raising: Raising) -> Decomposed | None:
    """Follows `claims.Statements`. None for a claim of a kind that is not proved this way."""
    match claim:
        case ir.NoStepRaises():
            always = _always(statements.claim(raising.invariant(claim)))
            if raising.at_first == TRUE:
                return always
            start = statements.condition(claim, About.PARAMETERS, raising.at_first)
            return _both(_timeless(start), always)
        case ir.StepProperty():
            return _always(statements.claim(claim), ("s", "a", "s'", "h", "h'"))
        case ir.Invariant(restrictions=()):
            body = statements.claim(claim)
            if raising.in_domains(claim) == TRUE:
                return _timeless(body) if claim.is_law else _always(body)
            domains = statements.condition(claim, About.STATE, raising.in_domains(claim))
            if claim.is_law:
                return _both(_always(domains), _timeless(body))
            return _always(
                Conjunction(
                    (*domains.lemmas, *body.lemmas),
                    lambda known: apply("And.intro", domains.combine(known), body.combine(known)),
                )
            )
    return None
