"""Code that is written like a step or a claim, and that nothing ever runs."""

import ast
from collections.abc import Collection, Iterator
from pathlib import Path

from translator.errors import Location, SpecError
from translator.frontend.language import mark_of
from translator.frontend.sources import FunctionNode, Sources, blocks_in

_RESULTS_OF_DECLARATIONS = ("None", "bool", "LeadsTo", "")


def check(spec: type, sources: Sources, translated: Collection[FunctionNode]) -> None:
    own_file = sources.file_of(spec)
    for base in spec.__mro__:
        if not (found := sources.class_syntax(base)):
            continue
        path, syntax = found
        # A class that only offers helpers may have some that other specs use.
        is_library = path != own_file and not any(map(mark_of, vars(base).values()))
        for method in syntax.body:
            if not isinstance(method, ast.FunctionDef):
                continue
            check_reachable(method, path)
            name = method.name
            inherited = any(name in vars(other) for other in spec.__mro__ if other is not base)
            if is_library or mark_of(vars(base).get(name)) or (inherited and base is not spec):
                continue
            if _looks_declared(method) and not _is_used(method, sources, translated):
                advice = "Mark it @action or @invariant, call it, or remove it."
                problem = f"{name} has no decorator, and nothing calls it"
                raise SpecError(Location(path, method.lineno), problem, advice)
    for path, tree in sources.trees.items():
        for function in (line for line in tree.body if isinstance(line, ast.FunctionDef)):
            if function in translated:
                check_reachable(function, path)
            elif _is_stray_method(function, spec) and not _is_used(function, sources, translated):
                problem = f"{function.name} is outside the class {spec.__name__}"
                advice = "Indent it into the class, and mark it @action or @invariant."
                raise SpecError(Location(path, function.lineno), problem, advice)


def check_reachable(function: ast.FunctionDef, path: Path) -> None:
    for block in blocks_in(function):
        end = next((k for k, line in enumerate(block) if _always_leaves(line)), len(block))
        for line in block[end + 1 :]:
            if not _is_filler(line):
                problem = f"this line is never reached, because of line {block[end].lineno}"
                advice = "Check its indentation, join it to the line before, or remove it."
                raise SpecError(Location(path, line.lineno), problem, advice)


def _always_leaves(line: ast.stmt) -> bool:
    if isinstance(line, ast.If):
        return all(any(map(_always_leaves, block)) for block in (line.body, line.orelse))
    return isinstance(line, ast.Return | ast.Continue | ast.Break)


def _is_filler(line: ast.stmt) -> bool:
    """What people write to say that a place is never reached."""
    match line:
        case ast.Return(value=value) | ast.Expr(value=value) | ast.Assert(test=value):
            return value is None or isinstance(value, ast.Constant)
    return isinstance(line, ast.Pass | ast.Raise)


def _looks_declared(function: ast.FunctionDef) -> bool:
    written = ast.unparse(function.returns).strip("'") if function.returns else ""
    is_private = function.name.startswith("_")
    return written.rpartition(".")[2] in _RESULTS_OF_DECLARATIONS and not is_private


def _is_stray_method(function: ast.FunctionDef, spec: type) -> bool:
    for first in function.args.args[:1]:
        annotation = ast.unparse(first.annotation).strip("'") if first.annotation else ""
        if first.arg == "self" or annotation == spec.__name__:
            return _looks_declared(function)
    return False


def _is_used(
    function: ast.FunctionDef, sources: Sources, translated: Collection[FunctionNode]
) -> bool:
    """It is translated, or it is called in code that is not, such as a scenario or a test."""

    def uses(node: ast.AST) -> Iterator[str]:
        if node is function or node in translated:
            return
        match node:
            case ast.Attribute(attr=name) | ast.Call(func=ast.Name(id=name)):
                yield name
            case ast.FunctionDef(decorator_list=decorators):
                parts = (part for decorator in decorators for part in ast.walk(decorator))
                yield from (part.id for part in parts if isinstance(part, ast.Name))
        for child in ast.iter_child_nodes(node):
            yield from uses(child)

    trees = sources.trees.values()
    return function in translated or any(function.name in uses(tree) for tree in trees)
