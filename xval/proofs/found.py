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
    return [claim.name for claim in lean.lean_claims(spec) if claim.name in names]


def is_about_found(project: Project, spec: ir.Spec, entry: Finding | Evidence) -> bool:
    return (project.root / entry.get("file", "")).is_relative_to(found_folder(project, spec))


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
    if names and spec.key in project.settings.set_aside:
        strict = replace(project, settings=replace(project.settings, set_aside=()))
        unmarked = tuple(replace(it, proved=False) if it.proved else it for it in spec.claims)
        result = judge.check_proofs(strict, replace(spec, claims=unmarked), files, fresh=fresh)
        for claim in spec.claims:
            if result["claims"][claim.name]["status"] == "not checked":
                result["claims"][claim.name]["detail"] = "the proofs by hand are set aside"
    else:
        result = judge.check_proofs(project, spec, files, fresh=fresh)
    for name in names:
        if result["claims"][name]["status"] != "not checked":
            continue
        if result["verdict"] == "incomplete":
            why = result["findings"][0]["message"]
            result["claims"][name] = Evidence(status="incomplete", detail=why)
        else:
            result["claims"][name] = Evidence(status="proof broken", detail="it has no theorem")
            result["verdict"] = "fail"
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
    stale = [it for it in result["findings"] if is_about_found(project, spec, it)]
    if stale:
        message = f"the proof that xval found no longer fits the spec; {advice}"
        result["findings"] = [
            Finding(verdict="fail", message=message, file=folder),
            *(it for it in result["findings"] if it not in stale),
        ]
    for name in names:
        evidence = result["claims"][name]
        is_by_hand = "file" in evidence and not is_about_found(project, spec, evidence)
        if evidence["status"] == "proof broken" and not is_by_hand:
            detail = f"the proof that xval found is out of date or missing; {advice}"
            result["claims"][name] = Evidence(status="proof broken", detail=detail)
    return result
