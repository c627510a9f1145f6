"""`xval snapshot`: record a passing run."""

from pathlib import Path
from typing import Any

import click

from xval.cli import options
from xval.cli.checkout import checkout_options, with_checkout
from xval.cli.output import finish
from xval.pipeline.jobs import Options
from xval.pipeline.run import run_project
from xval.project import audit, generated
from xval.project.project import SNAPSHOT, Project, find_project
from xval.project.snapshot import Snapshot, lost_evidence, read_snapshot, results_of, write_snapshot
from xval.reports import run_text, terminal
from xval.reports.progress import Progress
from xval.reports.results import STAGES, Verdict
from xval.system.errors import Incomplete


@click.command("snapshot")
@options.no_cache_option
@checkout_options
@options.setting_options
def command(no_cache: bool, upstream: Path | None, fetch_upstream: bool, **flags: Any) -> None:
    """Regenerate and run every stage; if they pass, record the hashes and the results."""
    project = find_project().overridden(**flags)
    finish(record(with_checkout(project, upstream, fetch_upstream), fresh=no_cache))


def record(project: Project, *, fresh: bool = False) -> Verdict:
    old = read_snapshot(project) or Snapshot({}, {})
    generated.write_files(project, generated.expected_files(project, project.load_specs()))
    progress = Progress(err=False)
    report = run_project(project, Options(STAGES, fresh=fresh, record=True), progress)
    click.echo(run_text.render(report, printed=progress.failures.values()))
    if report["verdict"] != "pass":
        click.echo(f"{SNAPSHOT} is unchanged, since the run did not pass.")
        return report["verdict"]
    if audit.hash_sources(project) != report["sources"]:
        raise Incomplete(f"a source changed during the run, so {SNAPSHOT} is unchanged")
    results = {spec["name"]: results_of(spec) for spec in report["specs"]}
    for loss in lost_evidence(old.results, results):
        click.echo(f"{click.style('lost', fg='yellow')} {terminal.plain(loss)}")
    write_snapshot(project, Snapshot(report["sources"], results, old.upstream))
    click.echo(f"Wrote {SNAPSHOT}.")
    return "pass"
