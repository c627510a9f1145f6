"""Jinja, set up for source code."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


@cache
def _environment(target: str) -> Environment:
    return Environment(
        loader=FileSystemLoader(Path(__file__).parents[1] / target / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(target: str, template: str, /, **values: object) -> str:
    return _environment(target).get_template(f"{template}.j2").render(values)
