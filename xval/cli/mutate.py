"""`xval mutate`: list small changes to a spec that no claim catches."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from xval.cli.options import EXISTING_FILE, json_option
from xval.project.project import Project, find_project
from xval.reports.results import EXIT_CODES, worst

if TYPE_CHECKING:
    from translator import ir
    from xval.mutation import MutationResult
    from xval.mutation.judge import Fate

_HEADINGS: "dict[Fate, str]" = {
    "survived": "Survived: the machine is another one, and no claim notices",
    "limit": "Undecided: not caught before a limit was hit",
    "unchanged": "Unchanged: the same graph on every instance",
    "invalid": "Not a valid spec",
}


@click.command("mutate")
@click.argument("paths", nargs=-1, type=EXISTING_FILE, metavar="[SPEC.py]...")
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes; by default one a core."
)
@json_option
def command(paths: tuple[Path, ...], jobs: int | None, as_json: bool) -> None:
    """Make small changes to each spec's steps, and list those that no claim catches.

    Exits 1 if any survives, and otherwise 3 if any hit a limit or none was caught.
    """
    project = find_project(required=not paths)
    results = []
    for spec in project.load_specs(paths):
        results.append(_mutate(spec, project, jobs or os.cpu_count() or 1))
        if not as_json:
            click.echo("\n".join(_describe(results[-1])))
    verdict = worst(it["verdict"] for it in results)
    if as_json:
        click.echo(json.dumps({"verdict": verdict, "specs": results}, indent=2))
    click.get_current_context().exit(EXIT_CODES[verdict])


def _mutate(spec: "ir.Spec", project: Project, jobs: int) -> "MutationResult":
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    from xval.mutation import mutate

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(spec.key), total=None)
        return mutate(
            spec, project, jobs, lambda done, total: bar.update(task, completed=done, total=total)
        )


def _describe(result: "MutationResult") -> Iterator[str]:
    for fate, heading in _HEADINGS.items():
        if result["counts"][fate]:
            yield heading
            for mutant in (it for it in result["mutants"] if it["fate"] == fate):
                place = f"{mutant['file']}:{mutant['line']}"
                yield f"  {place}: in {mutant['function']}, {mutant['change']}"
                if fate != "unchanged":
                    yield f"      {mutant['detail']}"
            yield ""
    counts = ", ".join(f"{count} {fate}" for fate, count in result["counts"].items())
    yield f"{result['verdict']}: {result['spec']}, {len(result['mutants'])} mutants: {counts}\n"
