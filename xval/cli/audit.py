"""`xval audit`: compare files with the snapshot."""

import json
from pathlib import Path

import click

from xval.cli import options
from xval.cli.checkout import checkout_options, with_checkout
from xval.cli.output import finish
from xval.project import audit
from xval.project.project import find_project
from xval.project.snapshot import read_snapshot
from xval.reports import terminal
from xval.reports.results import worst


@click.command("audit")
@checkout_options
@options.json_option
def command(upstream: Path | None, fetch_upstream: bool, as_json: bool) -> None:
    """Name each file that is changed, missing or new since the snapshot.

    This runs no spec and no Lean, so it is safe on code that you do not trust.
    """
    project = with_checkout(find_project(), upstream, fetch_upstream)
    snapshot = read_snapshot(project)
    sources = audit.hash_sources(project)
    record = snapshot.upstream if snapshot else None
    hashes, problems = audit.compare_upstream(record, audit.upstream_checkout(project, snapshot))
    summary = audit.summary_of(record, hashes) if record else None
    differences = audit.compare_sources(project, sources, snapshot)
    findings = [*audit.edited_first(project, differences), *problems]
    verdict = worst(it["verdict"] for it in findings)
    if as_json:
        found = {"verdict": verdict, "findings": findings, "sources": sources, "upstream": hashes}
        click.echo(
            json.dumps(found | {"upstream_summary": summary} if summary else found, indent=2)
        )
    else:
        lines = [line for finding in findings for line in terminal.finding_lines(finding)]
        closing = f"{terminal.word(verdict)}: {len(sources)} files compared with the snapshot"
        if summary:
            closing += f"; upstream: {terminal.word(summary['outcome'])}"
        click.echo("\n".join([*lines, *terminal.upstream_lines(hashes, summary), closing]))
    finish(verdict)
