"""`xval compare`: a spec against a hand-written model."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import click
from click.core import ParameterSource

from translator.frontend.compiler import compile_spec
from xval.checks.context import Context, Tlc
from xval.cli import options
from xval.cli.output import finish
from xval.compare.tasks import ModelTask, comparison_task, module_task
from xval.project.comparisons import RELATIONS, ModelComparison, read_comparison
from xval.project.project import Project, find_project
from xval.reports import terminal
from xval.reports.progress import Progress
from xval.system.errors import UsageError
from xval.system.processes import cores


@click.command("compare")
@click.argument("path", metavar="SPEC.py", type=options.EXISTING_FILE)
@click.argument("model", type=options.EXISTING_FILE)
@click.option("--relation", type=click.Choice(RELATIONS), help="What must hold.  [default: same]")
@click.option(
    "--const",
    "constants",
    multiple=True,
    metavar="NAME=TLA",
    help="A constant of the model, as in N=spec.nodes. Repeatable.",
)
@click.option(
    "--map",
    "mapping",
    multiple=True,
    metavar="NAME=TLA",
    help="A variable in terms of the other side's, as in pc=spec.phase. Repeatable.",
)
@click.option(
    "--config",
    type=options.EXISTING_FILE,
    help="A .cfg file with more constants.  [default: the model's own]",
)
@click.option("--init", metavar="NAME", help="The model's operator for its initial states.")
@click.option("--next", "step", metavar="NAME", help="The model's operator for its steps.")
@options.set_option
@options.no_cache_option
@options.setting_options
@options.json_option
def command(
    path: Path,
    model: Path,
    relation: Any,
    constants: tuple[str, ...],
    mapping: tuple[str, ...],
    config: Path | None,
    init: str | None,
    step: str | None,
    assignments: tuple[str, ...],
    no_cache: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Compare a spec with a model, on the instance that --set gives or else on the spec's own.

    MODEL is a TLA+ module, a Lean adapter, or a .toml file that declares a comparison.
    """
    project = find_project(path.resolve().parent, required=False).overridden(**flags)
    spec, model = compile_spec(path.resolve()), model.parent.resolve() / model.name
    base = read_comparison(model) if model.suffix == ".toml" else ModelComparison(spec.key, model)
    comparison = replace(
        base,
        relation=relation or base.relation,
        config=config or base.config,
        init=init or base.init,
        next=step or base.next,
        constants={**base.constants, **_definitions("--const", constants)},
        mapping={**base.mapping, **_definitions("--map", mapping)},
    )
    progress = Progress(err=as_json)
    only = options.chosen_instance(spec, assignments) if assignments else None
    task = comparison_task(spec, comparison, _context(project, progress), only=only, fresh=no_cache)
    _answer(task, model, progress, fresh=no_cache, as_json=as_json)


def check_module(
    path: Path, project: Project, *, fresh: bool, as_json: bool, also_taken: Collection[str]
) -> NoReturn:
    """`xval check MODULE.tla`. Any other option of that command would go unheeded."""
    called = click.get_current_context()
    for option in called.command.params:
        is_given = called.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE
        if is_given and option.name not in ("path", "no_cache", "as_json", *also_taken):
            raise UsageError(
                f"{option.opts[0]} is for a Python spec; {path.stem}.cfg says what TLC checks of "
                f"{path.name}"
            )
    progress = Progress(err=as_json)
    task = module_task(path.parent.resolve() / path.name, _context(project, progress))
    _answer(task, path, progress, fresh=fresh, as_json=as_json)


def _definitions(flag: str, texts: tuple[str, ...]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise UsageError(f"{flag} takes NAME=TLA, not {text}")
    return {name.strip(): value for name, value in (text.split("=", 1) for text in texts)}


def _context(project: Project, progress: Progress) -> Context:
    return Context(project, Tlc(project), workers=cores(), on_progress=progress.found)


def _answer(
    task: ModelTask, model: Path, progress: Progress, *, fresh: bool, as_json: bool
) -> NoReturn:
    with progress.shown(1), progress.running(model.name):
        result = task.answer(fresh=fresh)
    click.echo(json.dumps(result, indent=2) if as_json else terminal.render_model(result))
    finish(result["verdict"])
