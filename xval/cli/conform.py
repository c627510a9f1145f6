"""`xval conform`: check an implementation's log against a spec."""

import json
from dataclasses import replace
from pathlib import Path
from typing import IO

import click

from translator.frontend.compiler import compile_spec
from xval.cli.options import EXISTING_FILE, chosen_instance, json_option, overridden, set_option
from xval.conform import Conformance, check_log
from xval.project.project import find_project
from xval.reports.results import EXIT_CODES
from xval.reports.terminal import plain

MOST_STATES = 100_000
_WIDTH = 300
_LIMIT = click.IntRange(min=1)


@click.command("conform")
@click.argument("path", metavar="SPEC.py", type=EXISTING_FILE)
@click.argument("log", metavar="TRACE.jsonl", type=click.File("rb"))
@set_option
@click.option(
    "--reduce",
    is_flag=True,
    help="Follow the log under the spec's reduction, and compare only what that keeps.",
)
@click.option(
    "--max-states",
    type=_LIMIT,
    default=MOST_STATES,
    show_default=True,
    metavar="N",
    help="The most states that may explain the log at one line.",
)
@click.option("--max-seconds", type=_LIMIT, metavar="N", help="Time limit.")
@click.option("--max-memory-mb", type=_LIMIT, metavar="N", help="Memory limit.")
@json_option
def command(
    path: Path,
    log: IO[bytes],
    assignments: tuple[str, ...],
    reduce: bool,
    as_json: bool,
    **limits: int | None,
) -> None:
    """Check that TRACE.jsonl, or - for standard input, is a behaviour of the spec.

    Each line is like {"action": "NAME", "args": {...}, "state": {...}}.
    """
    settings = overridden(find_project(required=False), **limits).settings
    spec = compile_spec(path)
    instance = replace(chosen_instance(spec, assignments, reduce), reduce=reduce)
    name = getattr(log, "name", "<stdin>")
    result = check_log(spec, instance, log, name, settings.limits)
    if as_json:
        click.echo(json.dumps(result, indent=2))
    else:
        # The log's text must not be able to drive the terminal.
        for line in _describe(result, name):
            click.echo(plain(line))
    click.get_current_context().exit(EXIT_CODES[result["verdict"]])


def _describe(result: Conformance, name: str) -> list[str]:
    place = f"{name}:{result['line']}" if "line" in result else name
    lines = [f"{result['verdict']}: {place}: {result['message']}"]
    if "text" in result:
        lines.append(f"  {_cut(result['text'])}")
    for reason in result["reasons"]:
        lines.append(f"  {_cut(reason['message'])}")
        if "file" in reason:
            lines.append(f"    {reason['file']}:{reason['line']}: {reason['source']}")
    if state := next((it.get("state") for it in result["reasons"]), None):
        lines.append("  the closest state of the spec:")
        lines += [f"    {variable} = {_cut(value)}" for variable, value in state.items()]
    lines.append(f"{result['events']:,} lines explained by {result['spec']}, {result['instance']}")
    if result["ignored"]:
        lines.append(f"keys ignored: {_cut(', '.join(result['ignored']))}")
    if result["not_compared"]:
        lines.append(f"not compared under the reduction: {', '.join(result['not_compared'])}")
    return lines


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
