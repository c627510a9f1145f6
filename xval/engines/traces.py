"""States, steps and traces, in the frozen values that all engines share."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from translator.ir.values import Value

State: TypeAlias = tuple[Value, ...]
"""One value for each of the spec's variables, in order."""

Arguments: TypeAlias = tuple[Value, ...]


class Step(NamedTuple):
    action: str
    args: Arguments


@dataclass(frozen=True)
class Trace:
    """`steps[k]` leads from `states[k]` to `states[k + 1]`.

    With `loop`, the run is endless: the last state equals `states[loop]` and the steps from there
    repeat. If `loop` is the last index, the run idles there forever.
    """

    states: tuple[State, ...]
    steps: tuple[Step, ...]
    loop: int | None = None
