"""Code that is written like a step or a claim, or a part of one, and that nothing ever runs."""

import ast
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from translator.errors import Location, SpecError
from translator.frontend.language import mark_of
from translator.frontend.sources import Def, FunctionNode, Sources, blocks_in, nodes_in

_RESULTS_OF_DECLARATIONS = ("None", "bool", "LeadsTo", "")


def in_class(
    spec: type, sources: Sources, translated: Collection[FunctionNode]
) -> Iterator[SpecError]:
    own_file = sources.file_of(spec)
    for base in spec.__mro__:
        if not (found := sources.class_syntax(base)):
            continue
        path, syntax = found
        # A class that only offers helpers may have some that other specs use.
        is_library = path != own_file and not any(map(mark_of, vars(base).values()))
        for name, method in _methods(syntax.body):
            is_shared = any(name in vars(other) for other in spec.__mro__ if other is not base)
            is_excused = is_library or (is_shared and base is not spec) or name not in vars(base)
            if is_excused or mark_of(vars(base)[name]) or not _looks_declared(name, method):
                continue
            if not _is_used(name, method, sources, translated):
                advice = "Mark it @action or @invariant, call it, or remove it."
                problem = f"{name} has no decorator, and nothing calls it"
                yield SpecError(Location(path, method.lineno), problem, advice)


def lines(sources: Sources, translated: Collection[FunctionNode]) -> Iterator[SpecError]:
    for path, tree in sources.trees.items():
        for node in nodes_in(tree):
            if isinstance(node, ast.FunctionDef) and node in translated:
                yield from unreachable(node, path) or _cut_short(node, path)


def in_file(
    spec: type, sources: Sources, translated: Collection[FunctionNode]
) -> Iterator[SpecError]:
    """A spec's own file may also have one that slipped out of the class."""
    path = sources.file_of(spec)
    assert path is not None
    for name, function in _methods(sources.trees[path].body):
        first = [argument.arg for argument in function.args.args[:1]]
        is_suspect = first == ["self"] or _result_of(function) in ("bool", "LeadsTo")
        is_declared = is_suspect and _looks_declared(name, function)
        if is_declared and not _is_used(name, function, sources, translated):
            problem = f"{name} is outside the class {spec.__name__}, and nothing calls it"
            advice = "Indent it into the class and mark it, call it, or remove it."
            yield SpecError(Location(path, function.lineno), problem, advice)


def unreachable(function: ast.FunctionDef, path: Path) -> list[SpecError]:
    found = []
    for block in blocks_in(function):
        end = next((k for k, line in enumerate(block) if _always_leaves(line)), len(block))
        for line in block[end + 1 :]:
            if not _is_filler(line):
                problem = f"this line is never reached, because of line {block[end].lineno}"
                advice = "Check its indentation, join it to the line before, or remove it."
                found.append(SpecError(Location(path, line.lineno), problem, advice))
                break
    return found


def _cut_short(function: ast.FunctionDef, path: Path) -> Iterator[SpecError]:
    """A test whose `return` is indented too far looks only at the first item."""
    for loop in nodes_in(function) if _result_of(function) in ("bool", "") else ():
        if isinstance(loop, ast.For) and any(map(_always_leaves, loop.body)):
            parts = list(ast.walk(loop))
            gives_value = any(isinstance(part, ast.Return) and part.value for part in parts)
            if gives_value and not any(isinstance(part, ast.Continue) for part in parts):
                problem = "this loop always returns on its first item"
                advice = "Move the last return out of the loop, or use all(...) or any(...)."
                yield SpecError(Location(path, loop.lineno), problem, advice)


def _methods(lines: list[ast.stmt]) -> Iterator[tuple[str, Def | ast.Lambda]]:
    for line in lines:
        match line:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield line.name, line
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
                yield name, function
            case ast.If(body=body, orelse=otherwise):
                yield from _methods([*body, *otherwise])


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


def _result_of(function: Def | ast.Lambda) -> str:
    annotation = getattr(function, "returns", None)
    return ast.unparse(annotation).strip("'").rpartition(".")[2] if annotation else ""


def _looks_declared(name: str, function: Def | ast.Lambda) -> bool:
    results = (node.value for node in nodes_in(function) if isinstance(node, ast.Return))
    compares = any(isinstance(result, ast.Compare) for result in results)
    is_typed_so = _result_of(function) in _RESULTS_OF_DECLARATIONS
    return (is_typed_so or compares) and not name.startswith("_")


def _is_used(
    name: str, function: Def | ast.Lambda, sources: Sources, translated: Collection[FunctionNode]
) -> bool:
    """It is translated, or it is called in code that is not, such as a scenario or a test."""
    return function in translated or any(
        name in _uses(node, translated)
        for tree in sources.trees.values()
        for node in _definitions(tree)
        if node is not function and name in _names_in(node)
    )


def _definitions(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a file that hold no method or top-level function but themselves."""
    if isinstance(node, ast.Module | ast.ClassDef | ast.If | ast.Assign):
        for child in ast.iter_child_nodes(node):
            yield from _definitions(child)
    else:
        yield node


@lru_cache(maxsize=4096)
def _names_in(node: ast.AST) -> set[str]:
    """All that it could use, so that most parts are passed over at once."""
    parts = nodes_in(node)
    attributes = {part.attr for part in parts if type(part) is ast.Attribute}
    return attributes | {part.id for part in parts if type(part) is ast.Name}


def _uses(node: ast.AST, translated: Collection[FunctionNode]) -> Iterator[str]:
    if node in translated:
        return
    match node:
        case ast.Attribute(attr=used):
            yield used
        case ast.Call(func=called, args=args, keywords=keywords):
            parts = [called, *args, *(keyword.value for keyword in keywords)]
            yield from (part.id for part in parts if isinstance(part, ast.Name))
        case ast.IfExp(body=then, orelse=otherwise):
            yield from (part.id for part in (then, otherwise) if isinstance(part, ast.Name))
        case ast.FunctionDef(decorator_list=decorators):
            inside = (part for decorator in decorators for part in ast.walk(decorator))
            yield from (part.id for part in inside if isinstance(part, ast.Name))
    for child in ast.iter_child_nodes(node):
        yield from _uses(child, translated)
