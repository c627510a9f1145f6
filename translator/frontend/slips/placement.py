"""Declarations that are written down, but in a place where they are no part of the spec."""

import ast
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

from translator.errors import Location, SpecError
from translator.frontend import language
from translator.frontend.language import Spec, mark_of, site_of
from translator.frontend.slips import stray_instances
from translator.frontend.sources import (
    Def,
    Sources,
    blocks_in,
    names_bound,
    names_read,
    nodes_in,
)
from translator.immutable import immutable

Enclosing = tuple[Def | ast.ClassDef, ...]

_DECLARING_CALLS = ("contract", "needs", "stated_in_lean")
_MAKING_CALLS = (*_DECLARING_CALLS, "instance")
_MAY_DECLARE = (ast.Call, ast.FunctionDef, ast.AsyncFunctionDef)
_PUBLIC = {id(getattr(language, name)): name for name in language.PUBLIC_NAMES}
_LEAVES = (ast.Name, ast.Constant, ast.expr_context)


def check_helper_file(names: Mapping[str, Any], sources: Sources) -> None:
    """A file with no spec must not look as if it had one."""
    path = Path(names["__file__"])
    unused = _unused_imports(sources.trees[path])
    for name, cls in names.items():
        if not isinstance(cls, type):
            continue
        at = sources.locate(cls)
        if at and "initial" in _roles_in(cls) and not issubclass(cls, Spec):
            raise SpecError(at, f"{name} is not a spec", f"Write class {name}(Spec).")
        if name in unused and site_of(cls) and cls.__module__ not in sources.modules:
            problem = f"{name} is only imported, and a file's spec must be defined in it"
            advice = "Move its file here, or check it from Python with xval.check."
            raise SpecError(Location(path, unused[name]), problem, advice)


def check_file(names: Mapping[str, Any], spec: type[Spec], sources: Sources) -> None:
    """Whatever a spec's own file declares must be part of its spec."""
    path = Path(names["__file__"])
    for file, tree in sources.trees.items():
        _check_redefinitions(tree.body, file)
    used = [member for base in spec.__mro__ for member in vars(base).values()]
    unused = _unused_imports(sources.trees[path])
    for name, value in names.items():
        if (mark := mark_of(value)) and not any(value is member for member in used):
            raise _outside(name, spec, mark.location)
        is_mixin = isinstance(value, type) and not issubclass(value, Spec) and _roles_in(value)
        if is_mixin and name in unused:
            raise _not_a_base(name, spec, Location(path, unused[name]))
    _LostMarks(spec, path, names).check(sources.trees[path].body, ())
    _check_instances_assigned(sources.trees[path], spec, path)


def check_class(spec: type[Spec], sources: Sources) -> None:
    """The same for each of its classes, and for the lines that follow one up to the next class."""
    for base in spec.__mro__:
        if not (found := sources.class_syntax(base)):
            continue
        path, syntax = found
        block = next(lines for lines in blocks_in(sources.trees[path]) if syntax in lines)
        position = block.index(syntax)
        _check_redefinitions(block[: position + 1], path, only=syntax.name)
        search = _LostMarks(spec, path, sources.modules.get(base.__module__, {}))
        search.check([syntax], ())
        rest = block[position + 1 :]
        following = list(takewhile(lambda later: not isinstance(later, ast.ClassDef), rest))
        # What follows a base may be meant for another of its subclasses.
        if base is not spec or not following:
            continue
        read = names_read(block)
        for line in following:
            if not read.intersection(names_bound(line)):
                search.check_node(line, ())
                if isinstance(line, Def) and [it.arg for it in line.args.args[:1]] == ["self"]:
                    raise _outside(line.name, spec, Location(path, line.lineno))
                if "instances" in names_bound(line):
                    raise _instances_outside(spec, Location(path, line.lineno))


