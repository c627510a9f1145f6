"""Instances that are listed in a place where xval does not look for them."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from translator.errors import SpecError
from translator.frontend.language import InstanceMark, Spec
from translator.frontend.sources import Sources, nodes_in

ADVICE = "Write instances = [...] in the body of the spec's class."


def check_file(names: Mapping[str, Any], spec: type[Spec], sources: Sources) -> None:
    for name, mark in _strays(names, spec):
        if name not in _reads(sources):
            raise _unchecked(name, mark)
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
    # A subclass may replace the instances of a base that comes before Spec.
    replaceable = spec.__mro__[: spec.__mro__.index(Spec)]
    for cls in classes:
        for name, mark in _strays(vars(cls), spec):
            is_replaced = name == "instances" and cls in replaceable
            if not is_replaced and _reads(sources).isdisjoint([name, f".{name}"]):
                raise _unchecked(name, mark)


def _strays(names: Mapping[str, Any], spec: type[Spec]) -> Iterator[tuple[str, InstanceMark]]:
    """Each name that holds an instance which the spec does not list, with the first of those."""
    checked = _instances_in(spec.instances)
    for name, value in names.items():
        if strays := [mark for mark in _instances_in(value) if mark not in checked]:
            yield name, strays[0]


def _unchecked(name: str, mark: InstanceMark) -> SpecError:
    return SpecError(mark.location, f"{name} holds instances that would not be checked", ADVICE)


def _instances_in(value: object) -> list[InstanceMark]:
    if isinstance(value, dict):
        value = list(value.values())
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if isinstance(item, InstanceMark)]
