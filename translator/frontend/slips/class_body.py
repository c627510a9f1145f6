"""Slips among the attributes of a spec class and its bases."""

import ast
from collections import ChainMap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from translator.errors import Location, SpecError
from translator.frontend.language import CLAIM_ROLES, Fairness, mark_of
from translator.frontend.sources import Sources, names_bound


def check(cls: type, sources: Sources) -> None:
    for path, syntax in filter(None, map(sources.class_syntax, cls.__mro__)):
        _check_lines(syntax, path)
    members = ChainMap(*(dict(vars(base)) for base in cls.__mro__[:-1]))
    marks = (mark_of(member) for base in cls.__mro__ for member in vars(base).values())
    terms = [term for mark in marks if mark for term in mark.options.get("terms", ())]
    for name, value in sorted(members.items()):
        for problem, advice in _slips(cls, name, value, terms):
            if line := sources.locate(cls, name):
                raise SpecError(line, problem, advice)


def _check_lines(syntax: ast.ClassDef, path: Path) -> None:
    first_lines: dict[str, int] = {}
    for line in syntax.body:
        here = Location(path, line.lineno)
        match line:
            case ast.Expr(value=ast.Call(func=called)):
                advice = f"Write NAME = {ast.unparse(called)}(...)."
                raise SpecError(here, "this declaration has no name", advice)
            case ast.Expr(value=ast.Name(id=name)):
                advice = f"Write @{name} for a decorator, or {name}: TYPE for a state variable."
                raise SpecError(here, f"{name} alone does nothing", advice)
            case ast.AnnAssign(target=ast.Name(id="instances"), value=None):
                raise SpecError(here, "instances has no value", "Write instances = [...].")
        for name in names_bound(line):
            if first_lines.setdefault(name, line.lineno) != line.lineno:
                problem = f"{name} is already defined on line {first_lines[name]}"
                raise SpecError(here, problem, "Rename one of them.")


def _slips(cls: type, name: str, value: Any, terms: list[object]) -> Iterator[tuple[str, str]]:
    listed = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, Fairness) and item not in terms for item in listed):
        yield (
            "fairness counts only inside a contract",
            'Write Fair = contract("Why it is fair.", weakly_fair(ACTION)) after the actions.',
        )
    wrapped = getattr(value, "fget", None) or getattr(value, "__func__", None)
    if hidden := mark_of(wrapped):
        yield f"{name} has two decorators", f"Keep only @{hidden.role}."
    mark = mark_of(value)
    inherited = [found.role for base in cls.__mro__ if (found := mark_of(vars(base).get(name)))]
    if inherited and value is not None and not mark:
        role = inherited[0]
        yield f"{name} overrides an inherited @{role}, and would drop it", f"Mark it @{role} too."
    if mark and mark.role not in CLAIM_ROLES and (claims := sorted({*inherited} & {*CLAIM_ROLES})):
        yield f"{name} overrides an inherited @{claims[0]}, and would drop it", "Rename it."
    in_contract = any(getattr(term, "__name__", "") == name or term is value for term in terms)
    if mark and mark.role == "transient" and not in_contract:
        yield (
            f"the @transient {name} is in no contract, so nothing assumes it",
            f'Write NAME = contract("Why it passes.", {name}) after it.',
        )
