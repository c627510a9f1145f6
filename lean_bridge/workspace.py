"""Build folders in the cache, for packages that are given as text.

Each set of sources has a folder of its own, so runs on differing sources never meet. A new
folder starts from a copy of the products of the one most like it. Nothing here vouches for a
product: Lake's traces and the seals do.
"""

import hashlib
import json
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lean_bridge.errors import BadRequest
from lean_bridge.locks import OnWait, keep_waiting, locked
from lean_bridge.seals import find_products
from lean_bridge.toolchain import Toolchain

KEEP_BYTES = 2 << 30
KEEP_SECONDS = 30 * 24 * 3600

_BUILD = Path(".lake/build")


@contextmanager
def workspace(
    files: Mapping[str, bytes], toolchain: Toolchain, cache: Path, on_wait: OnWait = keep_waiting
) -> Iterator[Path]:
    """A locked folder that holds exactly `files`, and whatever earlier builds can be reused."""
    for name in files:
        path = Path(name)
        if path.anchor or ".." in path.parts or path.parts[:1] in ((), (".lake",)):
            raise BadRequest(f"{name!r} is not a place for a source file within a Lean package")
    sizes = {
        hashlib.sha256(name.encode() + b"\0" + content).hexdigest(): len(content)
        for name, content in files.items()
    }
    key = hashlib.sha256("".join(sorted(sizes)).encode()).hexdigest()[:24]
    root = cache / "workspaces" / toolchain.key / key
    with locked(root.with_suffix(".lock"), on_wait):
        if not (root / _BUILD).exists() and (closest := _closest(root, sizes)):
            # It may be in use. A file that changes under the copy merely loses its seal.
            with suppress(OSError):
                shutil.copytree(closest / _BUILD, root / _BUILD)
        _synchronize(root, files)
        try:
            yield root
        finally:
            used = sum(file.stat().st_size for file in root.rglob("*") if file.is_file())
            root.with_suffix(".json").write_text(json.dumps({"sources": sizes, "bytes": used}))
            _evict(cache / "workspaces")


def _synchronize(root: Path, files: Mapping[str, bytes]) -> None:
    wanted = {root / name: content for name, content in files.items()}
    for path in list(root.rglob("*")):
        if path not in wanted and path.is_file() and not path.is_relative_to(root / ".lake"):
            path.unlink()
    for path, content in wanted.items():
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    for folder in ("lib/lean", "ir"):
        for products in find_products(root / _BUILD / folder):
            if root / f"{products.module.replace('.', '/')}.lean" not in wanted:
                products.discard()
        # On a disk that ignores case, a folder left over would lend its spelling to new modules.
        for inner in sorted((root / _BUILD / folder).rglob("*"), reverse=True):
            if inner.is_dir() and not any(inner.iterdir()):
                inner.rmdir()


def _summaries(folder: Path) -> Iterator[tuple[float, Path, set[str], int]]:
    """For each workspace of one toolchain: last use, root, source hashes and size on disk."""
    for file in folder.glob("*.json"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            summary = json.loads(file.read_bytes())
            sources, size = set(summary["sources"]), int(summary["bytes"])
            yield file.stat().st_mtime, file.with_suffix(""), sources, size


def _closest(root: Path, sizes: Mapping[str, int]) -> Path | None:
    ranked = [
        (sum(sizes.get(source, 0) for source in sources), size, other)
        for _, other, sources, size in _summaries(root.parent)
        if other != root and (other / _BUILD).exists()
    ]
    shared, _, closest = max(ranked, default=(0, 0, None))
    return closest if shared else None


def _evict(folder: Path) -> None:
    summaries = [summary for toolchain in folder.iterdir() for summary in _summaries(toolchain)]
    total = 0
    for last_use, root, _, size in sorted(summaries, key=lambda each: each[0], reverse=True):
        total += size
        if total > KEEP_BYTES or last_use < time.time() - KEEP_SECONDS:
            with suppress(Timeout), FileLock(root.with_suffix(".lock"), blocking=False):
                shutil.rmtree(root, ignore_errors=True)
                root.with_suffix(".json").unlink(missing_ok=True)
