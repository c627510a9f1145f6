"""The syntax of a spec's steps, set apart from that of its claims.

Claims, contracts and reductions often use the same helpers as the steps. Changing such a helper
would change what is claimed, so the steps get a copy of each helper, and only copies are mutated.
Helpers are followed by name.
"""

import ast
import copy
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from translator import ir
from translator.immutable import immutable

SUFFIX = "_for_steps"
_KEPT_DECORATORS = ("staticmethod", "property")

_Owner: TypeAlias = ast.Module | ast.ClassDef


@immutable()
class StepFunction:
    path: Path
    name: str
    syntax: ast.FunctionDef


class StepCode:
    """`trees` is the whole spec, with the copies; `functions` are the parts that steps run."""

    def __init__(self, spec: ir.Spec) -> None:
        self.trees = {path: ast.parse(source) for path, source in spec.sources.items()}
        self.functions: list[StepFunction] = []
        codes = [it.method.__code__ for it in (spec.initial, *spec.actions)]
        starts = {(Path(it.co_filename), it.co_firstlineno) for it in codes}
        self._helpers: dict[str, list[tuple[Path, _Owner, ast.FunctionDef]]] = {}
        self._copied: set[str] = set()
        self._variables = {it.name for it in spec.variables}
        # After a dot, these names may well be something other than a helper.
        self._ambiguous = {name for kind in (set, list, dict) for name in dir(kind)}
        steps = []
        for path, tree in self.trees.items():
            owners: list[_Owner] = [tree, *(it for it in tree.body if isinstance(it, ast.ClassDef))]
            for owner in owners:
                self._ambiguous |= _attributes_of(owner)
                for node in (it for it in owner.body if isinstance(it, ast.FunctionDef)):
                    if node.decorator_list and (path, node.decorator_list[0].lineno) in starts:
                        steps.append((path, owner, node))
                    else:
                        self._helpers.setdefault(node.name, []).append((path, owner, node))
        for _, _, node in steps:
            self._helpers.pop(node.name, None)
        for path, owner, node in steps:
            self._add_step_code(StepFunction(path, node.name, node), owner)
        for tree in self.trees.values():
            for line in filter(self._is_local, _imports(tree)):
                line.names += [
                    ast.alias(alias.name + SUFFIX, alias.asname + SUFFIX if alias.asname else None)
                    for alias in line.names
                    if alias.name in self._copied
                ]
        # The front end refuses a procedure that nothing mentions, as an original may now be.
        mentions = "".join(f"    _.{name}\n" for name in sorted(self._copied))
        self.trees[spec.location.path].body += ast.parse(f"if False:\n{mentions}    pass").body

    def _is_local(self, line: ast.ImportFrom) -> bool:
        modules = {it.parent.name if it.stem == "__init__" else it.stem for it in self.trees}
        return bool(line.level) or str(line.module).rpartition(".")[2] in modules

    def _add_step_code(self, function: StepFunction, owner: _Owner) -> None:
        """Count the function as step code, and point it at copies of the helpers that it uses."""
        self.functions.append(function)
        syntax, tree = function.syntax, self.trees[function.path]
        visible = {it.name: it.name for it in tree.body if isinstance(it, ast.FunctionDef)}
        for line in filter(self._is_local, _imports(tree)):
            visible |= {it.asname or it.name: it.name for it in line.names}
        assigned, bound = _locals_of(syntax)
        # The front end refuses an unread local with a variable's name, which a drop could leave.
        renamed = (assigned - bound) & self._variables
        calls = [it for it in syntax.decorator_list if isinstance(it, ast.Call)]
        domains = {word.value for call in calls for word in call.keywords}
        for node in list(ast.walk(syntax)):
            if isinstance(node, ast.Name):
                name = visible.get(node.id, node.id if node in domains else "")
                is_local = node.id in assigned | bound and node not in domains
                takes_suffix = node.id in renamed if is_local else self._copy(name)
                if takes_suffix:
                    node.id += SUFFIX
            elif isinstance(node, ast.Attribute):
                on_self = isinstance(node.value, ast.Name) and node.value.id == "self"
                others = _attributes_of(owner) if on_self else self._ambiguous
                if node.attr not in others and self._copy(node.attr):
                    node.attr += SUFFIX

    def _copy(self, name: str) -> bool:
        """Whether there is a helper of this name. If so, its copy now stands after it."""
        if name in self._helpers and name not in self._copied:
            self._copied.add(name)
            for path, owner, original in self._helpers[name]:
                twin = copy.deepcopy(original)
                twin.name += SUFFIX
                # A claim that serves as a guard is copied as a plain helper.
                twin.decorator_list = [
                    it for it in twin.decorator_list if ast.unparse(it) in _KEPT_DECORATORS
                ]
                twin.returns = twin.returns or ast.Name("bool")
                owner.body.insert(owner.body.index(original) + 1, twin)
                self._add_step_code(StepFunction(path, name, twin), owner)
        return name in self._helpers


def _imports(tree: ast.Module) -> Iterator[ast.ImportFrom]:
    return (it for it in tree.body if isinstance(it, ast.ImportFrom))


def _attributes_of(owner: _Owner) -> set[str]:
    """A class's fields, variables and enum members."""
    lines = owner.body if isinstance(owner, ast.ClassDef) else []
    targets = [it.target for it in lines if isinstance(it, ast.AnnAssign)]
    assigned = [target for it in lines if isinstance(it, ast.Assign) for target in it.targets]
    return {ast.unparse(it) for it in (*targets, *assigned)}


def _locals_of(function: ast.FunctionDef) -> tuple[set[str], set[str]]:
    """Those that are assigned, and those that are arguments or parts of patterns."""
    assigned, bound = set(), set()
    for node in ast.walk(function):
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                assigned.add(name)
            case ast.arg(arg=name) | ast.MatchAs(name=str(name)):
                bound.add(name)
    return assigned, bound
