"""Finished results, kept in the user's cache under a hash of all that they depend on."""

import hashlib
import io
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from translator import ir
from translator.ir.printer import print_spec
from xval.project.project import Project
from xval.reports.results import Work
from xval.system.errors import Incomplete
from xval.system.files import cache_dir, replace_file

Result = TypeVar("Result", bound=Work)
Inputs: TypeAlias = Callable[[], Iterable[object]]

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
    home = Path(__file__).parents[2]
    total = hashlib.sha256()
    for package in _PACKAGES:
        for parent, folders, files in os.walk(home / package):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(files):
                # `Path.read_bytes` would take three times as long over so many files.
                with io.FileIO(f"{parent}/{name}") as file:
                    content = file.readall()
                total.update(f"{name} {len(content)}\n".encode() + content)
    return total.hexdigest()


@lru_cache(maxsize=16)
def spec_identity(project: Project, spec: ir.Spec) -> str:
    """Its place and its whole IR, which also holds what came from outside its own files."""
    return digest([project.relative(spec.location.path), print_spec(spec).encode()])


def _programs(*names: str, installed: str) -> list[object]:
    """Tells one installation from another without starting any, which would be slow."""
    paths = [Path(found).resolve() for name in names if (found := shutil.which(name))]
    paths += sorted((cache_dir() / "toolchains").resolve().glob(f"{installed}*/bin"))
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


@cache
def tlc_identity(project: Project) -> tuple[object, ...]:
    from xval.system.toolchains.tlc import installed_tlc

    settings = project.settings
    try:
        jar = installed_tlc()
    except Incomplete as error:
        return (str(error),)
    where = (
        settings.tlc,
        settings.image,
        os.environ.get("DOCKER_HOST"),
        os.environ.get("JAVA_HOME"),
    )
    return jar and jar.sha256, where, _programs("java", installed="java")


def lean_identity() -> list[object]:
    return _programs("lean", "lake", "elan", installed="lean")


def recall(inputs: Inputs) -> Any:
    """The stored result for these inputs, or None."""
    key = _key(inputs)
    try:
        seal, _, payload = _entry(key).read_bytes().partition(b"\n")
    except OSError:
        return None
    if seal != digest([key, payload]).encode():
        return None
    return json.loads(payload) | {"cached": True, "seconds": 0.0}


def compute(inputs: Inputs, work: Callable[[], Result]) -> Result:
    """The result of the work, which is stored if it is whole."""
    started = time.monotonic()
    result = work()
    if not _is_partial(result):
        # The work may have installed a tool.
        tlc_identity.cache_clear()
        key, payload = _key(inputs), json.dumps(result).encode()
        # A cache that cannot be written costs time, not the verdict.
        with suppress(Incomplete):
            sealed = digest([key, payload]).encode() + b"\n" + payload
            replace_file(_entry(key), sealed, durable=False)
    result["cached"], result["seconds"] = False, round(time.monotonic() - started, 2)
    return result


def _is_partial(result: Mapping[str, Any]) -> bool:
    parts = [result, *result["findings"], *result.get("claims", {}).values()]
    return any("incomplete" in (part.get("verdict"), part.get("status")) for part in parts)


def _key(inputs: Inputs) -> str:
    return digest([xval_identity(), sys.version, *inputs()])


def _entry(key: str) -> Path:
    return cache_dir() / "results" / key
