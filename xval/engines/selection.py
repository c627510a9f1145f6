"""Which claims an instance can judge."""

from translator import ir
from translator.ir.transforms import why_not_under_reduction
from xval.engines.graph.findings import CONTRACTS_CAN_BE_MET, NO_STUCK_STATE

BUILT_IN = {
    NO_STUCK_STATE: "Some step is enabled in every reachable state, unless it is a proper end.",
    CONTRACTS_CAN_BE_MET: "From every reachable state, some run meets all the contracts.",
}


def claim_named(spec: ir.Spec, name: str) -> ir.Claim | None:
    """None for a built-in claim."""
    return next((claim for claim in spec.claims if claim.name == name), None)


def is_restricted(claim: ir.Claim | None) -> bool:
    return isinstance(claim, ir.Invariant) and bool(claim.restrictions)


def is_existential(claim: ir.Claim | None) -> bool:
    """A trace shows such a claim to hold, where for others it shows them to fail."""
    return isinstance(claim, ir.Witness | ir.Needs)


def is_temporal(spec: ir.Spec, name: str) -> bool:
    return name == CONTRACTS_CAN_BE_MET or isinstance(
        claim_named(spec, name), ir.Progress | ir.Needs
    )


def instance_claims(spec: ir.Spec) -> list[str]:
    """Every claim that is judged by exploring instances, the built-in ones last."""
    own = [it.name for it in spec.claims if not isinstance(it, ir.Scenario | ir.LeanClaim)]
    return [*own, NO_STUCK_STATE, *[CONTRACTS_CAN_BE_MET] * bool(spec.contracts)]


def why_not_here(spec: ir.Spec, instance: ir.Instance, name: str) -> str:
    claim = claim_named(spec, name)
    return why_not_under_reduction(spec, claim) if claim and instance.reduce else ""


def claims_for(spec: ir.Spec, instance: ir.Instance) -> list[str]:
    """The claims that one survey of the instance can judge; restricted ones need their own."""
    return [
        name
        for name in instance_claims(spec)
        if not why_not_here(spec, instance, name) and not is_restricted(claim_named(spec, name))
    ]
