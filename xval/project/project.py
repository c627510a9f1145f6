"""A project: the folder whose pyproject.toml has `[tool.xval]`, and the files in it."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from translator.immutable import immutable
from xval.project.settings import Settings, read_settings
from xval.system.errors import UsageError

if TYPE_CHECKING:
    from translator import ir
    from xval.project.comparisons import ModelComparison

SNAPSHOT = "validation_snapshot.json"
_SOURCE_SUFFIXES = (".py", ".tla", ".cfg", ".lean")
_SKIPPED = ("__pycache__", "node_modules")
_SOURCE_NAMES = ("lakefile.toml", "lean-toolchain")


@immutable()
class Project:
    root: Path
    settings: Settings

    @property
    def specs(self) -> Path:
        return self.root / self.settings.specs

    @property
    def tla(self) -> Path:
        return self.specs / "tla"

    @property
    def lean(self) -> Path:
        return self.specs / "lean"

    @property
    def snapshot(self) -> Path:
        return self.root / SNAPSHOT

    def overridden(self, **settings: object) -> Self:
        """With these settings in place of its own. One that is None was not given."""
        given: dict[str, Any] = {
            name: str(value) if isinstance(value, Path) else value
            for name, value in settings.items()
            if value is not None
        }
        return replace(self, settings=replace(self.settings, **given))

    def relative(self, path: Path) -> str:
        """The path as reports and the snapshot write it."""
        return "." if path == self.root else path.as_posix().removeprefix(self._root_prefix)

    @cached_property
    def _root_prefix(self) -> str:
        """Text is cut many times faster than `Path.relative_to` works."""
        return self.root.as_posix().rstrip("/") + "/"

    def source_files(self) -> list[Path]:
        """Specs, helpers, generated files, Lean sources and models: what the snapshot hashes."""
        compared = [path for comparison in self.comparisons() for path in comparison.files()]
        for path in compared:
            if not path.resolve().is_relative_to(self.root):
                raise UsageError(
                    f"a comparison reads {path}, which is outside the project, so the snapshot "
                    "cannot cover it; put the file itself in the project"
                )
        return sorted({*_sources_under(self.specs, self.root), *compared}, key=self.relative)

    def comparisons(self) -> "list[ModelComparison]":
        """Those that the setting `compare` lists."""
        if not self.settings.compare:
            return []
        from xval.project.comparisons import read_comparison

        files = (Path(os.path.normpath(self.root / name)) for name in self.settings.compare)
        return [read_comparison(file) for file in dict.fromkeys(files)]

    def load_specs(self, paths: Sequence[Path] = ()) -> "list[ir.Spec]":
        """The specs in these files, or all of the project's. This runs their files.

        With no paths, a file that would be hashed and not checked is refused.
        """
        from translator.frontend.compiler import compile_file, compile_spec
        from xval.project.found import is_found, spec_file
        from xval.project.strays import refuse_strays

        if paths:
            named = (spec_file(path) if is_found(path) else path for path in paths)
            return [compile_spec(path) for path in dict.fromkeys(it.resolve() for it in named)]
        files = (path for path in sorted(self.specs.glob("*.py")) if not path.name.startswith("."))
        specs = [spec for spec in map(compile_file, filterfalse(is_found, files)) if spec]
        refuse_strays(self, specs)
        if not specs:
            raise UsageError(f"there is no spec in {self.specs}; `xval init` writes one")
        return specs


def _sources_under(folder: Path, root: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        if "pyvenv.cfg" in files:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SKIPPED]
        sources = [
            name for name in files if name.endswith(_SOURCE_SUFFIXES) or name in _SOURCE_NAMES
        ]
        paths = [Path(parent, name) for name in sources if not name.startswith(".")]
        for link in filter(Path.is_symlink, [*paths, *(Path(parent, it) for it in folders)]):
            if link.is_dir() or not Path(os.path.realpath(link)).is_relative_to(root):
                raise UsageError(
                    f"{link} is a link to a folder or out of the project, which the snapshot "
                    "cannot cover; put the files themselves there"
                )
        yield from paths


def find_project(start: Path | None = None, *, required: bool = True) -> Project:
    """The nearest project at or above `start`. If none is required, defaults will do."""
    start = (start or Path.cwd()).resolve()
    for folder in (start, *start.parents):
        file = folder / "pyproject.toml"
        if file.is_file() and (table := _xval_table(file)) is not None:
            project = Project(folder, read_settings(table, file))
            specs = project.specs
            if ".." in specs.parts or not specs.resolve().is_relative_to(folder):
                raise UsageError(f"{file}: [tool.xval] specs must be a folder inside {folder}")
            return project
    if required:
        raise UsageError(
            f"no pyproject.toml with a [tool.xval] table is in or above {start}; "
            "`xval init` makes a project"
        )
    return Project(Path.cwd().resolve(), Settings())


def _xval_table(file: Path) -> object:
    try:
        tools = tomllib.loads(file.read_text("utf-8-sig")).get("tool")
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read {file}: {error}") from None
    return tools.get("xval") if isinstance(tools, dict) else None
