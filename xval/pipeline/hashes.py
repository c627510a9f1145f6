"""The job that compares the project's files with what its specs generate, and with the snapshot."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from translator import ir
from xval.project import audit, generated
from xval.project.project import Project
from xval.reports.results import Finding, UpstreamHash, Work


class HashesResult(Work):
    upstream: list[UpstreamHash]


def file_findings(
    project: Project, specs: Sequence[ir.Spec], differences: Sequence[Finding]
) -> list[Finding]:
    """The stale generated files and the differences from the snapshot, each with its spec.

    What a person edited comes first, since the rest tends to follow from it.
    """
    stale = list(generated.stale_files(project, generated.expected_files(project, specs)))
    if not stale and not differences:
        return []
    outdated = [
        Finding(verdict="fail", message=f"{why}; run `xval snapshot`", file=project.relative(path))
        for path, why in stale
    ]
    findings = audit.edited_first(project, [*outdated, *differences])
    owners = _owners(project, specs)
    for finding in findings:
        if spec := owners.get(project.root / finding["file"]):
            finding["spec"] = spec.key
    return findings


def _owners(project: Project, specs: Sequence[ir.Spec]) -> dict[Path, ir.Spec]:
    """Of each file that is a spec, or is generated for one spec alone."""
    files = {it: [it.location.path, *generated.expected_files(project, [it])] for it in specs}
    uses = Counter(chain.from_iterable(files.values()))
    return {path: spec for spec in specs for path in files[spec] if uses[path] == 1}
