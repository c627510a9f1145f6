"""What a result is worth on the Lean that gave it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from lean_bridge.results import TheoremResult, Verification

FIRST_SOUND_KERNEL = "4.33.1"
"""Earlier ones accept crafted proofs of False (leanprover/lean4 14806, 14807 and 14838). The
published proofs are put together by a metaprogram."""


def has_published_holes(version: str) -> bool:
    number, _, prerelease = version.partition("-")
    parts = [int(part) for part in re.findall(r"\d+", number)]
    if prerelease:  # Work on 4.34 began before the fixes.
        return parts <= [4, 34, 0]
    return parts < [int(part) for part in FIRST_SOUND_KERNEL.split(".")]


def note_on_pin(version: str, pinned: str) -> list[str]:
    """`pinned` is the text of a `lean-toolchain` file. Only a release has a stand-in."""
    release = re.fullmatch(r"(?:leanprover/lean4:)?v?(\d+\.\d+\.\d+(?:-rc\d+)?)", pinned.strip())
    if not release or release[1] == version:
        return []
    return [f"Lean {version} ran, not {release[1]}, which lean-toolchain pins."]


def with_metaprograms(
    verification: Verification, causes: Mapping[str, str], *, accepted: bool
) -> Verification:
    """On a kernel with holes. `causes` has the audited modules that can run a metaprogram."""
    if not causes:
        return verification
    version = verification.lean_version
    holes = f"the kernel of Lean {version} accepts proofs of False that a metaprogram can craft"
    if accepted:
        listed = "; ".join(dict.fromkeys(causes.values()))
        note = f"Proofs count only because this kernel was accepted: {listed}, and {holes}."
        return replace(verification, notes=(*verification.notes, note))

    def doubted(theorem: TheoremResult) -> TheoremResult:
        cause = causes.get(theorem.module or "")
        if not (theorem.proved and cause):
            return theorem
        reason = (
            f"does not count on Lean {version}: {cause}; "
            f"move to Lean {FIRST_SOUND_KERNEL} or a later release"
        )
        return replace(theorem, status="untrusted_kernel", reason=reason)

    doubts = (
        f"{cause}, and {holes}. Move to Lean {FIRST_SOUND_KERNEL} or a later release. To trust "
        f'these sources on this kernel, set accept-kernel = "{version}" in [tool.xval], or give '
        f"`xval lean` the option --accept-kernel {version}"
        for cause in dict.fromkeys(causes.values())
    )
    return replace(
        verification,
        verdict="fail" if verification.verdict == "fail" else "incomplete",
        theorems=tuple(map(doubted, verification.theorems)),
        crashes=(*verification.crashes, *doubts),
    )
