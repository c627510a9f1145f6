"""The small changes that are made to a spec's steps, one at a time."""

import ast
import copy
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from translator import ir
from translator.errors import Location
from translator.immutable import immutable
from translator.ir.datatypes import EnumType
from translator.ir.traversal import types_of
from xval.mutation.step_code import SUFFIX, StepCode

_COMPARISONS: dict[type[ast.cmpop], list[type[ast.cmpop]]] = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_OPERATORS: dict[type[ast.operator], type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Mult: ast.Add,
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
}
_FUNCTIONS = {"all": "any", "any": "all", "min": "max", "max": "min"}
_NOT_CODE = ("annotation", "returns", "pattern")


@immutable()
class Mutant:
    """`texts` holds every file of the spec."""

    location: Location
    function: str
    change: str
    texts: Mapping[Path, str]


@immutable()
class _Edit:
    """`new` takes the place of a node; `about` gives the line."""

    new: ast.AST
    change: str
    about: Any


def mutants_of(spec: ir.Spec) -> tuple[dict[Path, str], list[Mutant]]:
    """The text that the mutants start from, and the mutants in the order of their lines."""
    code = StepCode(spec)
    unchanged = {path: ast.unparse(tree) for path, tree in code.trees.items()}
    successors = _successors(spec, code)
    found: dict[tuple[Path, str], Mutant] = {}
    for function in code.functions:
        path, is_initial = function.path, function.name == spec.initial.name
        for parent, node in list(_code_in(function.syntax)):
            for edit in (*_drops(node, is_initial), *_swaps(node, successors)):
                _put(parent, node, edit.new)
                text = ast.unparse(code.trees[path])
                _put(parent, edit.new, node)
                at, texts = Location(path, edit.about.lineno), unchanged | {path: text}
                if text != unchanged[path]:
                    found.setdefault((path, text), Mutant(at, function.name, edit.change, texts))
    return unchanged, sorted(found.values(), key=lambda it: (it.location.path, it.location.line))


def _code_in(parent: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node that runs, with its parent. An `assert` is a claim, so it is left alone."""
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if field == "decorator_list":
                for domain in (it for it in ast.walk(node) if isinstance(it, ast.Lambda)):
                    yield from _code_in(domain)
            elif isinstance(node, ast.AST) and field not in _NOT_CODE:
                is_doc = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
                if not is_doc and not isinstance(node, ast.Assert):
                    yield parent, node
                    yield from _code_in(node)


def _put(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if it is old else it for it in value]


def _drops(node: ast.AST, is_initial: bool) -> Iterator[_Edit]:
    def drop(part: ast.AST, rest: ast.AST) -> _Edit:
        return _Edit(rest, f"drop {_quote(part)}", part)

    match node:
        case ast.Assign(targets=[ast.Attribute()]) if is_initial:
            pass  # Every variable needs a first value.
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield drop(node, ast.Pass())
        case ast.Expr() | ast.AugAssign() | ast.Delete():
            yield drop(node, ast.Pass())
        case ast.BoolOp(values=parts):
            for part in parts:
                rest = [it for it in parts if it is not part]
                yield drop(part, _with(node, values=rest) if len(rest) > 1 else rest[0])
        case ast.comprehension(ifs=filters):
            for part in filters:
                yield drop(part, _with(node, ifs=[it for it in filters if it is not part]))
        case ast.match_case(guard=ast.expr() as guard):
            yield drop(guard, _with(node, guard=None))
        case ast.If(test=test) | ast.IfExp(test=test):
            for value in (True, False):
                change = f"take {_quote(test)} as {value}"
                yield _Edit(_with(node, test=ast.Constant(value)), change, test)


def _swaps(node: ast.AST, successors: Mapping[str, str]) -> Iterator[_Edit]:
    for other in _alternatives(node, successors):
        yield _Edit(other, f"{_quote(node)} → {_quote(other)}", node)


def _alternatives(node: ast.AST, successors: Mapping[str, str]) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=ops):
            for k, op in enumerate(ops):
                for other in _COMPARISONS[type(op)]:
                    yield _with(node, ops=[*ops[:k], other(), *ops[k + 1 :]])
        case ast.UnaryOp(op=ast.Not(), operand=kept) | ast.BinOp(op=ast.Sub(), left=kept):
            yield kept
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) if type(operator) in _OPERATORS:
            yield _with(node, op=_OPERATORS[type(operator)]())
        case ast.Call(func=ast.Name(id=name)) if name in _FUNCTIONS:
            yield _with(node, func=ast.Name(_FUNCTIONS[name]))
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(number)):
            yield from (ast.parse(str(number + it), mode="eval").body for it in (1, -1))
        case ast.Constant() | ast.Attribute() if ast.unparse(node) in successors:
            yield ast.parse(successors[ast.unparse(node)], mode="eval").body


def _successors(spec: ir.Spec, code: StepCode) -> dict[str, str]:
    """As text: for each enum member the next one, and for each string in the steps another."""
    enums = [it.cls for it in types_of(spec) if isinstance(it, EnumType)]
    rings = [[f"{cls.__name__}.{it.name}" for it in cls] for cls in enums]
    nodes = (node for it in code.functions for _, node in _code_in(it.syntax))
    strings = [it for it in nodes if isinstance(it, ast.Constant) and isinstance(it.value, str)]
    rings.append(sorted(set(map(ast.unparse, strings))))
    return {text: ring[(k + 1) % len(ring)] for ring in rings for k, text in enumerate(ring)}


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _quote(node: ast.AST) -> str:
    return f"`{ast.unparse(node).replace(SUFFIX, '')}`"
