"""What `read_state` returns, held against states of the spec.

A key names a variable, or a helper of the spec that takes no argument. The second serves code
that shows less than a whole variable, such as only the length of a queue.
"""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from translator import ir
from translator.frontend.language import Spec
from translator.ir.instances import suggestion
from translator.ir.traversal import declarations_of
from translator.ir.values import show
from xval.api.states import States
from xval.driving.graph import Node
from xval.driving.interface import READ_STATE, slip
from xval.driving.readings import Reading, contrast, reading
from xval.engines import trace_view
from xval.reports.wording import change_text

LONG_VALUE = 60


@dataclass(slots=True)
class _OfVariable:
    name: str
    spec: ir.Spec
    position: int
    actual: Reading

    def expected(self, node: Node) -> Any:
        return node.state[self.position]

    def fits(self, node: Node) -> bool:
        return self.actual.matches(node.state[self.position])

    def difference(self, node: Node) -> Iterator[str]:
        k, state = self.position, node.state
        expected = show(state[k], self.actual.type)
        yield from contrast(self.name, expected, str(self.actual))
        if len(expected) > LONG_VALUE and not self.actual.problem:
            actual = (*state[:k], self.actual.frozen, *state[k + 1 :])
            changes = map(change_text, trace_view.changes(self.spec, state, actual))
            yield f"  that is   {', '.join(changes)}"


@dataclass(slots=True)
class _OfHelper:
    name: str
    states: States[Spec]
    actual: Any

    def expected(self, node: Node) -> Any:
        member = getattr(self.states.state(node.state), self.name)
        return member() if callable(member) else member

    def fits(self, node: Node) -> bool:
        return bool(self.expected(node) == self.actual)

    def difference(self, node: Node) -> Iterator[str]:
        yield from contrast(self.name, repr(self.expected(node)), repr(self.actual))


Observation: TypeAlias = _OfVariable | _OfHelper


class ReadBack:
    def __init__(self, spec: ir.Spec, instance: ir.Instance) -> None:
        self._spec = spec
        self._counts = dict(instance.values)
        self._positions = {it.name: k for k, it in enumerate(spec.variables)}
        self._states = States[Spec](spec, instance)
        self._names = [*self._positions, *_helpers(spec)]

    def observations(self, given: object, source: object) -> list[Observation]:
        """`source` is the method that gave it. Raises `DriverError`."""
        if not (isinstance(given, Mapping) and given):
            problem = f"{READ_STATE} returned {given!r}, so nothing would be compared"
            raise slip(source, f"{problem}. Return a dict with some of: {', '.join(self._names)}")
        found: list[Observation] = []
        for name, value in given.items():
            if (k := self._positions.get(name)) is not None:
                actual = reading(value, self._spec.variables[k].type, self._counts)
                found.append(_OfVariable(name, self._spec, k, actual))
            elif name in self._names:
                found.append(_OfHelper(name, self._states, value))
            else:
                problem = f"{READ_STATE} returned {name!r}, which is no variable of the spec"
                raise slip(source, f"{problem}. {suggestion(str(name), self._names)}")
        return found


def _helpers(spec: ir.Spec) -> Iterator[str]:
    taken = {*dir(Spec), *(it.name for it in declarations_of(spec))}
    for name, member in inspect.getmembers_static(spec.cls):
        function = member.fget if isinstance(member, property) else member
        if (
            inspect.isfunction(function)
            and function.__code__.co_argcount == 1
            and name not in taken
        ):
            yield name
