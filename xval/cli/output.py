"""Where a report goes: the options, and the writing."""

import importlib
import json
import os
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any, NoReturn

import click

from xval.cli.options import Command, json_option
from xval.reports.results import EXIT_CODES, Report, TraceData, Verdict, worst
from xval.system.console import tell_runner
from xval.system.errors import Incomplete
from xval.system.files import replace_file, writing

_FILES = {"html": "a self-contained page", "junit": "JUnit XML", "markdown": "a Markdown summary"}

full_option = click.option("--full", is_flag=True, help="Also list every claim and instance.")


def output_options(command: Command) -> Command:
    folder = click.Path(file_okay=False, path_type=Path)
    command = click.option("--itf", type=folder, metavar="DIR", help="Write each trace as ITF.")(
        command
    )
    for name, what in reversed(_FILES.items()):
        file = click.Path(dir_okay=False, path_type=Path)
        command = click.option(f"--{name}", type=file, metavar="FILE", help=f"Write {what}.")(
            command
        )
    return json_option(full_option(command))


def take_outputs(flags: dict[str, Any]) -> dict[str, Path]:
    """Removes these options from the flags, and returns those that were given."""
    paths = {name: flags.pop(name) for name in (*_FILES, "itf")}
    return {name: path for name, path in paths.items() if path}


def finish(verdict: Verdict) -> NoReturn:
    click.get_current_context().exit(EXIT_CODES[verdict])


def publish(
    report: Report,
    root: Path,
    outputs: Mapping[str, Path],
    *,
    as_json: bool,
    full: bool,
    printed: Container[TraceData] = (),
) -> NoReturn:
    """Show and write the report, and exit with its verdict."""
    from xval.reports import run_text

    click.echo(
        json.dumps(report, indent=2)
        if as_json
        else run_text.render(report, full=full, printed=printed)
    )
    try:
        _write(report, root, as_json, outputs)
    except Incomplete as error:
        click.echo(f"error: {error}", err=True)
        finish(worst([report["verdict"], "incomplete"]))
    finish(report["verdict"])


def _write(report: Report, root: Path, as_json: bool, outputs: Mapping[str, Path]) -> None:
    for name, path in outputs.items():
        writer = importlib.import_module(f"xval.reports.{name}")
        files = writer.files(report) if name == "itf" else {"": writer.render(report)}
        for file, text in files.items():
            replace_file(path / file, text.encode(errors="backslashreplace"))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _tell_github(report, root, as_json)


def _tell_github(report: Report, root: Path, as_json: bool) -> None:
    from xval.reports import annotations, markdown

    workspace = Path(os.environ.get("GITHUB_WORKSPACE", root)).resolve()
    inside = root.relative_to(workspace).parts if root.is_relative_to(workspace) else ()
    tell_runner(annotations.render(report, "/".join(inside)), err=as_json)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        path = Path(summary)
        with writing(path), path.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(markdown.render(report))
