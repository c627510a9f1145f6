"""A toy in which each instance multiplies in a different place, and the last one nowhere."""

from xval import Spec, action, initial, instance, parameter, proper_end


class Dial(Spec):
    part: int = parameter()

    hand: int
    memo: int

    instances = tuple(instance(part=k) for k in range(4))

    @initial
    def start(self) -> None:
        self.hand = 0
        self.memo = 0

    @action
    def tick(self) -> None:
        if self.part == 0:
            self.memo = self.memo * self.hand % 2
        self.hand = (self.hand + 1) % 5

    @action
    def jump(self) -> None:
        if self.part == 1:
            self.hand = self.hand * 3 % 5

    @proper_end
    def low(self) -> bool:
        return self.part != 2 or self.hand * 2 < 6
