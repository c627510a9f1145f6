"""The source text of a spec: finding the syntax and the line of its classes and functions."""

import ast
import threading
import traceback
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from translator.errors import Location, SpecError
from translator.frontend.language import PUBLIC_NAMES, import_advice, site_of

LARGEST_SOURCE = 2_000_000

Def = ast.FunctionDef | ast.AsyncFunctionDef
FunctionNode = ast.FunctionDef | ast.Lambda

ONE_AT_A_TIME = threading.RLock()
"""Loading a file borrows sys.modules, and in Python 3.11 two threads cannot parse at once."""


class Sources:
    """Only code in these files is translated. `modules` holds their global names, by module."""

    def __init__(self) -> None:
        self.contents: dict[Path, bytes] = {}
        self.trees: dict[Path, ast.Module] = {}
        self.modules: dict[str, Mapping[str, Any]] = {}
        self._functions: dict[tuple[Path, int], list[FunctionNode]] = {}
        self._classes: dict[tuple[Path, str], list[ast.ClassDef]] = {}

    def add(self, path: Path, source: bytes) -> ast.Module:
        tree = parse(path, source)
        self.contents[path], self.trees[path] = source, tree
        for node in nodes_in(tree):
            if type(node) is ast.FunctionDef or type(node) is ast.Lambda:
                self._functions.setdefault((path, first_line(node)), []).append(node)
            elif type(node) is ast.ClassDef:
                self._classes.setdefault((path, node.name), []).append(node)
        return tree

    def syntax_of(self, function: FunctionType) -> FunctionNode | None:
        """None if the function is not defined in these files."""
        code = function.__code__
        candidates = [
            node
            for node in self._functions.get((file_of(code), code.co_firstlineno), [])
            if getattr(node, "name", "<lambda>") == code.co_name
        ]
        if len(candidates) > 1:
            spans = set(code.co_positions())
            candidates = [node for node in candidates if spans & _spans_within(node)]
        return candidates[-1] if candidates else None

    def file_of(self, cls: type) -> Path | None:
        if site := site_of(cls):
            return site.location.path
        file = self.modules.get(cls.__module__, {}).get("__file__")
        return Path(file) if file else None

    def class_syntax(self, cls: type) -> tuple[Path, ast.ClassDef] | None:
        path = self.file_of(cls)
        if path is None:
            return None
        candidates = self._classes.get((path, cls.__name__), [])
        if lines := _lines_within(cls, path):
            candidates = [node for node in candidates if any(spans(node, k) for k in lines)]
        return (path, candidates[-1]) if candidates else None

    def locate(self, cls: type, attribute: str = "") -> Location | None:
        """Where a class, or the attribute that it or a base declares, is written."""
        for path, node in filter(None, map(self.class_syntax, cls.__mro__)):
            if not attribute:
                return Location(path, node.lineno)
            for line in node.body:
                if attribute in names_bound(line):
                    return Location(path, line.lineno)
        return None

    def explain(self, error: BaseException, fallback: Location) -> SpecError:
        """An exception from running the spec's own code, as a mistake at its line."""
        if isinstance(error, SyntaxError) and error.filename:
            return _not_python(error, Path(error.filename))
        frames = traceback.walk_tb(error.__traceback__)
        lines = [Location(Path(frame.f_code.co_filename), line) for frame, line in frames]
        location = next((it for it in reversed(lines) if it.path in self.contents), fallback)
        summary = f"{type(error).__name__}: {error}"
        return SpecError(location, summary.removesuffix(": "), _advice(error))


def parse(path: Path, source: bytes) -> ast.Module:
    if len(source) > LARGEST_SOURCE:
        raise SpecError(Location(path, 1), f"the file is over {LARGEST_SOURCE:,} bytes")
    try:
        text = decode_source(source)
    except (SyntaxError, ValueError):
        raise SpecError(Location(path, 1), "the file is not UTF-8", "Save it so.") from None
    try:
        return ast.parse(text, str(path))
    except SyntaxError as error:
        raise _not_python(error, path) from None


_path = lru_cache(maxsize=256)(Path)


def file_of(code: CodeType) -> Path:
    """A path is slow to make and to hash, so each is made once."""
    return _path(code.co_filename)


def first_line(node: ast.stmt | ast.expr) -> int:
    """That of its first decorator, if it has one."""
    return min(it.lineno for it in [node, *getattr(node, "decorator_list", ())])


def spans(node: ast.stmt | ast.expr, line: int) -> bool:
    return first_line(node) <= line <= (node.end_lineno or node.lineno)


def names_bound(line: ast.stmt) -> list[str]:
    """The plain names that a def, class or assignment declares."""
    match line:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Assign(targets=targets):
            return [it.id for it in targets if isinstance(it, ast.Name)]
    return []


@lru_cache(maxsize=4096)
def nodes_in(tree: ast.AST) -> tuple[ast.AST, ...]:
    """What `ast.walk` gives, less operators and contexts. That is too slow to repeat."""
    if isinstance(tree, ast.Module | ast.ClassDef):
        return (tree, *(node for part in ast.iter_child_nodes(tree) for node in nodes_in(part)))
    found = [tree]
    for node in found:
        for name in node._fields:
            part = None if name in ("ctx", "op", "ops") else getattr(node, name, None)
            if isinstance(part, list):
                found += [item for item in part if isinstance(item, ast.AST)]
            elif isinstance(part, ast.AST):
                found.append(part)
    return tuple(found)


def names_read(trees: Iterable[ast.AST]) -> set[str]:
    return {
        node.id
        for tree in trees
        for node in nodes_in(tree)
        if type(node) is ast.Name and type(node.ctx) is ast.Load
    }


def blocks_in(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Each run of statements at one indentation."""
    for name in ("body", "orelse", "finalbody", "handlers", "cases"):
        if isinstance(block := getattr(node, name, None), list):
            if name not in ("handlers", "cases"):
                yield block
            for line in block:
                yield from blocks_in(line)


def own_functions(cls: type) -> Iterator[FunctionType]:
    """The functions that are written in the body of this very class."""
    for member in vars(cls).values():
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        if isinstance(function, FunctionType):
            name = function.__code__.co_qualname
            if name.rpartition(".")[0] == cls.__qualname__:
                yield function


def _lines_within(cls: type, path: Path) -> list[int]:
    """Lines that tell a class from others of the same name."""
    if site := site_of(cls):
        return [site.location.line]
    codes = (function.__code__ for function in own_functions(cls))
    return [code.co_firstlineno for code in codes if file_of(code) == path]


def _not_python(error: SyntaxError, path: Path) -> SpecError:
    location = Location(path, error.lineno or 1)
    return SpecError(location, f"this is not Python: {error.msg}", (error.text or "").strip())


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
        (part.lineno, part.end_lineno, part.col_offset, part.end_col_offset)
        for part in parts
        if isinstance(part, ast.expr)
    }
