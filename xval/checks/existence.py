"""Witnesses and needs, which one trace on any instance settles."""

from collections.abc import Sequence

from translator import ir
from xval.checks.context import Context
from xval.checks.instance import check_instance
from xval.engines.selection import is_existential, why_not_here
from xval.reports.results import ClaimResult, ClaimResults, Finding, worst


def check_existence(
    spec: ir.Spec, instances: Sequence[ir.Instance], context: Context
) -> ClaimResults:
    open_claims = [claim for claim in spec.claims if is_existential(claim)]
    claims: dict[str, ClaimResult] = {}
    findings: list[Finding] = []
    for instance in instances:
        names = [it.name for it in open_claims if not why_not_here(spec, instance, it)]
        if not names:
            continue
        result = check_instance(spec, instance, names, context)
        # A limit matters only to the claims that it leaves open.
        findings += (it for it in result["findings"] if it["verdict"] == "fail")
        for name, found in result["claims"].items():
            if found["verdict"] == "pass":
                claims[name] = found | {"reason": result["instance"]}
            elif found["verdict"] == "incomplete":
                where = f"on {result['instance']}: {found['reason']}"
                claims.setdefault(name, found | {"reason": where})
        shown = {name for name, found in claims.items() if found["verdict"] == "pass"}
        open_claims = [it for it in open_claims if it.name not in shown]
    for claim in open_claims:
        if all(why_not_here(spec, it, claim) for it in instances):
            reason = "no instance can judge it; add one that is not reduced"
        elif isinstance(claim, ir.Needs):
            reason = f"{claim.claim.name} holds without {claim.contract.name} on every instance"
        else:
            reason = "no instance reaches it"
        claims.setdefault(claim.name, ClaimResult(verdict="fail", reason=reason))
    verdict = worst(it["verdict"] for it in (*claims.values(), *findings))
    return ClaimResults(verdict=verdict, findings=findings, claims=claims)
