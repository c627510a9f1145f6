"""States, steps and traces, in the frozen values that all engines share."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from translator.immutable import immutable
from translator.ir.values import Value

State: TypeAlias = tuple[Value, ...]
"""One value for each of the spec's variables, in order."""

Arguments: TypeAlias = tuple[Value, ...]


Item = TypeVar("Item")

LONGEST_HELD = 1000
"""A longer trace stays in the graph, and each of its states is decoded as it is read."""


class Step(NamedTuple):
    action: str
    args: Arguments


@immutable()
class Trace:
    """`steps[k]` leads from `states[k]` to `states[k + 1]`.

    With `loop`, the run is endless: the last state equals `states[loop]` and the steps from there
    repeat. If `loop` is the last index, the run idles there forever.
    """

    states: Sequence[State]
    steps: Sequence[Step]
    loop: int | None = None

    def then(self, rest: "Trace") -> "Trace":
        """This finite trace, and then one that starts in its last state."""
        loop = None if rest.loop is None else len(self.steps) + rest.loop
        return Trace(_joined(self.states, rest.states[1:]), _joined(self.steps, rest.steps), loop)


class _Lookups(Sequence[Item]):
    def __init__(self, look_up: Callable[[int], Item], keys: Sequence[int]) -> None:
        self._look_up = look_up
        self._keys = keys

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[Item]:
        return map(self._look_up, self._keys)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Lookups(self._look_up, self._keys[index])
        return self._look_up(self._keys[index])


def looked_up(look_up: Callable[[int], Item], keys: Sequence[int]) -> Sequence[Item]:
    """The item for each key, in little memory however many there are."""
    return _Lookups(look_up, keys) if len(keys) > LONGEST_HELD else tuple(map(look_up, keys))


def _joined(first: Sequence[Item], second: Sequence[Item]) -> Sequence[Item]:
    def item(position: int) -> Item:
        return first[position] if position < len(first) else second[position - len(first)]

    return looked_up(item, range(len(first) + len(second)))
