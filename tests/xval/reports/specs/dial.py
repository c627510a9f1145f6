"""No nodes, and text that looks like markup."""

from xval import LeadsTo, Spec, action, contract, initial, invariant, progress, weakly_fair


class Dial(Spec):
    position: int
    note: str

    @initial
    def start(self) -> None:
        self.position = 0
        self.note = "</script><b>bold</b> | `x`"

    @action
    def turn(self) -> None:
        self.position = self.position % 3 + 1

    Turning = contract("The dial keeps turning.", weakly_fair(turn))

    @invariant
    def below_three(self) -> bool:
        """<i>Never</i> 3 & never more."""
        return self.position < 3

    @progress
    def returns_to_zero(self) -> LeadsTo:
        return LeadsTo(self.position == 1, self.position == 0)
