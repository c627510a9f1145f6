"""`xval conform`: check an implementation's log against a spec."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

import click
from msgspec import structs

from translator.frontend.compiler import compile_spec
from xval.cli.options import EXISTING_FILE, Command, assignment, json_option, set_option
from xval.conform import Conformance, check_logs
from xval.conform.files import LogFile
from xval.project.log_settings import MOST_STATES, LogSettings
from xval.project.project import find_project
from xval.reports.results import EXIT_CODES
from xval.reports.terminal import plain
from xval.system.errors import UsageError

_WIDTH = 300
_LIMIT = click.IntRange(min=1)


def _switch(name: str, text: str) -> Callable[[Command], Command]:
    return click.option(f"--{name}/--no-{name}", default=None, help=text)


def _repeatable(flag: str, name: str, metavar: str, text: str) -> Callable[[Command], Command]:
    return click.option(flag, name, multiple=True, metavar=metavar, help=f"{text} Repeatable.")


@click.command("conform")
@click.argument("path", metavar="SPEC.py", type=EXISTING_FILE)
@click.argument("logs", metavar="LOG...", type=click.File("rb"), nargs=-1, required=True)
@set_option
@_switch("skip-other-lines", "Skip, and count, the lines that report no step or state.")
@_repeatable("--skip-action", "skip_actions", "NAME", "An action that is no step of the spec.")
@_switch("prefixed", "Allow text around the object on each line.")
@_switch("action-in-prefix", "The last word before the keys names the action.")
@_repeatable("--within", "within", "KEY", "Read the keys inside this one as the line's own.")
@_repeatable(
    "--key", "keys", "NAME=KEY", "The log's key for action, args, state, an argument or a variable."
)
@_repeatable("--ignore", "ignore", "KEY", "A key that has nothing to do with the spec.")
@_repeatable("--nodes", "nodes", "[KIND=]A,B", "The names of the nodes, in order.")
@click.option("--first-node", type=int, metavar="N", help="The number of the log's first node.")
@click.option("--time-key", metavar="KEY", help="The key by which files are merged.")
@_switch("separately", "Take each file for a run of its own.")
@_switch("states-only", "A line of state may follow any one step. Default: if none names one.")
@_switch("late-start", "A log of states begins after the first step.")
@_switch("reduce", "Follow the log under the spec's reduction, and compare only what that keeps.")
@click.option(
    "--max-states",
    type=_LIMIT,
    metavar="N",
    help=f"The most states that may explain the log at one line. Default: {MOST_STATES:,}.",
)
@click.option("--max-seconds", type=_LIMIT, metavar="N", help="Time limit.")
@click.option("--max-memory-mb", type=_LIMIT, metavar="N", help="Memory limit.")
@json_option
def command(
    path: Path,
    logs: tuple[IO[bytes], ...],
    assignments: tuple[str, ...],
    as_json: bool,
    max_seconds: int | None,
    max_memory_mb: int | None,
    **flags: Any,
) -> None:
    """Check that a log, or - for standard input, is a behaviour of the spec.

    Each line is like {"action": "NAME", "args": {...}, "state": {...}}. Several files are merged
    by time. ITF and gzip are read too. [tool.xval.conform] takes the flags as settings.
    """
    project = find_project(required=False)
    settings = project.overridden(max_seconds=max_seconds, max_memory_mb=max_memory_mb).settings
    spec = compile_spec(path)
    chosen = settings.conform.get(spec.key) or settings.conform.get("") or LogSettings()
    files = [LogFile(getattr(log, "name", "<stdin>"), log) for log in logs]
    assigned = dict(map(assignment, assignments))
    result = check_logs(spec, files, _with_flags(chosen, flags), settings.limits, assigned)
    if as_json:
        click.echo(json.dumps(result, indent=2))
    else:
        # The log's text must not be able to drive the terminal.
        for line in _describe(result, [file.name for file in files]):
            click.echo(plain(line))
    click.get_current_context().exit(EXIT_CODES[result["verdict"]])


def _with_flags(settings: LogSettings, flags: dict[str, Any]) -> LogSettings:
    """A repeatable flag adds to its setting, but for --nodes. Any other replaces it."""
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    for name in given.keys() & {"skip_actions", "within", "ignore"}:
        given[name] = getattr(settings, name) + given[name]
    if "keys" in given:
        given["keys"] = settings.keys | _pairs(given["keys"], "--key takes NAME=KEY")
    if names := given.get("nodes"):
        if any("=" in it for it in names):
            kinds = _pairs(names, "--nodes takes KIND=NAME,NAME for each kind")
            given["nodes"] = {kind: _names(it) for kind, it in kinds.items()}
        else:
            given["nodes"] = _names(",".join(names))
    return structs.replace(settings, **given)


def _pairs(texts: Sequence[str], usage: str) -> dict[str, str]:
    for text in texts:
        if not all(text.partition("=")):
            raise UsageError(f"{usage}, not {text}")
    return dict(text.split("=", 1) for text in texts)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _describe(result: Conformance, names: Sequence[str]) -> list[str]:
    place = result.get("file", ", ".join(names) if len(names) < 4 else f"{len(names)} files")
    if "line" in result:
        place += f":{result['line']}"
    if "position" in result:
        place += f": state {result['position']}"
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
    lines.append(f"{_count(result['events'])} explained by {result['spec']}, {result['instance']}")
    if result["skipped"]:
        lines.append(f"{_count(result['skipped'])} skipped")
    for heading, listed in (
        ("keys ignored", result["ignored"]),
        ("arguments not logged, so taken to be anything", result["left_out"]),
        ("not compared under the reduction", result["not_compared"]),
    ):
        if listed:
            lines.append(f"{heading}: {_cut(', '.join(listed))}")
    return lines + [f"note: {_cut(note)}" for note in result["notes"]]


def _count(lines: int) -> str:
    return f"{lines:,} line{'s' * (lines != 1)}"


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
