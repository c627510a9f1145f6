"""`xval simulate`: random runs of one instance."""

import json
from pathlib import Path
from typing import Any

import click

from translator.frontend.compiler import compile_spec
from translator.ir.instances import describe
from xval.checks.context import Context, Tlc
from xval.checks.sampling import sample_instance
from xval.cli import options
from xval.cli.output import finish
from xval.engines.simulation import Effort
from xval.project.project import find_project
from xval.reports import sampling
from xval.reports.progress import Progress
from xval.reports.results import worst
from xval.system.processes import cores

_COUNT = click.IntRange(1, 2**40)


@click.command("simulate")
@click.argument("path", metavar="SPEC.py", type=options.EXISTING_FILE)
@options.set_option
@options.claim_options
@click.option("--runs", type=_COUNT, default=Effort.runs, show_default=True, metavar="N")
@click.option(
    "--depth",
    type=_COUNT,
    default=Effort.depth,
    show_default=True,
    metavar="N",
    help="The most steps in a run.",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**62), default=Effort.seed, show_default=True, metavar="N"
)
@options.no_cache_option
@options.setting_options
@options.json_option
def command(
    path: Path,
    assignments: tuple[str, ...],
    reduce: bool,
    safety: bool,
    wanted: tuple[str, ...],
    runs: int,
    depth: int,
    seed: int,
    no_cache: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Look for a failure on random runs. Finding none is not a check of the instance."""
    project = find_project(path.resolve().parent, required=False).overridden(**flags)
    spec = compile_spec(path.resolve())
    instance = options.chosen_instance(spec, assignments, reduce, simulate=True)
    names = options.chosen_claims(spec, wanted, safety)
    progress = Progress(err=True)
    context = Context(project, Tlc(project), "explorer", cores())
    with progress.shown(1), progress.running(describe(spec, instance)):
        result = sample_instance(spec, instance, names, Effort(runs, depth, seed), context)
    if result["verdict"] == "sampled" and any(
        result["claims"][it]["verdict"] != "sampled" for it in wanted
    ):
        result["verdict"] = "incomplete"
    click.echo(json.dumps(result, indent=2) if as_json else sampling.render(result))
    finish(worst([result["verdict"]]))
