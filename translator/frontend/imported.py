"""The source of a spec that Python has already imported.

The file may have been edited since. So the text of each function is compiled again, and is used
only if that gives the very code that is running.
"""

import __future__

import ast
import linecache
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from translator.errors import Location, SpecError
from translator.frontend.language import Spec, site_of
from translator.frontend.sources import FunctionNode, Sources, own_functions, parse, spans

_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_PYTEST_REWRITER = "@pytest_ar"


class ImportedSources(Sources):
    """Reads each file when the translation first reaches it."""

    def __init__(self, cls: type[Spec]) -> None:
        super().__init__()
        self._current: set[FunctionType] = set()
        self._compiled: dict[tuple[Path, int], set[CodeType]] = {}
        for base in cls.__mro__:
            if site := site_of(base):
                self._read(site.location, site.global_names)
            for function in own_functions(base):
                self.syntax_of(function)
            if site and not self._has_class_as_written(base):
                raise _changed(site.location, base.__name__)

    def syntax_of(self, function: FunctionType) -> FunctionNode | None:
        code = function.__code__
        if _is_library(function):
            return None
        if function not in self._current:
            at = Location(Path(code.co_filename), code.co_firstlineno)
            self._read(at, function.__globals__)
            if not self._is_current(function, at):
                raise _changed(at, function.__name__)
            self._current.add(function)
        return super().syntax_of(function)

    def _read(self, at: Location, names: Mapping[str, Any]) -> None:
        if at.path in self.contents:
            return
        if at.path.is_file():
            source = at.path.read_bytes()
        else:
            # Where notebooks keep their cells, and zipped packages their files.
            source = "".join(linecache.getlines(str(at.path), dict(names))).encode()
        if not source:
            advice = "xval translates its text. Define it in a file or in a notebook cell."
            raise SpecError(at, "the source of this code cannot be found", advice)
        self.add(at.path, source)
        self.modules[names.get("__name__", "")] = names

    def _has_class_as_written(self, cls: type) -> bool:
        found = self.class_syntax(cls)
        methods = [it for it in found[1].body if isinstance(it, ast.FunctionDef)] if found else []
        public = (method.name for method in methods if not method.name.startswith("__"))
        return found is not None and all(name in vars(cls) for name in public)

    def _is_current(self, function: FunctionType, at: Location) -> bool:
        code = function.__code__
        flags = code.co_flags & _LAZY_ANNOTATIONS
        if (at.path, flags) not in self._compiled:
            whole = parse(at.path, self.contents[at.path])
            self._compiled[at.path, flags] = self._compile(whole, function, flags)
        if code in self._compiled[at.path, flags]:
            return True
        # A notebook compiles each statement apart, which can give other instructions.
        lines = [
            line for line in parse(at.path, self.contents[at.path]).body if spans(line, at.line)
        ]
        return code in self._compile(ast.Module(lines, []), function, flags)

    def _compile(self, tree: ast.Module, function: FunctionType, flags: int) -> set[CodeType]:
        file, names = function.__code__.co_filename, function.__globals__
        if rewriter := names.get(_PYTEST_REWRITER):
            config = getattr(names.get("__loader__"), "config", None)
            rewriter.rewrite_asserts(tree, self.contents[Path(file)], file, config)
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        try:
            return set(_nested(compile(tree, file, "exec", flags, dont_inherit=True, optimize=0)))
        except SyntaxError:
            return set()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _is_library(function: FunctionType) -> bool:
    """Whether it is part of Python or of xval. A user's module may have a name of theirs."""
    file = function.__code__.co_filename
    package = function.__globals__.get("__name__", "").partition(".")[0]
    if package in sys.stdlib_module_names:
        return file.startswith("<") or Path(file).is_relative_to(sysconfig.get_path("stdlib"))
    return Path(file).parent == Path(__file__).parent


def _changed(at: Location, name: str) -> SpecError:
    if sys.flags.optimize:
        problem = f"python -O has left out a part of {name}"
        return SpecError(at, problem, "Run without -O: a spec's asserts are part of it.")
    problem = f"the file has changed since {name} was imported from it"
    return SpecError(at, problem, "Reload the module, or start Python again.")
