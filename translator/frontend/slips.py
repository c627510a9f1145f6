"""Refusing slips that Python accepts, by which a step or claim would be left out unnoticed."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any

from translator.errors import Location, SpecError
from translator.frontend.language import Fairness, InstanceMark, Spec, mark_of
from translator.frontend.sources import Sources

_HOOKS = ("__init__", "__new__", "__setattr__", "__getattr__", "__getattribute__")


def check_module(names: Mapping[str, Any], specs: list[type[Spec]], sources: Sources) -> None:
    """Whatever the file marks must be part of its spec."""
    used = [it for cls in specs for base in cls.__mro__ for it in vars(base).values()]
    for name, value in names.items():
        if isinstance(value, type):
            marks = filter(None, map(mark_of, vars(value).values()))
            starts = any(mark.role == "initial" for mark in marks)
            at = sources.locate(value)
            if at and starts and not specs and not issubclass(value, Spec):
                raise SpecError(at, f"{name} is not a spec", f"Write class {name}(Spec).")
        elif specs and (mark := mark_of(value)) and not any(value is it for it in used):
            problem = f"{name} is outside the class {specs[0].__name__}"
            raise SpecError(mark.location, problem, "Indent it into the class.")


def check_class(cls: type[Spec], sources: Sources) -> None:
    for path, syntax in filter(None, map(sources.class_syntax, cls.__mro__)):
        _check_body(syntax, Location(path, 1))
    members = {name: inspect.getattr_static(cls, name) for name in dir(cls)}
    marks = filter(None, map(mark_of, members.values()))
    promised = [term for mark in marks for term in mark.options.get("terms", ())]
    for name, value in members.items():
        if line := sources.locate(cls, name):
            for problem, advice in _slips(cls, name, value, promised):
                raise SpecError(line, problem, advice)


def check_all_used(cls: type[Spec], sources: Sources) -> None:
    """A method that changes the state, and that nothing calls, was meant to be an action."""
    nodes = [node for tree in sources.trees.values() for node in ast.walk(tree)]
    mentioned = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
    for name, method in vars(cls).items():
        if isinstance(method, FunctionType) and not mark_of(method):
            is_procedure = method.__annotations__.get("return") in (None, "None")
            at = sources.locate(cls, name)
            if at and is_procedure and not name.startswith("_") and name not in mentioned:
                advice = "Mark it @action or @invariant, call it, or remove it."
                raise SpecError(at, f"{name} has no decorator, and nothing calls it", advice)


def _check_body(syntax: ast.ClassDef, at: Location) -> None:
    first_lines: dict[str, int] = {}
    for line in syntax.body:
        here = Location(at.path, line.lineno)
        match line:
            case ast.Expr(value=ast.Call(func=called)):
                advice = f"Write NAME = {ast.unparse(called)}(...)."
                raise SpecError(here, "this declaration has no name", advice)
            case (
                ast.FunctionDef(name=name)
                | ast.AnnAssign(target=ast.Name(id=name))
                | ast.Assign(targets=[ast.Name(id=name)])
            ) if first_lines.setdefault(name, line.lineno) != line.lineno:
                problem = f"{name} is already defined on line {first_lines[name]}"
                raise SpecError(here, problem, "Rename one of them.")


def _slips(
    cls: type[Spec], name: str, value: Any, promised: list[object]
) -> Iterator[tuple[str, str]]:
    if name in _HOOKS:
        yield (
            f"a spec cannot define {name}",
            "Declare variables in the class body, and set them in a method marked @initial.",
        )
    if isinstance(value, Fairness) and value not in promised:
        yield (
            "fairness counts only inside a contract",
            'Write Fair = contract("Why it is fair.", weakly_fair(ACTION)) after the actions.',
        )
    wrapped = getattr(value, "fget", None) or getattr(value, "__func__", None)
    if mark := mark_of(wrapped):
        yield f"{name} has two decorators", f"Keep only @{mark.role}."
    inherited = [mark for base in cls.__mro__ if (mark := mark_of(vars(base).get(name)))]
    if inherited and value is not None and not mark_of(value):
        role = inherited[0].role
        yield f"{name} overrides an inherited @{role}, and would drop it", f"Mark it @{role} too."
    listed = value if isinstance(value, list | tuple) else [value]
    if not cls.instances and any(isinstance(it, InstanceMark) for it in listed):
        yield f"{name} holds instances that would not be checked", "Write instances = [...]."
