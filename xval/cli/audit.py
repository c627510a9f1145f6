"""`xval audit`: compare files with the snapshot."""

import json
from pathlib import Path

import click

from xval.cli import options
from xval.cli.output import finish
from xval.project import audit
from xval.project.project import find_project
from xval.project.snapshot import read_snapshot
from xval.reports import terminal
from xval.reports.results import worst


@click.command("audit")
@options.upstream_option
@options.json_option
def command(upstream: Path | None, as_json: bool) -> None:
    """Name each file that is changed, missing or new since the snapshot.

    This runs no spec and no Lean, so it is safe on code that you do not trust.
    """
    project = options.overridden(find_project(), upstream=upstream)
    snapshot = read_snapshot(project)
    sources = audit.hash_sources(project)
    hashes, problems = audit.compare_upstream(snapshot, audit.upstream_checkout(project, snapshot))
    findings = [*audit.compare_sources(project, sources, snapshot), *problems]
    verdict = worst(it["verdict"] for it in findings)
    if as_json:
        found = {"verdict": verdict, "findings": findings, "sources": sources, "upstream": hashes}
        click.echo(json.dumps(found, indent=2))
    else:
        lines = [line for finding in findings for line in terminal.finding_lines(finding)]
        summary = f"{terminal.word(verdict)}: {len(sources)} files compared with the snapshot"
        click.echo("\n".join([*lines, *terminal.upstream_lines(hashes), summary]))
    finish(verdict)
