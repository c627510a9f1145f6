"""A toy whose graph is as wide as its constants say."""

from xval import LeadsTo, Spec, action, initial, progress, require

STARTS = 1
WIDTH = 2


class Fan(Spec):
    place: int

    @initial(place=lambda self: range(STARTS))
    def start(self, place: int) -> None:
        self.place = place

    @action(stride=lambda self: range(WIDTH))
    def move(self, stride: int) -> None:
        require(self.place < 200)
        self.place += WIDTH - stride

    @progress(here=lambda self: {self.place})
    def moves_on(self, here: int) -> LeadsTo:
        return LeadsTo(self.place == here, self.place >= here)
