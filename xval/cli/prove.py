"""`xval prove`: find proofs and have Lean check them, or show how to write one."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from translator import ir
from translator.ir.instances import suggestion
from xval.cli import options
from xval.cli.output import finish
from xval.project.project import Project, find_project
from xval.prove.goals import claims_by_hand, is_provable, provable_claims
from xval.prove.saving import home_of
from xval.reports.progress import Progress
from xval.reports.terminal import plain
from xval.scaffold.proof import proof_guide
from xval.system.errors import UsageError

_LIMIT = click.IntRange(min=1)


@click.command("prove")
@click.argument("words", metavar="[SPEC.py | CLAIM]...", nargs=-1)
@click.option(
    "--claim", "wanted", multiple=True, metavar="NAME", help="Prove only this claim. Repeatable."
)
@click.option(
    "--spec", "path", type=options.EXISTING_FILE, metavar="SPEC.py", help="The same as SPEC.py."
)
@click.option(
    "--by-hand", is_flag=True, help="Only show how to prove CLAIM yourself. This writes nothing."
)
@click.option("--max-seconds", type=_LIMIT, metavar="N", help="Time limit of each step.")
@click.option("--max-memory-mb", type=_LIMIT, metavar="N", help="Memory limit of each step.")
@options.no_cache_option
@options.json_option
def command(
    words: tuple[str, ...],
    wanted: tuple[str, ...],
    path: Path | None,
    by_hand: bool,
    no_cache: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Prove invariants, laws, step properties and no_step_raises, for every size.

    Each claim ends as proved (exit 0), false (exit 1) or not found (exit 3). Lemmas and proofs
    are saved beside the spec. For a CLAIM named without --claim, this first shows its Lean
    statement and a file to start a proof by hand from.
    """
    files = [it for it in words if it.endswith(".py") or not it.isidentifier()]
    named = [it for it in words if it not in files]
    paths = [options.EXISTING_FILE.convert(it, None, None) for it in files]
    specs = _load([Path(str(it)) for it in (*paths, path) if it])
    specs = {spec: project.overridden(**flags) for spec, project in specs.items()}
    names = list(dict.fromkeys([*named, *wanted]))
    if by_hand and (as_json or not names):
        raise UsageError("--by-hand needs a CLAIM, and has no --json")
    for name in names:
        _require_known(list(specs), name)
    for name in names if by_hand else [] if as_json else named:
        spec = _owner(specs, name)
        click.echo(plain(proof_guide(specs[spec], spec, spec.claim(name))))
        is_ours = is_provable(spec.claim(name)) and name not in claims_by_hand(specs[spec], spec)
        if by_hand or not (is_ours or name in wanted):
            names = [it for it in names if it != name]
            if not names:
                return
    if named and not as_json:
        click.echo("\nxval now looks for a proof itself, which --by-hand leaves out.")
    _prove(specs, names, no_cache, as_json)


def _load(paths: Sequence[Path]) -> dict[ir.Spec, Project]:
    """Each spec, with the project that keeps its proofs."""
    if not paths:
        project = find_project()
        return dict.fromkeys(project.load_specs(), project)
    specs = home_of(paths[0]).load_specs(paths)
    return {spec: home_of(spec.location.path) for spec in specs}


def _claim_names(spec: ir.Spec) -> list[str]:
    return [it.name for it in spec.all_claims if it in spec.claims or is_provable(it)]


def _require_known(specs: Sequence[ir.Spec], name: str) -> None:
    known = dict.fromkeys(it for spec in specs for it in _claim_names(spec))
    if name in known:
        return
    if name in ir.BUILT_IN_NAMES:
        raise UsageError(f"{name} is built in: it is checked, and has no statement in Lean")
    raise UsageError(f"there is no claim named {name}. {suggestion(name, known)}")


def _owner(specs: dict[ir.Spec, Project], name: str) -> ir.Spec:
    owners = [spec for spec in specs if name in _claim_names(spec)]
    if len(owners) > 1:
        files = " and ".join(specs[it].relative(it.location.path) for it in owners)
        raise UsageError(
            f"{files} each have a claim {name}; choose one with --spec, or all with --claim {name}"
        )
    return owners[0]


def _prove(specs: dict[ir.Spec, Project], names: list[str], fresh: bool, as_json: bool) -> None:
    from xval.pipeline.run import jobs_at_once
    from xval.prove.run import ProofRequest, prove_all
    from xval.prove.text import render

    requests = []
    for spec, project in specs.items():
        chosen = [it for it in names if it in _claim_names(spec)]
        if chosen or not names:
            claims = chosen or [it.name for it in provable_claims(spec)]
            requests.append(ProofRequest(project, spec, claims))
    at_once = jobs_at_once(requests[0].project.settings.limits)
    report = prove_all(requests, at_once, Progress(err=True), fresh=fresh)
    click.echo(json.dumps(report, indent=2) if as_json else render(report))
    finish(report["verdict"])
