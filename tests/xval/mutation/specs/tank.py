"""Each fate of a mutant, in a few lines."""

from tank_rules import fits as has_room

from xval import Spec, action, initial, invariant, proper_end, require, scenario, witness


class Tank(Spec):
    level: int
    wet: bool
    spare: int

    @initial
    def start(self) -> None:
        self.level = 0
        self.wet = False
        self.spare = 5

    @action
    def fill(self) -> None:
        require(has_room(self.level + 1))
        self.level += 1
        self.wet = True

    @action
    def tick(self) -> None:
        require(self.spare > 4 and self.is_full() and self.level > 0)
        self.spare = self.spare - 1

    def is_full(self) -> bool:
        return self.level == 2

    @proper_end
    def done(self) -> bool:
        return self.level >= 1

    @invariant
    def never_overflows(self) -> bool:
        return has_room(self.level)

    @witness
    def can_fill(self) -> bool:
        return self.is_full()

    @scenario
    def starts_dry(self) -> None:
        self.expect(wet=False)
