"""Having Lean judge found files, exactly as the Lean stage of `xval run` will."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from translator import ir
from translator.immutable import immutable
from xval.project import cache
from xval.project.project import Project
from xval.proofs.found import check_with, is_about_found
from xval.proofs.judge import own_files
from xval.prove.results import ClaimOutcome
from xval.reports.results import Finding, LeanResult
from xval.reports.wording import hypotheses
from xval.system.errors import Incomplete


@immutable()
class Verified:
    """Lean's verdict on the found `files`, which were to prove `names`."""

    files: Mapping[str, bytes]
    names: Sequence[str]
    result: LeanResult
    elsewhere: list[Finding]
    """What Lean objects to in the other files."""

    @property
    def is_accepted(self) -> bool:
        evidence = self.result["claims"]
        all_proved = all(evidence[name]["status"] == "proved" for name in self.names)
        return all_proved and self.elsewhere == self.result["findings"]

    def outcome(self, name: str, *, by_hand: bool) -> ClaimOutcome:
        evidence = self.result["claims"][name]
        if evidence["status"] != "proved":
            detail = "Lean does not accept its theorem, which xval leaves alone"
            return ClaimOutcome(status="proof broken", detail=detail, by_hand=by_hand)
        return ClaimOutcome(
            status="proved",
            detail=evidence["detail"],
            by_hand=by_hand,
            hypotheses=evidence["hypotheses"],
            assumes=hypotheses(evidence),
            axioms=evidence["axioms"],
        )


def verify(
    project: Project,
    spec: ir.Spec,
    files: Mapping[str, bytes],
    names: Sequence[str],
    *,
    fresh: bool,
) -> Verified:
    """Build, audit and replay. Raises `Incomplete` if Lean gives no verdict."""
    package = own_files(project, spec) | dict(files)

    def inputs() -> list[object]:
        subject = [cache.spec_identity(project, spec), sorted(package.items()), list(names)]
        return ["prove", *subject, replace(project.settings, lean=True), *cache.lean_identity()]

    work = partial(check_with, project, spec, package, names, fresh=fresh)
    result: LeanResult = (None if fresh else cache.recall(inputs)) or cache.compute(inputs, work)
    if crashes := [it["message"] for it in result["findings"] if it["verdict"] == "incomplete"]:
        raise Incomplete(crashes[0])
    elsewhere = [it for it in result["findings"] if not is_about_found(project, spec, it)]
    return Verified(files, names, result, elsewhere)
