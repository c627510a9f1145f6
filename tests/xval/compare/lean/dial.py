from enum import Enum

from xval import Spec, action, initial, instance, invariant, parameter, require


class Fault(Enum):
    none = 0
    start = 1
    extra = 2
    missing = 3
    renamed = 4
    hidden = 5
    endless = 6
    ghost = 7


class Dial(Spec):
    """Counts to three and starts again. The parameters are there to reach the Lean model."""

    fault: Fault = parameter()
    label: str = parameter('a "b"\n\\ é')
    marks: dict[int, bool] = parameter({-1: True})
    at: int
    text: str

    instances = tuple(instance(fault=fault) for fault in Fault)

    @initial
    def start(self) -> None:
        self.at = 0
        self.text = self.label

    @action
    def up(self) -> None:
        require(self.at < 3)
        self.at += 1

    @action
    def reset(self) -> None:
        require(self.at == 3)
        self.at = 0

    @invariant
    def small(self) -> bool:
        return self.at <= 3
