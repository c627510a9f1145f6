"""`xval paths`: runs that cover one instance, as files."""

from pathlib import Path

import click

from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from xval.cli import options
from xval.driving.export import export_paths
from xval.driving.graph import SpecGraph
from xval.driving.schedule import Effort
from xval.engines.cpython import Fault
from xval.system.plurals import counted


@click.command("paths")
@click.argument("path", metavar="SPEC.py", type=options.EXISTING_FILE)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@options.set_option
@click.option(
    "--format", "form", type=click.Choice(["jsonl", "itf"]), default="jsonl", show_default=True
)
@click.option(
    "--max-transitions",
    type=click.IntRange(min=0),
    default=Effort.max_transitions,
    show_default=True,
    metavar="N",
    help="The largest instance to cover whole.",
)
@click.option(
    "--random-steps", type=click.IntRange(min=0), metavar="N", help="Steps in random paths."
)
@click.option(
    "--depth",
    type=click.IntRange(min=1),
    default=Effort.depth,
    show_default=True,
    metavar="N",
    help="The most steps in a random path.",
)
@click.option("--seed", type=int, default=Effort.seed, show_default=True, metavar="N")
def command(
    path: Path, folder: Path, assignments: tuple[str, ...], form: str, **effort: int
) -> None:
    """Write paths that cover every transition, or else random ones, each as a file in DIR."""
    spec = compile_spec(path.resolve())
    graph = SpecGraph(spec, options.chosen_instance(spec, assignments))
    try:
        coverage = export_paths(graph, Effort(**effort), folder, as_itf=form == "itf")
    except Fault as fault:
        raise SpecError(fault.location, fault.message, "`xval check` shows the steps.") from None
    click.echo(f"{coverage}\nwrote {counted(coverage.runs, 'file')} in {folder}")
