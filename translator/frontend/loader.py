"""Running a spec's file, and the helper modules beside it, to get their classes and source."""

import ast
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from translator.errors import Location, SpecError
from translator.frontend.language import PUBLIC_NAMES, Spec, import_advice

LARGEST_SOURCE = 2_000_000
SPEC_MODULE = "__xval_spec__"
_ONE_AT_A_TIME = threading.RLock()

FunctionNode = ast.FunctionDef | ast.Lambda


class Sources:
    """An import hook that runs local modules from the very bytes that it records.

    Bytecode caches go by size and time, so they could run an older spec than the one hashed.
    """

    def __init__(self, folder: Path, replacements: Mapping[Path, bytes]) -> None:
        self.folder = folder
        self.contents: dict[Path, bytes] = {}
        self.modules: dict[str, Path] = {}
        self.mentioned: set[str] = set()
        self._replacements = replacements
        self._functions: dict[tuple[str, int], list[FunctionNode]] = {}
        self._classes: dict[tuple[Path, str], ast.ClassDef] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        if path is not None and name.rpartition(".")[0] not in self.modules:
            return None
        found = PathFinder.find_spec(name, path or [str(self.folder)])
        if found is None or not isinstance(found.loader, SourceFileLoader):
            return None
        return self.module_spec(name, Path(found.loader.path))

    def module_spec(self, name: str, path: Path) -> ModuleSpec:
        sources = self

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return sources._compile(path)

        self.modules[name] = path
        found = spec_from_file_location(name, path, loader=Loader(name, str(path)))
        assert found is not None
        return found

    def _compile(self, path: Path) -> CodeType:
        source = self._replacements[path] if path in self._replacements else path.read_bytes()
        if len(source) > LARGEST_SOURCE:
            raise SpecError(Location(path, 1), f"the file is over {LARGEST_SOURCE:,} bytes")
        self.contents[path] = source
        try:
            text = decode_source(source)
        except (SyntaxError, ValueError):
            raise SpecError(Location(path, 1), "the file is not UTF-8", "Save it so.") from None
        tree = ast.parse(text, str(path))
        for node in ast.walk(tree):
            if isinstance(node, FunctionNode):
                first = min(it.lineno for it in [node, *getattr(node, "decorator_list", ())])
                self._functions.setdefault((str(path), first), []).append(node)
            elif isinstance(node, ast.ClassDef):
                self._classes[path, node.name] = node
            elif isinstance(node, ast.Attribute | ast.Name):
                self.mentioned.add(node.id if isinstance(node, ast.Name) else node.attr)
        return compile(tree, str(path), "exec", dont_inherit=True, optimize=0)

    def syntax_of(self, function: FunctionType) -> FunctionNode | None:
        """None if the function is not defined in a local module."""
        code = function.__code__
        candidates = [
            node
            for node in self._functions.get((code.co_filename, code.co_firstlineno), [])
            if getattr(node, "name", "<lambda>") == code.co_name
        ]
        if len(candidates) > 1:
            spans = set(code.co_positions())
            candidates = [node for node in candidates if spans & _spans_within(node)]
        return candidates[-1] if candidates else None

    def class_syntax(self, cls: type) -> ast.ClassDef | None:
        path = self.modules.get(cls.__module__)
        return self._classes.get((path, cls.__name__)) if path else None

    def locate(self, cls: type, attribute: str = "") -> Location | None:
        """Where a class, or the attribute that it or a base declares, is written."""
        for base in cls.__mro__:
            path, node = self.modules.get(base.__module__), self.class_syntax(base)
            if path and node and not attribute:
                return Location(path, node.lineno)
            for line in node.body if node else ():
                targets = getattr(line, "targets", None) or [getattr(line, "target", line)]
                names = [getattr(it, "id", getattr(it, "name", "")) for it in targets]
                if path and attribute in names:
                    return Location(path, line.lineno)
        return None

    def explain(self, error: BaseException, fallback: Location) -> SpecError:
        """An exception from running the spec's own code, as a mistake at its line."""
        if isinstance(error, SyntaxError) and error.filename:
            location = Location(Path(error.filename), error.lineno or 1)
            return SpecError(
                location, f"this is not Python: {error.msg}", (error.text or "").strip()
            )
        frames = traceback.extract_tb(error.__traceback__)
        lines = [Location(Path(frame.filename), frame.lineno or 1) for frame in frames]
        location = next((it for it in reversed(lines) if it.path in self.contents), fallback)
        summary = f"{type(error).__name__}: {error}"
        return SpecError(location, summary.removesuffix(": "), _advice(error))


def _advice(error: BaseException) -> str:
    match error:
        case NameError(name="self"):
            return "There is no self here yet. For a domain, write lambda self: ..."
        case NameError(name=str(name)):
            return import_advice(name) or (
                "Check its spelling, and define it first. In a domain, write lambda self: ..."
            )
        case ImportError(name="xval"):
            return f"xval has: {', '.join(PUBLIC_NAMES)}."
        case ImportError():
            return "Import a module in the spec's folder by name; a subfolder needs __init__.py."
    return ""


def _spans_within(node: ast.AST) -> set[tuple[int | None, ...]]:
    body = getattr(node, "body", node)
    parts = ast.walk(body) if isinstance(body, ast.AST) else ()
    return {
        (it.lineno, it.end_lineno, it.col_offset, it.end_col_offset)
        for it in parts
        if isinstance(it, ast.expr)
    }


def specs_among(names: Mapping[str, Any]) -> list[type[Spec]]:
    """The specs that a file defines itself, less those that another of them extends."""
    classes = dict.fromkeys(it for it in names.values() if isinstance(it, type))
    own = [it for it in classes if issubclass(it, Spec) and it.__module__ == names["__name__"]]
    return [it for it in own if not any(it in other.__mro__[1:] for other in own)]


@contextmanager
def loaded(
    path: Path, replacements: Mapping[Path, bytes]
) -> Iterator[tuple[dict[str, Any], Sources]]:
    """The names that the file defines. Its modules are forgotten afterwards."""
    sources = Sources(path.parent, replacements)
    # What a spec prints must not get into a report.
    with _ONE_AT_A_TIME, redirect_stdout(sys.stderr):
        PathFinder.invalidate_caches()
        found = sources.module_spec(SPEC_MODULE, path)
        module = sys.modules[found.name] = module_from_spec(found)
        sys.meta_path.insert(0, sources)
        try:
            try:
                assert found.loader is not None
                found.loader.exec_module(module)
            except SpecError:
                raise
            except (Exception, SystemExit) as error:
                raise sources.explain(error, Location(path, 1)) from None
            yield vars(module), sources
        finally:
            sys.meta_path.remove(sources)
            for name in sources.modules:
                sys.modules.pop(name, None)
