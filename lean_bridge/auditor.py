"""Compiling and running XvalAudit.lean."""

import hashlib
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lean_bridge.errors import ToolFailure
from lean_bridge.lake_log import describe_exit
from lean_bridge.locks import OnWait, keep_waiting, locked
from lean_bridge.toolchain import Run, Toolchain

SOURCE = Path(__file__).with_name("XvalAudit.lean")

Record = Mapping[str, Any]


def run_auditor(
    request: Mapping[str, object],
    toolchain: Toolchain,
    run: Run,
    cache: Path,
    on_wait: OnWait = keep_waiting,
) -> list[Record]:
    folder = compiled(SOURCE, toolchain, run, cache, on_wait)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        (scratch / "Main.lean").write_text(f"import {SOURCE.stem}\n")
        (scratch / "request.json").write_text(json.dumps(request, ensure_ascii=False), "utf-8")
        # Not through Lake: the package could then supply the modules that the audit is made of.
        finished = run(
            [toolchain.program("lean"), "--run", "Main.lean", "request.json", "answer.json"],
            cwd=scratch,
            env=toolchain.environment() | {"LEAN_PATH": str(folder), "LEAN_ABORT_ON_PANIC": "1"},
        )
        if finished.returncode:
            raise ToolFailure(describe_exit("the audit", finished))
        try:
            return list(json.loads((scratch / "answer.json").read_bytes()))
        except (FileNotFoundError, ValueError) as error:
            raise ToolFailure(f"the audit's answer is missing or cut short: {error}") from error


def compiled(source: Path, toolchain: Toolchain, run: Run, cache: Path, on_wait: OnWait) -> Path:
    """The folder of a module that imports only Lean's own, compiled anew if absent or damaged."""
    folder = cache / "audit" / f"{toolchain.key}-{_sha256(source)[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    olean = folder / f"{source.stem}.olean"
    with locked(folder / "lock", on_wait):
        if not (olean.exists() and (folder / _sha256(olean)).exists()):
            finished = run(
                [toolchain.program("lean"), source.name, "-o", str(olean)],
                cwd=source.parent,
                env=toolchain.environment(),
            )
            if finished.returncode:
                doing = f"compiling {source.name} with Lean {toolchain.version}"
                raise ToolFailure(describe_exit(doing, finished))
            (folder / _sha256(olean)).touch()
    return folder


def _sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
