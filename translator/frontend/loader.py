"""Running a spec's file, and the helper modules beside it, to get their classes and source."""

import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from translator.errors import Location, SpecError
from translator.frontend.language import Spec
from translator.frontend.mistakes import with_excerpt
from translator.frontend.sources import Sources

SPEC_MODULE = "__xval_spec__"


class _LocalModules:
    """An import hook that runs local modules from the very bytes that it records.

    Bytecode caches go by size and time, so they could run an older spec than the one hashed.
    """

    def __init__(self, folder: Path, replacements: Mapping[Path, bytes]) -> None:
        self.sources = Sources()
        self._folder = folder
        self._replacements = replacements
        self._thread = threading.get_ident()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if threading.get_ident() != self._thread:
            return None
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        if path is not None and name.rpartition(".")[0] not in self.sources.modules:
            return None
        found = PathFinder.find_spec(name, path or [str(self._folder)])
        if found is None or not isinstance(found.loader, SourceFileLoader):
            return None
        return self.module_spec(name, Path(found.loader.path))

    def module_spec(self, name: str, path: Path) -> ModuleSpec:
        sources, replacements = self.sources, self._replacements

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                sources.modules[name] = vars(module)
                super().exec_module(module)

            def get_code(self, fullname: str) -> CodeType:
                source = replacements[path] if path in replacements else path.read_bytes()
                tree = sources.add(path, source)
                return compile(tree, str(path), "exec", dont_inherit=True, optimize=0)

        found = spec_from_file_location(name, path, loader=Loader(name, str(path)))
        assert found is not None
        return found


def _forget_listings(folder: Path) -> None:
    """Python remembers what folders hold, and may miss a file that was written just now."""
    for place in [it for it in list(sys.path_importer_cache) if it.startswith(str(folder))]:
        sys.path_importer_cache.pop(place, None)


def specs_among(names: Mapping[str, Any]) -> list[type[Spec]]:
    """The specs that a file defines itself, less those that another of them extends."""
    classes = dict.fromkeys(it for it in names.values() if isinstance(it, type))
    own = [cls for cls in classes if issubclass(cls, Spec) and cls.__module__ == names["__name__"]]
    return [cls for cls in own if not any(cls in other.__mro__[1:] for other in own)]


@contextmanager
def loaded(
    path: Path, replacements: Mapping[Path, bytes]
) -> Iterator[tuple[dict[str, Any], Sources]]:
    """The names that the file defines. Its modules are forgotten afterwards."""
    hook = _LocalModules(path.parent, replacements)
    # What a spec prints must not get into a report.
    with redirect_stdout(sys.stderr):
        _forget_listings(path.parent)
        found = hook.module_spec(SPEC_MODULE, path)
        module = sys.modules[found.name] = module_from_spec(found)
        sys.meta_path.insert(0, hook)
        try:
            try:
                assert found.loader is not None
                found.loader.exec_module(module)
            except SpecError as error:
                with_excerpt(error, hook.sources.contents)
                raise
            except (Exception, SystemExit) as error:
                mistake = hook.sources.explain(error, Location(path, 1))
                raise with_excerpt(mistake, hook.sources.contents) from None
            yield vars(module), hook.sources
        finally:
            sys.meta_path.remove(hook)
            for name in hook.sources.modules:
                sys.modules.pop(name, None)
