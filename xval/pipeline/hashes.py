"""The job that compares the project's files with what its specs generate, and with the snapshot."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from translator import ir
from xval.project import audit, cache, generated
from xval.project.lean_sources import TOOLCHAIN_FILE
from xval.project.project import Project
from xval.reports.results import Finding, UpstreamHash, Work


class HashesResult(Work):
    upstream: list[UpstreamHash]


class _Generated(Work):
    digests: dict[str, str]
    """Of what each generated file should hold, by its path in the project."""


def file_findings(
    project: Project, specs: Sequence[ir.Spec], differences: Sequence[Finding], *, fresh: bool
) -> list[Finding]:
    """The stale generated files and the differences from the snapshot, each with its spec.

    What a person edited comes first, since the rest tends to follow from it.
    """
    stale = list(generated.stale_files(project, _expected_files(project, specs, fresh)))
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


def _expected_files(project: Project, specs: Sequence[ir.Spec], fresh: bool) -> dict[Path, bytes]:
    """Files that still have the hashes of what these specs generated need not be generated."""

    def inputs() -> list[object]:
        settings, is_pinned = project.settings, (project.lean / TOOLCHAIN_FILE).exists()
        identities = [cache.spec_identity(project, spec) for spec in specs]
        return ["generated files", identities, settings.specs, settings.lean, is_pinned]

    def digests(files: Mapping[Path, bytes]) -> dict[str, str]:
        return {project.relative(path): cache.digest([text]) for path, text in files.items()}

    if known := None if fresh else cache.recall(inputs):
        paths = (project.root / name for name in known["digests"])
        found = {path: path.read_bytes() for path in paths if path.is_file()}
        if digests(found) == known["digests"]:
            return found
    expected = generated.expected_files(project, specs)
    cache.compute(
        inputs, lambda: _Generated(verdict="pass", findings=[], digests=digests(expected))
    )
    return expected


def _owners(project: Project, specs: Sequence[ir.Spec]) -> dict[Path, ir.Spec]:
    """Of each file that is a spec, or is generated for one spec alone."""
    files = {it: [it.location.path, *generated.expected_files(project, [it])] for it in specs}
    uses = Counter(chain.from_iterable(files.values()))
    return {path: spec for spec in specs for path in files[spec] if uses[path] == 1}
