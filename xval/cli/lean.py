"""`xval lean`: build and audit any Lake package."""

import json
from dataclasses import asdict
from pathlib import Path
from textwrap import indent

import click

from lean_bridge import Theorem, Verification
from xval.cli.options import json_option
from xval.cli.output import finish
from xval.engines.lean import lean_package
from xval.project.project import find_project
from xval.reports.progress import Progress
from xval.system.errors import UsageError
from xval.system.plurals import counted

MOST_LEFT_OUT_SHOWN = 20


@click.command("lean")
@click.argument("root", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--module",
    "modules",
    multiple=True,
    metavar="M",
    help="A module to audit, with its imports in the package. Repeatable.",
)
@click.option(
    "--library",
    "libraries",
    multiple=True,
    metavar="L",
    help="Audit the module L and every module below it, imported or not. Repeatable.",
)
@click.option(
    "--theorem",
    "theorems",
    multiple=True,
    metavar="NAME",
    help="The full name of a theorem that must be proved there. Repeatable.",
)
@json_option
@click.option("--no-cache", is_flag=True, help="Rebuild the modules even if they are up to date.")
@click.option("--no-replay", is_flag=True, help="Skip kernel replay, which is faster and weaker.")
@click.option(
    "--accept-kernel",
    metavar="VERSION",
    help="Count proofs that can run a metaprogram on this version of Lean, whose kernel has holes.",
)
def command(
    root: Path,
    modules: tuple[str, ...],
    libraries: tuple[str, ...],
    theorems: tuple[str, ...],
    as_json: bool,
    no_cache: bool,
    no_replay: bool,
    accept_kernel: str | None,
) -> None:
    """Build the Lake package at ROOT, audit its axioms and replay it in the kernel.

    Building a package runs its code.
    """
    if not (modules or libraries):
        raise UsageError("say what to audit, with --module or --library")
    settings = find_project(required=False).settings
    kernel = accept_kernel or settings.accept_kernel
    progress = Progress(err=True)
    with (
        lean_package(root, settings.limits, kernel, progress.say) as package,
        progress.shown(1),
        progress.running(str(root)),
    ):
        named = [*modules, *(it for library in libraries for it in package.library(library))]
        result = package.verify(
            named, [Theorem(name) for name in theorems], replay=not no_replay, fresh=no_cache
        )
    click.echo(json.dumps(asdict(result), indent=2) if as_json else _describe(result))
    finish(result.verdict)


def _describe(result: Verification) -> str:
    lines = []
    for theorem in result.theorems:
        if theorem.proved:
            lines.append(f"proved {theorem.name} ({theorem.module})")
            details = [
                theorem.statement,
                *(f"assumes: {hypothesis}" for hypothesis in theorem.hypotheses),
                f"axioms: {', '.join(theorem.axioms) or 'none'}",
            ]
            lines += [indent(detail, "  ") for detail in details]
    lines += result.findings()
    if result.left_out:
        lines.append(f"not audited: {counted(len(result.left_out), 'source')} of the package")
        lines += [f"  {file}" for file in result.left_out[:MOST_LEFT_OUT_SHOWN]]
        if len(result.left_out) > MOST_LEFT_OUT_SHOWN:
            lines.append("  and more, which --json lists")
    lines.append(
        f"{result.verdict}: Lean {result.lean_version}; "
        f"declarations audited: {result.declarations}; modules: {len(result.modules)}; "
        f"axioms: {', '.join(result.axioms) or 'none'}; "
        f"kernel replay: {'run' if result.replayed else 'not run'}"
    )
    return "\n".join([*lines, *result.notes])
