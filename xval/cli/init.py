"""`xval init`: make a working project."""

import shlex
from pathlib import Path

import click

from xval.cli.output import finish
from xval.cli.snapshot import record
from xval.reports.results import Verdict
from xval.scaffold import STARTER, plan_project
from xval.system.files import replace_file


@click.command("init")
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path)
)
@click.option(
    "--mutexes", is_flag=True, help="Start from Ricart-Agrawala and Raymond, with their proofs."
)
def command(folder: Path, mutexes: bool) -> None:
    """Make a project that passes `xval run`, with a starter spec and Lean off.

    In an existing repository this adds to pyproject.toml, .gitattributes and .gitignore, and
    overwrites nothing. Specs that are already in specs/ are run, and get no starter.
    """
    scaffold = plan_project(folder.resolve(), mutexes=mutexes)
    project = scaffold.project
    lines = []
    for path, content in scaffold.files.items():
        lines.append(f"{'added to' if path.exists() else 'wrote'} {project.relative(path)}")
        replace_file(path, content)
    click.echo("\n".join(lines) or "The project is set up already.")
    verdict: Verdict = "pass"
    # Recording over an old snapshot would accept, unasked, whatever has changed since.
    if not project.snapshot.exists():
        verdict = record(project)
        then = "xval run" if verdict == "pass" else "mend that, and run xval snapshot"
    else:
        then = "xval snapshot" if project.specs / STARTER in scaffold.files else "xval run"
    for note in scaffold.notes:
        click.echo(note)
    where = "" if project.root == Path.cwd().resolve() else f"cd {shlex.quote(str(folder))}, then "
    click.echo(f"Next: {where}{then}")
    finish(verdict)
