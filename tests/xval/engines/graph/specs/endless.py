"""Grows without end, in the way that its parameter says."""

from xval import Spec, action, initial, invariant, parameter, require


class Endless(Spec):
    how: str = parameter()

    light: bool
    count: int
    log: list[int]

    @initial
    def start(self) -> None:
        assert self.how != "never starts"
        self.light = False
        self.count = 1
        self.log = []

    @action
    def flip(self) -> None:
        self.light = not self.light

    @action
    def grow(self) -> None:
        if self.how == "adds":
            self.count += 1
        elif self.how == "triples":
            self.count *= -3
        elif self.how == "divides":
            self.count += 1 + 0 // (5 - self.count)
        elif self.how == "spins":
            require(any(j + k < 0 for j in range(2000000000) for k in range(2000000000)))
        elif self.how == "hoards":
            self.log = list(range(2000000000))
        else:
            self.log.append(0)

    @invariant
    def stays_small(self) -> bool:
        return self.count < 3