@immutable()
class _LostMarks:
    """Looks through one file for uses of xval's declarations that left no mark on the spec."""

    spec: type[Spec]
    path: Path
    names: Mapping[str, Any]

    def check(self, nodes: Iterable[ast.AST], around: Enclosing) -> None:
        for node in nodes:
            # A test beside the spec may define variants of it.
            is_variant = isinstance(node, ast.ClassDef) and around and isinstance(around[0], Def)
            in_class = around and isinstance(around[-1], ast.ClassDef)
            is_choice = in_class and isinstance(node, ast.If | ast.IfExp | ast.Match)
            if not (is_variant or is_choice or isinstance(node, _LEAVES)):
                self.check_node(node, around)
                inner = (*around, node) if isinstance(node, Def | ast.ClassDef) else around
                if not self._holds_nothing(node):
                    self.check(ast.iter_child_nodes(node), inner)

    def check_node(self, node: ast.AST, around: Enclosing) -> None:
        if isinstance(node, Def):
            for decorator in node.decorator_list:
                role = self._called(decorator)
                if role in language.DECORATED_ROLES and not self._left_a_mark(decorator):
                    raise self._lost(node, role, Location(self.path, decorator.lineno), around)
        elif isinstance(node, ast.Call) and (name := self._called(node)) in _DECLARING_CALLS:
            if not self._left_a_mark(node):
                raise SpecError(
                    Location(self.path, node.lineno),
                    f"this {name}(...) is no part of {self.spec.__name__}",
                    f"Write NAME = {name}(...) in the class body, with no comma after it.",
                )
        elif isinstance(node, ast.Expr):
            for item in getattr(node.value, "elts", [node.value]):
                if isinstance(item, ast.Call) and self._called(item) == "instance":
                    at = Location(self.path, item.lineno)
                    problem = "this instance would not be checked"
                    raise SpecError(at, problem, stray_instances.ADVICE)

    def _called(self, node: ast.expr) -> str:
        """The name in xval of what is called or used as a decorator, or nothing."""
        match node.func if isinstance(node, ast.Call) else node:
            case ast.Name(id=name):
                found = self.names.get(name, getattr(language, name, None))
            case ast.Attribute(value=ast.Name(id=owner), attr=name):
                module = self.names.get(owner)
                found = vars(module).get(name) if isinstance(module, ModuleType) else None
            case _:
                return ""
        return _PUBLIC.get(id(found), "")

    def _left_a_mark(self, node: ast.expr) -> bool:
        lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        return not self._marked_lines.isdisjoint(lines)

    @cached_property
    def _marked_lines(self) -> set[int]:
        marks = (mark_of(member) for base in self.spec.__mro__ for member in vars(base).values())
        return {mark.location.line for mark in marks if mark and mark.location.path == self.path}

    def _holds_nothing(self, node: ast.AST) -> bool:
        """Whether it is a function with no declaration inside, as most are."""
        return isinstance(node, Def) and not any(
            self._called(part) in _MAKING_CALLS if type(part) is ast.Call else True
            for part in nodes_in(node)[1:]
            if isinstance(part, _MAY_DECLARE)
        )

    def _lost(self, method: Def, role: str, at: Location, around: Enclosing) -> SpecError:
        name = method.name
        if not around:
            return _outside(name, self.spec, at)
        if isinstance(around[-1], Def):
            problem = f"the @{role} {name} is inside {around[-1].name}, where it does nothing"
            return SpecError(at, problem, "Give it the indentation of the spec's other methods.")
        if around[-1].name not in [base.__name__ for base in self.spec.__mro__]:
            return _not_a_base(around[-1].name, self.spec, at)
        if len(method.decorator_list) > 1:
            return SpecError(at, f"{name} has two decorators", f"Keep only @{role}.")
        problem = f"the @{role} {name} is replaced or deleted later"
        return SpecError(at, problem, "Give each class and method a name of its own.")


def _check_instances_assigned(tree: ast.Module, spec: type, path: Path) -> None:
    """Also where the line is never run, as under `if __name__ == "__main__"`."""

    def visit(node: ast.AST, in_class: bool) -> None:
        is_assigned = isinstance(node, ast.stmt) and "instances" in names_bound(node)
        if is_assigned and not in_class and "instances" not in names_read([tree]):
            raise _instances_outside(spec, Location(path, getattr(node, "lineno", 1)))
        for child in () if isinstance(node, ast.expr) else ast.iter_child_nodes(node):
            visit(child, isinstance(node, ast.ClassDef) or (in_class and not isinstance(node, Def)))

    visit(tree, in_class=False)


def _instances_outside(spec: type, at: Location) -> SpecError:
    problem = f"instances is outside the body of the class {spec.__name__}"
    return SpecError(at, problem, stray_instances.ADVICE)


def _outside(name: str, spec: type, at: Location) -> SpecError:
    problem = f"{name} is outside the class {spec.__name__}"
    return SpecError(at, problem, "Indent it into the class.")


def _not_a_base(name: str, spec: type, at: Location) -> SpecError:
    problem = f"what {name} declares is no part of {spec.__name__}"
    return SpecError(at, problem, f"Move it into {spec.__name__}, or make {name} a base of that.")


def _roles_in(cls: type) -> set[str]:
    return {mark.role for mark in map(mark_of, vars(cls).values()) if mark}


def _unused_imports(tree: ast.Module) -> dict[str, int]:
    """The line of each name that is imported and never read."""
    aliases = (node for node in nodes_in(tree) if isinstance(node, ast.alias))
    lines = {alias.asname or alias.name: alias.lineno for alias in aliases}
    return {name: lines[name] for name in lines.keys() - names_read([tree])}


def _check_redefinitions(lines: list[ast.stmt], path: Path, only: str = "") -> None:
    """A class or function that nothing has used yet is lost to a second one of its name."""
    unread: dict[str, int] = {}
    for line in lines:
        if isinstance(line, ast.FunctionDef) and line.decorator_list:
            # An overload, or a function that its decorator has registered.
            continue
        if unread and not isinstance(line, ast.FunctionDef):
            is_again = isinstance(line, ast.ClassDef) and line.name in unread
            for name in names_read(getattr(line, "bases", ()) if is_again else [line]):
                unread.pop(name, None)
        if isinstance(line, ast.ClassDef | ast.FunctionDef) and only in ("", line.name):
            if line.name in unread:
                problem = f"{line.name} is already defined on line {unread[line.name]}"
                raise SpecError(Location(path, line.lineno), problem, "Rename one of them.")
            unread[line.name] = line.lineno
