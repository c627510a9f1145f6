"""Building and auditing the Lean sources of an upstream checkout."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lean_bridge import Theorem, TheoremResult, Verification
from xval.engines.lean import lean_package
from xval.project.upstream import Upstream, require_checkout
from xval.system.limits import Limits


@dataclass(frozen=True)
class UpstreamProofs:
    verification: Verification
    claims: Mapping[str, Mapping[str, TheoremResult]]
    """By spec, then by claim."""


def verify_upstream(
    upstream: Upstream,
    checkout: Path,
    limits: Limits,
    *,
    fresh: bool = False,
    accepted_kernel: str = "",
) -> UpstreamProofs:
    """Build, audit and replay the modules in the checkout, and look up each claim's theorem."""
    require_checkout(checkout)
    wanted = [(module, claim) for module in upstream.modules for claim in module.theorems]
    with lean_package(checkout, limits, accepted_kernel) as package:
        verification = package.verify(
            [module.name for module in upstream.modules],
            [Theorem(module.full_name(claim)) for module, claim in wanted],
            fresh=fresh,
        )
    claims: dict[str, dict[str, TheoremResult]] = {module.spec: {} for module in upstream.modules}
    for (module, claim), result in zip(wanted, verification.theorems, strict=True):
        claims[module.spec][claim] = result
    return UpstreamProofs(verification, claims)
