"""`xval check`: one instance of one spec."""

import json
from pathlib import Path
from typing import Any

import click

from translator import ir
from translator.frontend.compiler import compile_spec
from translator.ir.instances import describe
from xval.api.checking import Request
from xval.api.choosing import choose_claims
from xval.checks.context import Context, Tlc
from xval.cli import options
from xval.cli.output import finish
from xval.project.project import find_project
from xval.reports import terminal
from xval.reports.progress import Progress
from xval.system.errors import UsageError
from xval.system.processes import cores


@click.command("check")
@click.argument("path", metavar="SPEC.py", type=options.EXISTING_FILE)
@options.set_option
@click.option("--reduce", is_flag=True, help="Apply the spec's reduction after each step.")
@click.option(
    "--engine",
    type=click.Choice(["tlc", "explorer", "python"]),
    default="tlc",
    show_default=True,
    help="The explorer is the fastest; python runs the spec as it is.",
)
@click.option("--safety", is_flag=True, help="Leave out temporal claims.")
@click.option(
    "--claim", "wanted", multiple=True, metavar="NAME", help="Check only this claim. Repeatable."
)
@click.option("--serve", is_flag=True, help="Have `xval worker`s check the invariants.")
@click.option(
    "--listen",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="With --serve. Anyone who can reach it can run code here.",
)
@click.option(
    "--port", type=click.IntRange(1, 65535), default=10997, show_default=True, help="With --serve."
)
@options.no_cache_option
@options.setting_options
@options.json_option
def command(
    path: Path,
    assignments: tuple[str, ...],
    reduce: bool,
    engine: Any,
    safety: bool,
    wanted: tuple[str, ...],
    serve: bool,
    listen: str,
    port: int,
    no_cache: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Check one instance: the one that --set gives, or else the spec's first."""
    project = options.overridden(find_project(path.resolve().parent, required=False), **flags)
    spec = compile_spec(path.resolve())
    instance = options.chosen_instance(spec, assignments, reduce)
    try:
        names = choose_claims(spec, wanted, safety=safety)
    except ValueError as error:
        raise UsageError(f"--claim: {error}") from None
    runner = None
    if serve:
        from xval.engines.tlc.distributed import DistributedRunner

        if engine != "tlc" or project.settings.tlc == "container":
            raise UsageError(
                "--serve runs TLC in a local JVM, so it takes no other engine or runtime"
            )
        engine, runner = "distributed", DistributedRunner(listen, port)
        click.echo(f"Waiting for `xval worker {listen} --port {port}`.", err=True)
    progress = Progress(err=as_json)
    context = Context(
        project, Tlc(project, runner), engine, cores(), progress.found, progress.failed
    )
    with progress.shown(1), progress.running(describe(spec, instance)):
        result = Request(spec, instance, names, wanted, context).answer(fresh=no_cache or serve)
    examples = wanted or [it.name for it in spec.claims if isinstance(it, ir.Witness)]
    shown_early = [name for _, name in progress.failures]
    click.echo(
        json.dumps(result, indent=2)
        if as_json
        else terminal.render_instance(result, examples, shown_early)
    )
    finish(result["verdict"])
