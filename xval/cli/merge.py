"""`xval merge`: the shards' reports as one."""

from pathlib import Path
from typing import Any

import click

from xval.cli.options import EXISTING_FILE
from xval.cli.output import output_options, publish, take_outputs
from xval.pipeline.merge import merge
from xval.project.project import find_project


@click.command("merge")
@click.argument("paths", metavar="REPORT.json...", nargs=-1, required=True, type=EXISTING_FILE)
@output_options
def command(paths: tuple[Path, ...], as_json: bool, full: bool, **flags: Any) -> None:
    """Join the outputs of `xval run --shard I/N --json` into the report of one run."""
    report = merge(paths)
    root = find_project(required=False).root
    publish(report, root, take_outputs(flags), as_json=as_json, full=full)
