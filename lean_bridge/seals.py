"""Knowing which build products came from a build that the bridge ran.

Lake trusts whatever `.olean` lies beside an up-to-date trace. A seal is an empty file named for
the hash of a module's trace and products together, so it holds wherever they are copied, and
no longer once one of them changes.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Products:
    """The files that Lake made of one module."""

    module: str
    files: tuple[Path, ...]

    def digest(self) -> str:
        digest = hashlib.sha256(self.module.encode())
        for file in self.files:
            digest.update(file.name.encode() + hashlib.sha256(file.read_bytes()).digest())
        return digest.hexdigest()

    def is_finished(self) -> bool:
        """Lake writes the trace last: an older one is left from the build before a killed one."""
        written = {file.suffix: file.stat().st_mtime_ns for file in self.files}
        return {".olean", ".trace"} <= written.keys() and written[".trace"] >= written[".olean"]

    def discard(self) -> None:
        for file in self.files:
            file.unlink()


def find_products(folder: Path) -> list[Products]:
    files = defaultdict(list)
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            stem = file.name.partition(".")[0]
            files[".".join([*file.parent.relative_to(folder).parts, stem])].append(file)
    return [Products(module, tuple(paths)) for module, paths in files.items()]


@dataclass(frozen=True)
class Seals:
    folder: Path

    def covers(self, products: Products) -> bool:
        return (self.folder / products.digest()).exists()

    def add(self, built: Iterable[Products]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for products in built:
            if products.is_finished():
                (self.folder / products.digest()).touch()
