"""A toy that would count for ever, but for its constraint."""

from xval import Spec, action, constraint, initial


class Meter(Spec):
    reading: int

    @initial
    def start(self) -> None:
        self.reading = 0

    @action
    def tick(self) -> None:
        self.reading += 1

    @constraint
    def low(self) -> bool:
        return self.reading < 3
