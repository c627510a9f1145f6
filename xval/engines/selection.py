"""Which claims an instance can judge."""

from typing import TypeGuard

from translator import ir
from translator.ir.transforms import why_not_under_reduction


def is_restricted(claim: ir.Claim) -> TypeGuard[ir.Invariant]:
    return isinstance(claim, ir.Invariant) and bool(claim.restrictions)


def is_existential(claim: ir.Claim) -> bool:
    """A trace shows such a claim to hold, where for others it shows them to fail."""
    return isinstance(claim, ir.Witness | ir.Needs)


def is_temporal(claim: ir.Claim) -> bool:
    return isinstance(claim, ir.Progress | ir.Needs | ir.ContractsCanBeMet)


def instance_claims(spec: ir.Spec) -> list[ir.Claim]:
    """Every claim that is judged by exploring instances, the built-in ones last."""
    return [it for it in spec.all_claims if not isinstance(it, ir.Scenario | ir.LeanClaim)]


def why_not_here(spec: ir.Spec, instance: ir.Instance, claim: ir.Claim) -> str:
    return why_not_under_reduction(spec, claim) if instance.reduce else ""


def claims_for(spec: ir.Spec, instance: ir.Instance) -> list[str]:
    """The claims that one survey of the instance can judge; restricted ones need their own."""
    return [
        claim.name
        for claim in instance_claims(spec)
        if not why_not_here(spec, instance, claim) and not is_restricted(claim)
    ]
