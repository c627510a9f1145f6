"""Sentences that say what a run or a check leaves out."""

from collections.abc import Collection, Iterator

from translator import ir
from translator.ir.instances import describe


def left_out_of_run(spec: ir.Spec, *, deep: bool) -> Iterator[str]:
    yield from _lack_of_claims(spec)
    if not deep and (skipped := [describe(spec, it) for it in spec.instances if it.deep]):
        yield f"Left out, as they need --deep: {'; '.join(skipped)}."


def left_out_of_check(
    spec: ir.Spec, instance: ir.Instance, names: Collection[str]
) -> Iterator[str]:
    yield from _lack_of_claims(spec)
    unasked = [claim for claim in spec.all_claims if claim.name not in names]
    groups = {
        "Claims left out": [
            it.name for it in unasked if not isinstance(it, ir.Scenario | ir.LeanClaim)
        ],
        "Scenarios left to `xval run`": [it.name for it in unasked if isinstance(it, ir.Scenario)],
        "Claims that only Lean can judge": [
            it.name for it in unasked if isinstance(it, ir.LeanClaim)
        ],
    }
    for title, members in groups.items():
        if members:
            yield f"{title}: {', '.join(members)}."
    others = [it for it in spec.instances if it != instance]
    for command, deep in (("xval run", False), ("xval run --deep", True)):
        if listed := [describe(spec, it) for it in others if it.deep == deep]:
            yield f"Instances left to `{command}`: {'; '.join(listed)}."


def _lack_of_claims(spec: ir.Spec) -> Iterator[str]:
    if not spec.claims:
        yield f"{spec.name} makes no claim of its own, so only the built-in claims are checked."
