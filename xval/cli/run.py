"""`xval run`: every stage, and one report."""

import re
from pathlib import Path
from typing import Any

import click

from xval.cli import options
from xval.cli.checkout import checkout_options, with_checkout
from xval.cli.output import output_options, publish, take_outputs
from xval.pipeline.jobs import Options
from xval.pipeline.run import run_project
from xval.project.project import find_project
from xval.reports.progress import Progress
from xval.reports.results import STAGES, Stage


def _shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as I/N, with I from 1 to N, as in 2/3")
    return int(found[1]), int(found[2])


@click.command("run")
@click.argument("paths", metavar="[SPEC.py]...", nargs=-1, type=options.EXISTING_FILE)
@click.option(
    "--only", multiple=True, type=click.Choice(STAGES), help="Run this stage. Repeatable."
)
@click.option("--deep", is_flag=True, help="Add the instances that are marked deep.")
@click.option("--shard", callback=_shard, metavar="I/N", help="Do one of N shares of the work.")
@options.no_cache_option
@checkout_options
@options.setting_options
@output_options
def command(
    paths: tuple[Path, ...],
    only: tuple[Stage, ...],
    deep: bool,
    shard: tuple[int, int] | None,
    no_cache: bool,
    upstream: Path | None,
    fetch_upstream: bool,
    as_json: bool,
    full: bool,
    **flags: Any,
) -> None:
    """Check the project's specs, or just the given ones. This changes no file of the project.

    Specs and Lean packages are code, and get run.
    """
    outputs = take_outputs(flags)
    start = paths[0].resolve().parent if paths else None
    project = find_project(start, required=not paths).overridden(**flags)
    project = with_checkout(project, upstream, fetch_upstream)
    stages = [stage for stage in STAGES if stage in only or not only]
    if paths and not (only or project.specs.is_dir() or project.snapshot.exists()):
        stages.remove("hashes")  # A spec outside any project has nothing to be compared with.
    chosen = Options(stages, paths, deep=deep, fresh=no_cache, shard=shard)
    progress = Progress(err=as_json, passes=full)
    report = run_project(project, chosen, progress)
    printed = progress.failures.values()
    publish(report, project.root, outputs, as_json=as_json, full=full, printed=printed)
