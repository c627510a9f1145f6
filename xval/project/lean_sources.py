"""The files that Lean sources rest on, found by reading them. This runs no Lean."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

LAKEFILES = ("lakefile.toml", "lakefile.lean")
TOOLCHAIN_FILE = "lean-toolchain"
MANIFEST = "lake-manifest.json"
CONFIGURATION = (*LAKEFILES, TOOLCHAIN_FILE, MANIFEST, ".lake/package-overrides.json")
"""The files that tell Lake what to build, with which Lean, and against which other packages."""


def package_of(file: Path) -> Path | None:
    """The nearest folder above the file that has a lakefile."""
    folders = file.resolve().parents
    return next((it for it in folders if any((it / name).is_file() for name in LAKEFILES)), None)


def lean_sources(adapter: Path) -> list[Path]:
    """The file and, if it is in a package, its imports there and the package's configuration."""
    root = package_of(adapter)
    if root is None or not adapter.is_file():
        return [adapter]
    files = SourceTree(root).with_imports([adapter.resolve()])
    configuration = [root / name for name in CONFIGURATION]
    return sorted({*files, *filter(matters, configuration)})


def matters(configuration: Path) -> bool:
    """Lake writes a manifest even for a package with no dependencies, and that one says nothing."""
    if not configuration.is_file():
        return False
    if configuration.name != MANIFEST:
        return True
    return b'"packages":[]' not in b"".join(configuration.read_bytes().split())


class SourceTree:
    """The Lean files under a folder, apart from those in hidden folders such as `.lake`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for parent, folders, files in os.walk(root):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in files:
                self._by_name[name].append(Path(parent, name))

    def files_of(self, module: str) -> list[Path]:
        """Each file that could be the module's, as a lakefile may put a library in any folder."""
        *folders, last = module.replace("«", "").replace("»", "").split(".")
        parts = (*folders, f"{last}.lean")
        return [
            file
            for file in self._by_name.get(parts[-1], ())
            if file.relative_to(self._root).parts[-len(parts) :] == parts
        ]

    def with_imports(self, files: Iterable[Path]) -> list[Path]:
        """The files, all that they import here, and the lakefiles of their inner packages."""
        from lean_bridge import imports_of

        found = list(dict.fromkeys(files))
        for file in found:
            if not file.is_file():
                continue
            modules = imports_of(file.read_text("utf-8-sig", errors="replace"))
            inner = [it for it in file.parents if self._root in it.parents]
            lakefiles = (folder / name for folder in inner for name in LAKEFILES)
            imported = (it for module in modules for it in self.files_of(module))
            for other in (*imported, *filter(Path.is_file, lakefiles)):
                if other not in found:
                    found.append(other)
        return found
