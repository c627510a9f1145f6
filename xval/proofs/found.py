"""The Lean stage for a spec whose proofs may be found as well as written by hand."""

import shlex
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from translator import ir, lean
from xval.project import found
from xval.project.project import Project
from xval.proofs import judge
from xval.reports.results import Evidence, Finding, LeanResult


def found_folder(project: Project, spec: ir.Spec) -> Path:
    return project.lean / lean.module_of(spec) / found.FOLDER


def found_files(project: Project, spec: ir.Spec) -> dict[str, bytes]:
    """The Lean that `xval prove` has saved, by path within the spec's package."""
    paths = sorted(filter(found.is_found, found_folder(project, spec).rglob("*.lean")))
    return {path.relative_to(project.lean).as_posix(): path.read_bytes() for path in paths}


def found_claims(project: Project, spec: ir.Spec) -> list[str]:
    """The claims that must have a found proof. A spec from elsewhere keeps its proofs there."""
    is_here = spec.location.path.parent.resolve() == project.specs.resolve()
    names = found.found_claims(spec.location.path) if is_here else []
    return [claim.name for claim in spec.claims if claim.name in names]


def check_with(
    project: Project,
    spec: ir.Spec,
    files: Mapping[str, bytes],
    names: Collection[str],
    *,
    fresh: bool,
) -> LeanResult:
    """Build, audit and replay the files, which must prove the named claims.

    The setting set-aside is about proofs by hand, so it does not excuse these.
    """
    if not names:
        return judge.check_proofs(project, spec, files, fresh=fresh)
    set_aside = spec.key in project.settings.set_aside

    def marked(claim: ir.Claim) -> ir.Claim:
        must_hold = claim.name in names or (claim.proved and not set_aside)
        return claim if claim.proved == must_hold else replace(claim, proved=must_hold)

    strict = replace(project, settings=replace(project.settings, set_aside=()))
    claims = tuple(map(marked, spec.claims))
    result = judge.check_proofs(strict, replace(spec, claims=claims), files, fresh=fresh)
    for claim in spec.claims:
        if set_aside and claim.name not in names and not isinstance(claim, ir.Scenario):
            result["claims"][claim.name] = Evidence(
                status="not checked", detail="the proofs by hand are set aside"
            )
    return result


def check_saved(
    project: Project,
    spec: ir.Spec,
    files: Mapping[str, bytes],
    names: Collection[str],
    *,
    fresh: bool,
) -> LeanResult:
    """As `check_with`. Lean's errors in a found proof are no use to a person, so one line stands
    for them all."""
    result = check_with(project, spec, files, names, fresh=fresh)
    folder = project.relative(found_folder(project, spec))
    advice = f"run `xval prove {shlex.quote(project.relative(spec.location.path))}`"
    stale = [it for it in result["findings"] if it.get("file", "").startswith(f"{folder}/")]
    if stale:
        message = f"the proof that xval found no longer fits the spec; {advice}"
        result["findings"] = [
            Finding(verdict="fail", message=message, file=folder),
            *(it for it in result["findings"] if it not in stale),
        ]
    for name in names:
        evidence = result["claims"][name]
        is_by_hand = not evidence.get("file", f"{folder}/").startswith(f"{folder}/")
        if evidence["status"] == "proof broken" and not is_by_hand:
            detail = f"the proof that xval found is out of date or missing; {advice}"
            result["claims"][name] = Evidence(status="proof broken", detail=detail)
    return result
