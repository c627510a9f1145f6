"""Instances that are listed in a place where xval does not look for them."""

import ast
from collections.abc import Collection, Mapping
from typing import Any

from translator.errors import SpecError
from translator.frontend.language import InstanceMark, Spec
from translator.frontend.sources import Sources, nodes_in

ADVICE = "Write instances = [...] in the body of the spec's class."


def check_file(names: Mapping[str, Any], spec: type[Spec], sources: Sources) -> None:
    _check_names(names, spec, _reads(sources))
    _check_classes([it for it in names.values() if _is_plain_class(it)], spec, sources)


def check_class(spec: type[Spec], sources: Sources) -> None:
    members = [member for base in spec.__mro__ for member in vars(base).values()]
    _check_classes([*spec.__mro__, *filter(_is_plain_class, members)], spec, sources)


def _reads(sources: Sources) -> set[str]:
    """Each name that is read, and each attribute with a dot before it.

    Calls are left out, or `instance = [instance(...)]` would read its own name.
    """
    nodes = [node for tree in sources.trees.values() for node in nodes_in(tree)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    named = (
        node for node in nodes if isinstance(node, ast.Name | ast.Attribute) and node not in called
    )
    loads = (node for node in named if isinstance(node.ctx, ast.Load))
    return {node.id if isinstance(node, ast.Name) else f".{node.attr}" for node in loads}


def _is_plain_class(value: object) -> bool:
    return isinstance(value, type) and not issubclass(value, Spec)


def _check_classes(classes: list[type], spec: type[Spec], sources: Sources) -> None:
    read = {name.removeprefix(".") for name in _reads(sources)}
    # A subclass may replace the instances of a base that comes before Spec.
    replaceable = spec.__mro__[: spec.__mro__.index(Spec)]
    for cls in classes:
        _check_names(vars(cls), spec, read | {"instances"} if cls in replaceable else read)


def _check_names(names: Mapping[str, Any], spec: type[Spec], read: Collection[str]) -> None:
    checked = _instances_in(spec.instances)
    for name, value in names.items():
        for mark in () if name in read else _instances_in(value):
            if mark not in checked:
                problem = f"{name} holds instances that would not be checked"
                raise SpecError(mark.location, problem, ADVICE)


def _instances_in(value: object) -> list[InstanceMark]:
    if isinstance(value, dict):
        value = list(value.values())
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if isinstance(item, InstanceMark)]
