"""Claims and lemmas in one form: a formula that is true where nothing raises and they hold."""

from dataclasses import replace

from translator import ir
from translator.immutable import immutable
from translator.ir import build, definedness


@immutable(eq=False)
class Statement:
    """A lemma that the search made has no `claim`."""

    name: str
    formula: ir.Expr
    claim: ir.Claim | None = None

    @property
    def is_about_steps(self) -> bool:
        return isinstance(self.claim, ir.StepProperty)

    @property
    def restricted(self) -> ir.Invariant | None:
        claim = self.claim
        return claim if isinstance(claim, ir.Invariant) and claim.restrictions else None

    @property
    def is_hypothesis(self) -> bool:
        """Whether it speaks of every reachable state, so that others may rest on it."""
        return not (self.is_about_steps or self.restricted)


def statement_of(spec: ir.Spec, claim: ir.Claim) -> Statement:
    if isinstance(claim, ir.NoStepRaises):
        at_first = definedness.action_defined(spec, spec.initial)
        return Statement(
            claim.name, build.all_of([at_first, definedness.steps_defined(spec)]), claim
        )
    assert isinstance(claim, ir.Invariant | ir.StepProperty)
    domains = definedness.defined_for_each(spec, claim.choices)
    holds = build.quantify("all", claim.choices, predicate_of(spec, claim))
    return Statement(claim.name, build.all_of([domains, holds]), claim)


def predicate_of(spec: ir.Spec, claim: ir.Invariant | ir.StepProperty) -> ir.Expr:
    """The claim's method returns True, over the claim's arguments."""
    assert isinstance(claim.body, ir.Call)
    function = replace(claim.body.function, body=definedness.claim_body(spec, claim))
    return replace(claim.body, function=function)
