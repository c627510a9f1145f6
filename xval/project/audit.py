"""Comparing files with the snapshot. This runs no spec and no Lean."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from xval.project.project import SNAPSHOT, Project
from xval.project.snapshot import Snapshot
from xval.project.upstream import Upstream
from xval.reports.results import (
    Finding,
    UpstreamHash,
    UpstreamOutcome,
    UpstreamSummary,
    Verdict,
    worst,
)
from xval.system.errors import UsageError
from xval.system.files import sha256_of

if TYPE_CHECKING:
    from xval.project.checkout import Checkout

_STATUS: dict[Verdict, Literal["checked", "failed", "incomplete"]] = {
    "pass": "checked",
    "fail": "failed",
    "incomplete": "incomplete",
}


def hash_sources(project: Project) -> dict[str, str]:
    return {project.relative(it): sha256_of(it) for it in project.source_files() if it.is_file()}


def compare_sources(
    project: Project, sources: Mapping[str, str], snapshot: Snapshot | None
) -> Iterator[Finding]:
    if snapshot is None:
        yield Finding(
            verdict="fail", message="there is no snapshot; run `xval snapshot`", file=SNAPSHOT
        )
        return
    recorded = snapshot.sources
    for path in sorted({*sources, *recorded}):
        if path not in recorded:
            message = "new: it is not in the snapshot"
        elif path not in sources:
            message = "missing: it is in the snapshot"
        elif sources[path] != recorded[path]:
            message = f"changed since the snapshot{_how(project.root / path, recorded[path])}"
        else:
            continue
        yield Finding(verdict="fail", message=message, file=path)


def edited_first(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    """Python files, then what else people write, and last what is generated or gone."""

    def rank(finding: Finding) -> tuple[bool, bool]:
        from xval.project.generated import is_generated  # It loads the back ends.

        path = project.root / finding["file"]
        return path.suffix != ".py", not path.is_file() or is_generated(project, path)

    return sorted(findings, key=rank)


def _how(path: Path, recorded: str) -> str:
    content = path.read_bytes()
    with_lf = content.replace(b"\r\n", b"\n")
    if recorded in (
        hashlib.sha256(it).hexdigest() for it in (with_lf, with_lf.replace(b"\n", b"\r\n"))
    ):
        return ", but only in its line ends; mark it -text in .gitattributes and check it out again"
    return ""


def recorded_upstream(snapshot: Snapshot | None) -> Upstream:
    if snapshot is None or snapshot.upstream is None:
        raise UsageError(
            f"an upstream checkout was asked for, but {SNAPSHOT} records no upstream; "
            "`xval upstream` records one"
        )
    return snapshot.upstream


def upstream_checkout(project: Project, snapshot: Snapshot | None) -> "Checkout | None":
    """The checkout, if one was asked for."""
    if not project.settings.upstream:
        return None
    from xval.project.checkout import Checkout

    return Checkout(recorded_upstream(snapshot), project.root / project.settings.upstream)


def compare_upstream(
    upstream: Upstream | None, checkout: "Checkout | None"
) -> tuple[list[UpstreamHash], list[Finding]]:
    hashes: list[UpstreamHash] = []
    findings: list[Finding] = []
    for module in upstream.modules if upstream else ():
        compared = UpstreamHash(module=module.name, sha256=module.sha256, status="not checked")
        if checkout:
            found = checkout.findings_on(module)
            compared["status"] = _STATUS[worst(it["verdict"] for it in found)]
            findings += [it for it in found if it not in findings]
        hashes.append(compared)
    return hashes, findings


def summary_of(upstream: Upstream, hashes: Sequence[UpstreamHash]) -> UpstreamSummary:
    """All that can be said of upstream before anything is built."""
    return UpstreamSummary(
        repository=upstream.repository, commit=upstream.commit, outcome=outcome_of(hashes)
    )


def outcome_of(hashes: Sequence[UpstreamHash]) -> UpstreamOutcome:
    statuses = {it["status"] for it in hashes}
    if "failed" in statuses:
        return "fail"
    if "incomplete" in statuses:
        return "incomplete"
    return "hashes only" if statuses == {"checked"} else "not checked"
