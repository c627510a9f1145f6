"""Options that several commands share."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import MISSING
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from xval.project.settings import RUNTIMES
from xval.system.errors import UsageError

if TYPE_CHECKING:
    from translator import ir

Command = TypeVar("Command", bound=Callable[..., Any])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."
)
no_cache_option = click.option("--no-cache", is_flag=True, help="Redo all work.")
set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=LITERAL",
    help="A parameter's value, as a Python literal. Repeatable.",
)
upstream_option = click.option(
    "--upstream",
    type=click.Path(path_type=Path, resolve_path=True),
    metavar="DIR",
    help="A checkout of the upstream sources that the snapshot refers to.",
)


def claim_options(command: Command) -> Command:
    """What `check` and `simulate` judge."""
    for option in (
        click.option(
            "--claim",
            "wanted",
            multiple=True,
            metavar="NAME",
            help="Judge only this claim. Repeatable.",
        ),
        click.option("--safety", is_flag=True, help="Leave out temporal claims."),
        click.option("--reduce", is_flag=True, help="Apply the spec's reduction after each step."),
    ):
        command = option(command)
    return command


def setting_options(command: Command) -> Command:
    """Flags that override the settings of the same names."""
    limit = click.IntRange(min=1)
    for option in (
        click.option("--max-memory-mb", type=limit, metavar="N", help="Memory limit of a check."),
        click.option("--max-seconds", type=limit, metavar="N", help="Time limit of a check."),
        click.option("--max-states", type=limit, metavar="N", help="State limit of a check."),
        click.option("--image", metavar="NAME", help="The container image, which must have Java."),
        click.option("--tlc", type=click.Choice(RUNTIMES), help="Where TLC runs."),
    ):
        command = option(command)
    return command


def chosen_instance(
    spec: "ir.Spec", assignments: Sequence[str], reduce: bool = False, simulate: bool = False
) -> "ir.Instance":
    """With no assignments, this is the first instance that the spec lists."""
    from xval.checks.choosing import choose_instance

    try:
        values = dict(map(assignment, assignments)) or None
        return choose_instance(spec, values, reduce=reduce, simulate=simulate)
    except ValueError as error:
        flag = "--reduce" if reduce and spec.reduction is None else "--set"
        missing = [it for it in spec.parameters if it.default is MISSING]
        example = " ".join(f"--set {it.name}={2 if it.counts else 'VALUE'}" for it in missing)
        advice = "" if assignments or spec.instances else f"\n  Add {example}, or list instances."
        raise UsageError(f"{flag}: {error}{advice}") from None


def chosen_claims(spec: "ir.Spec", wanted: Sequence[str], safety: bool) -> list[str]:
    from xval.checks.choosing import choose_claims

    try:
        return choose_claims(spec, wanted, safety=safety)
    except ValueError as error:
        raise UsageError(f"--claim: {error}") from None


def assignment(text: str) -> tuple[str, object]:
    name, equals, literal = text.partition("=")
    if not equals:
        raise UsageError(f"--set takes NAME=LITERAL, not {text}")
    try:
        return name.strip(), None if literal == "null" else ast.literal_eval(literal.strip())
    except (ValueError, SyntaxError, TypeError):
        if literal.isidentifier():
            return name.strip(), literal
        raise UsageError(f"--set {name}: {literal} is not a Python literal") from None
