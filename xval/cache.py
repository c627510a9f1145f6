"""Finished results, kept in the user's cache under a hash of all that they depend on."""

import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from translator import ir
from translator.traversal import all_expressions
from translator.values import show
from xval.errors import Incomplete
from xval.files import cache_dir, replace_file
from xval.project import Project
from xval.results import Work

Result = TypeVar("Result", bound=Work)

_PACKAGES = ("xval", "translator", "lean_bridge")


def digest(parts: Iterable[object]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return total.hexdigest()


@cache
def xval_identity() -> str:
    home = Path(__file__).parent.parent
    parts: list[object] = [sys.version]
    for package in _PACKAGES:
        for parent, folders, files in os.walk(home / package):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(files):
                parts += [name, Path(parent, name).read_bytes()]
    return digest(parts)


def spec_identity(project: Project, spec: ir.Spec) -> str:
    """Its sources, and the values that running them gave, which may come from anywhere."""
    sources = [
        it for path, content in spec.sources.items() for it in (project.relative(path), content)
    ]
    values = [show(it.value, it.type) for it in all_expressions(spec) if isinstance(it, ir.Const)]
    kinds = [it.type for it in spec.parameters]
    scenarios = [it for it in spec.claims if isinstance(it, ir.Scenario)]
    for instance in (*spec.instances, *(it.instance for it in scenarios)):
        values += map(show, dict(instance.values).values(), kinds)
    for line in (line for it in scenarios for line in it.script):
        if isinstance(line, ir.Move):
            values += [
                line.action.name,
                *map(show, line.args, (it.type for it in line.action.args)),
            ]
        elif isinstance(line, ir.Expectation):
            values.append(show(line.value, line.variable.type))
    return digest([*sources, values, [(it.name, it.proved) for it in spec.claims]])


def _programs(*names: str, installed: str) -> list[object]:
    """Tells one installation from another without starting any, which would be slow."""
    paths = [Path(found).resolve() for name in names if (found := shutil.which(name))]
    paths += sorted((cache_dir() / "toolchains").resolve().glob(f"{installed}*/bin"))
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


def tlc_identity(project: Project) -> list[object]:
    from xval.toolchains.tlc import installed_tlc

    jar, settings = installed_tlc(), project.settings
    where = (
        settings.tlc,
        settings.image,
        os.environ.get("DOCKER_HOST"),
        os.environ.get("JAVA_HOME"),
    )
    return [jar and jar.sha256, where, _programs("java", installed="java")]


def lean_identity() -> list[object]:
    return _programs("lean", "lake", "elan", installed="lean")


def remembered(
    inputs: Callable[[], Iterable[object]], work: Callable[[], Result], *, fresh: bool
) -> Result:
    """The stored result for these inputs, or else that of the work.

    `inputs` is asked again afterwards, since the work may have installed a tool.
    """
    started = time.monotonic()
    result = None if fresh else cast("Result | None", _load(digest([xval_identity(), *inputs()])))
    cached = result is not None
    if result is None:
        result = work()
        if not _is_partial(result):
            _store(digest([xval_identity(), *inputs()]), result)
    result["cached"], result["seconds"] = cached, round(time.monotonic() - started, 2)
    return result


def _is_partial(result: Mapping[str, Any]) -> bool:
    parts = [result, *result["findings"], *result.get("claims", {}).values()]
    return any("incomplete" in (it.get("verdict"), it.get("status")) for it in parts)


def _entry(key: str) -> Path:
    return cache_dir() / "results" / key


def _load(key: str) -> Any:
    try:
        seal, _, payload = _entry(key).read_bytes().partition(b"\n")
    except OSError:
        return None
    return json.loads(payload) if seal == digest([key, payload]).encode() else None


def _store(key: str, result: Work) -> None:
    payload = json.dumps(result).encode()
    # A cache that cannot be written costs time, not the verdict.
    with suppress(Incomplete):
        replace_file(_entry(key), digest([key, payload]).encode() + b"\n" + payload)
