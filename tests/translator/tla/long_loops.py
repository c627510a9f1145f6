"""Each action loops over `size` items, in a way for which the TLA+ library has an operator."""
# ruff: noqa: RUF005, B905

from xval import Spec, action, initial, parameter, require, step_property


class LongLoops(Spec):
    size: int = parameter()

    result: list[int]

    @initial
    def start(self) -> None:
        self.result = []

    def numbers(self) -> list[int]:
        """Only one step is taken. They are in no order, and some repeat."""
        return [k * k % 1009 - 500 + len(self.result) for k in range(self.size)]

    def checksum(self, items: list[int]) -> int:
        total = 7
        for item in items:
            total = (total * 31 + item) % 10007
        return total

    @action
    def sums(self) -> None:
        require(not self.result)
        self.result = [sum(self.numbers()), sum({3 * k for k in range(self.size)})]

    @action
    def extremes(self) -> None:
        require(not self.result)
        items = self.numbers() + [0]
        self.result = [min(items), max(items), max(items, key=lambda n: n % 7), items.index(0)]

    @action
    def sorts(self) -> None:
        require(not self.result)
        by_digit = sorted(self.numbers(), key=lambda n: n % 10, reverse=True)
        self.result = [0] + by_digit + sorted({-k for k in range(self.size)})

    @action
    def folds(self) -> None:
        require(not self.result)
        counts: dict[int, int] = {}
        for k, number in enumerate(self.numbers()):
            counts[k] = number
        self.result = [self.checksum(self.numbers()), sum(counts.values())]

    @action
    def flattens(self) -> None:
        require(not self.result)
        self.result = [0] + [n for number in self.numbers() for n in (number, -number)]

    @action
    def looks_up(self) -> None:
        require(not self.result)
        items = self.numbers()
        mirrored = sum(a * b % 3 for a, b in zip(items, reversed(items)))
        self.result = [mirrored, sum(items[k] for k in range(self.size))]

    @step_property
    def checksum_is_even(self, after: "LongLoops") -> bool:
        return self.checksum(after.result) % 2 == 0
