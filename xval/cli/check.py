"""`xval check`: one instance of one spec."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import click

from translator import ir
from translator.frontend.compiler import compile_spec
from translator.ir.instances import describe
from xval.checks.context import Context, Tlc
from xval.checks.request import CheckRequest
from xval.cli import options
from xval.cli.output import finish
from xval.project.project import Project, find_project
from xval.reports import terminal
from xval.reports.progress import Progress
from xval.reports.statistics import statistics_lines
from xval.system.errors import UsageError
from xval.system.processes import cores


@click.command("check")
@click.argument("path", metavar="SPEC.py|MODULE.tla", type=options.EXISTING_FILE)
@options.set_option
@options.claim_options
@click.option(
    "--engine",
    type=click.Choice(["explorer", "tlc", "python"]),
    help="The explorer, by default, is the fastest; python runs the spec as it is.",
)
@click.option(
    "--inductive",
    is_flag=True,
    help="Test whether every step keeps the invariants, from any state that meets them.",
)
@click.option(
    "--stats", is_flag=True, help="Count each action and claim, and say if symmetry is used."
)
@click.option(
    "--graph",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also write a small instance's states and steps, to a .dot or .json file.",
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
    inductive: bool,
    stats: bool,
    graph: Path | None,
    serve: bool,
    listen: str,
    port: int,
    no_cache: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Check one instance: the one that --set gives, or else the spec's first.

    A hand-written TLA+ module is checked by TLC, as the .cfg file beside it says.
    """
    project = find_project(path.resolve().parent, required=False).overridden(**flags)
    if path.suffix == ".tla":
        from xval.cli.compare import check_module

        check_module(path, project, fresh=no_cache, as_json=as_json, also_taken=flags)
    spec = compile_spec(path.resolve())
    instance = options.chosen_instance(spec, assignments, reduce)
    if inductive:
        if reduce or serve:
            raise UsageError(
                "--inductive explores no states, so it takes neither --reduce nor --serve"
            )
        _test_induction(spec, replace(instance, reduce=False), wanted, project, as_json)
    names = options.chosen_claims(spec, wanted, safety)
    if graph:
        from xval.api.exporting import export_graph

        export_graph(spec, instance, graph, project.settings.limits)
    # To say where TLC runs is to ask for it.
    engine = engine or ("tlc" if serve or flags["tlc"] or flags["image"] else "explorer")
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
        result = CheckRequest(spec, instance, names, wanted, context).answer(
            fresh=no_cache or serve
        )
    examples = wanted or [it.name for it in spec.claims if isinstance(it, ir.Witness)]
    if stats and not as_json:
        meanings = {it.name: _counted(it) for it in (*spec.actions, *spec.all_claims)}
        click.echo("\n".join([*statistics_lines(result, meanings), ""]))
    shown_early = [name for _, name in progress.failures]
    click.echo(
        json.dumps(result, indent=2)
        if as_json
        else terminal.render_instance(result, examples, shown_early)
    )
    finish(result["verdict"])


def _counted(declaration: ir.Declaration) -> str:
    if isinstance(declaration, ir.Action):
        return "steps"
    if isinstance(declaration, ir.Progress):
        return "times its premise holds"
    return "times true" if isinstance(declaration, ir.Witness) else "times false"


def _test_induction(
    spec: ir.Spec, instance: ir.Instance, wanted: tuple[str, ...], project: Project, as_json: bool
) -> NoReturn:
    from xval.prove.induction import check_induction, render_induction

    tested = check_induction(spec, instance, wanted, project.settings.limits)
    click.echo(json.dumps(tested, indent=2) if as_json else render_induction(tested))
    finish(tested["verdict"])
