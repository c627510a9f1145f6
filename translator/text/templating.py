"""Jinja, set up for source code."""

import os
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any
from zlib import crc32

import jinja2

_OPTIONS: dict[str, Any] = {
    "undefined": jinja2.StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "keep_trailing_newline": True,
}


@cache
def _environment(target: str) -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).parents[1] / target / "templates")
    return jinja2.Environment(loader=loader, bytecode_cache=_bytecode_cache(), **_OPTIONS)


def _bytecode_cache() -> jinja2.BytecodeCache | None:
    """Beside Python's own. Jinja compares a template's text, but not what compiled it."""
    folder = Path(cache_from_source(__file__)).parent
    if not os.access(folder, os.W_OK):
        return None
    compiler = crc32(f"{jinja2.__version__} {_OPTIONS}".encode())
    return jinja2.FileSystemBytecodeCache(str(folder), f"template-%s-{compiler:x}")


def render(target: str, template: str, /, **values: object) -> str:
    return _environment(target).get_template(f"{template}.j2").render(values)
