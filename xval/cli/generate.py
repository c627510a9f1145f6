"""`xval generate`: write the TLA+ and Lean files."""

import click

from xval.project import generated
from xval.project.project import find_project
from xval.reports.results import EXIT_CODES


@click.command("generate")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file is stale.")
def command(check: bool) -> None:
    """Write each spec's TLA+ and Lean, and remove generated files that no spec needs."""
    project = find_project()
    expected = generated.expected_files(project, project.load_specs())
    if check:
        stale = list(generated.stale_files(project, expected))
        lines = [f"{project.relative(path)}: {why}" for path, why in stale]
    else:
        changed = generated.write_files(project, expected)
        lines = [
            f"{'wrote' if it in expected else 'removed'} {project.relative(it)}" for it in changed
        ]
    click.echo("\n".join(lines) or "The generated files are up to date.")
    click.get_current_context().exit(EXIT_CODES["fail" if check and lines else "pass"])
