"""`xval check`: one instance of one spec."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import click

from translator import ir
from translator.frontend.compiler import compile_spec
from translator.ir.instances import describe, suggestion
from xval.checks.context import Context, Tlc
from xval.checks.instance import check_instance
from xval.checks.omissions import left_out_of_check
from xval.cli import options
from xval.cli.output import finish
from xval.engines.selection import instance_claims, is_temporal
from xval.project import cache
from xval.project.project import find_project
from xval.reports import terminal
from xval.reports.progress import Progress
from xval.reports.results import InstanceResult, worst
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
    names = _chosen_claims(spec, wanted, safety)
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
    shown = describe(spec, instance)

    def inputs() -> list[object]:
        tools = cache.tlc_identity(project) if engine == "tlc" else ()
        return [
            cache.spec_identity(project, spec),
            shown,
            names,
            engine,
            project.settings.limits,
            *tools,
        ]

    with progress.shown(1), progress.running(shown):
        stored = None if no_cache or serve else cache.recall(inputs)
        work = partial(check_instance, spec, instance, names, context)
        result: InstanceResult = stored or cache.compute(inputs, work)
    if any(result["claims"][name]["verdict"] == "not checked" for name in wanted):
        result["verdict"] = worst([result["verdict"], "incomplete"])
    examples = wanted or [it.name for it in spec.claims if isinstance(it, ir.Witness)]
    result["notes"] = [*result.get("notes", ()), *left_out_of_check(spec, instance, names)]
    shown_early = [name for _, name in progress.failures]
    click.echo(
        json.dumps(result, indent=2)
        if as_json
        else terminal.render_instance(result, examples, shown_early)
    )
    finish(result["verdict"])


def _chosen_claims(spec: ir.Spec, wanted: tuple[str, ...], safety: bool) -> list[str]:
    known = [claim.name for claim in instance_claims(spec)]
    for name in wanted:
        if name not in known:
            exists = any(claim.name == name for claim in spec.claims)
            advice = "`xval run` checks it." if exists else suggestion(name, known)
            raise UsageError(
                f"--claim: {name} is not a claim that one instance can judge. {advice}"
            )
        if safety and is_temporal(spec.claim(name)):
            raise UsageError(f"--claim: {name} is temporal, which --safety leaves out")
    # A progress claim means nothing if the contracts assume the failure away.
    implied = [ir.ContractsCanBeMet.name] * any(is_temporal(spec.claim(name)) for name in wanted)
    chosen = [name for name in known if not wanted or name in (*wanted, *implied)]
    return [name for name in chosen if not (safety and is_temporal(spec.claim(name)))]
