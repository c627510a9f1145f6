"""Comparing files with the snapshot. This runs no spec and no Lean."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from xval.project.project import SNAPSHOT, Project
from xval.project.snapshot import Snapshot
from xval.project.upstream import Upstream, compare_hashes, require_checkout
from xval.reports.results import Finding, UpstreamHash
from xval.system.errors import UsageError
from xval.system.files import sha256_of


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


def _how(path: Path, recorded: str) -> str:
    content = path.read_bytes()
    with_lf = content.replace(b"\r\n", b"\n")
    if recorded in (
        hashlib.sha256(it).hexdigest() for it in (with_lf, with_lf.replace(b"\n", b"\r\n"))
    ):
        return ", but only in its line ends; mark it -text in .gitattributes and check it out again"
    return ""


def upstream_checkout(project: Project, snapshot: Snapshot | None) -> tuple[Upstream, Path] | None:
    """The record and the checkout, if a checkout was asked for."""
    if not project.settings.upstream:
        return None
    checkout = project.root / project.settings.upstream
    require_checkout(checkout)
    if snapshot is None or snapshot.upstream is None:
        raise UsageError(f"an upstream checkout was given, but {SNAPSHOT} records no upstream")
    return snapshot.upstream, checkout


def compare_upstream(
    snapshot: Snapshot | None, given: tuple[Upstream, Path] | None
) -> tuple[list[UpstreamHash], list[Finding]]:
    if given is None:
        modules = snapshot.upstream.modules if snapshot and snapshot.upstream else ()
        return [
            UpstreamHash(module=it.name, sha256=it.sha256, status="not checked") for it in modules
        ], []
    compared = compare_hashes(*given)
    hashes = [
        UpstreamHash(
            module=it.module, sha256=it.recorded, status="failed" if it.problems else "checked"
        )
        for it in compared
    ]
    problems = (problem for it in compared for problem in it.problems)
    return hashes, [Finding(verdict="fail", message=f"upstream: {it}") for it in problems]
