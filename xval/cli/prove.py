"""`xval prove`: a claim's Lean statement, and where its proof goes."""

from pathlib import Path

import click

from translator import ir
from translator.ir.instances import suggestion
from xval.cli.options import EXISTING_FILE
from xval.project.project import Project, find_project
from xval.reports.terminal import plain
from xval.scaffold.proof import proof_guide
from xval.system.errors import UsageError


@click.command("prove")
@click.argument("name", metavar="CLAIM")
@click.option(
    "--spec", "path", type=EXISTING_FILE, metavar="SPEC.py", help="Where several have the claim."
)
def command(name: str, path: Path | None) -> None:
    """Show a claim's Lean statement, and a file to start its proof from. This writes nothing."""
    project = find_project(path.resolve().parent if path else None)
    spec, claim = _find_claim(project, project.load_specs([path] if path else []), name)
    click.echo(plain(proof_guide(project, spec, claim)))


def _find_claim(project: Project, specs: list[ir.Spec], name: str) -> tuple[ir.Spec, ir.Claim]:
    if name in (ir.NoStuckState.name, ir.ContractsCanBeMet.name):
        raise UsageError(f"{name} is built in: it is checked, and has no statement in Lean")
    found = [(spec, claim) for spec in specs for claim in spec.all_claims if claim.name == name]
    if not found:
        known = dict.fromkeys(claim.name for spec in specs for claim in spec.claims)
        raise UsageError(f"there is no claim named {name}. {suggestion(name, known)}")
    if len(found) > 1:
        files = " and ".join(project.relative(spec.location.path) for spec, _ in found)
        raise UsageError(f"{files} each have a claim {name}; choose one with --spec")
    return found[0]
