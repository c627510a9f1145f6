"""Numbers of every size and sign, so that each field of a row is widened again and again."""

from xval import Spec, action, initial, invariant, require


class Magnitudes(Spec):
    up: int
    down: int
    both: int
    flag: bool
    seen: frozenset[int]

    @initial
    def start(self) -> None:
        self.up, self.down, self.both = 1, -1, 1
        self.flag = False
        self.seen = frozenset()

    @action
    def grow(self) -> None:
        require(self.up // 65536 // 65536 < 2**30)
        self.up *= 2

    @action
    def sink(self) -> None:
        require(self.down // 65536 // 65536 > -(2**30))
        self.down *= 4
        self.seen = frozenset({self.down})

    @action
    def swing(self) -> None:
        require(-(2**30) < self.both // 65536 < 2**30)
        self.both *= -4096
        self.flag = not self.flag

    @invariant
    def is_unseen(self) -> bool:
        return all(number % 1024 for number in self.seen)
