"""Numbered tickets, with a reduction that is right or has the `flaw` that a parameter names."""

from typing import Self

from xval import (
    LeadsTo,
    Spec,
    action,
    contract,
    initial,
    invariant,
    parameter,
    progress,
    reduction,
    require,
    step_property,
    strongly_fair,
    transient,
)


class Tickets(Spec):
    flaw: str = parameter("")
    budget: int = parameter(3)

    used: int
    issued: int
    open: set[int]
    kept: set[int]

    @initial
    def start(self) -> None:
        self.used = 0
        self.issued = 0
        self.open = set()
        self.kept = set()

    @action
    def issue(self) -> None:
        require(self.used < self.budget and not self.kept)
        require(len(self.open) < (2 if self.flaw in ("crowds", "replaces") else 1))
        require(self.flaw != "counts" or self.issued != 2)
        assert self.flaw != "trips" or self.issued == self.used
        self.used += 1
        if self.flaw == "replaces":
            self.open = set()
        self.open.add(self.issued)
        self.issued += 1

    @action(n=lambda self: self.open)
    def serve(self, n: int) -> None:
        self.open.discard(n)
        if self.flaw == "withdraws":
            self.kept = {n}

    @action(n=lambda self: self.kept)
    def file(self, n: int) -> None:
        self.kept = set()
        self.used = self.budget

    @action
    def lose(self) -> None:
        self.kept = set()

    @transient(n=lambda self: self.open)
    def unserved(self, n: int) -> bool:
        return self.flaw != "waits" or n == 0

    Service = contract("Every ticket is served and filed.", unserved, strongly_fair(file))

    @progress
    def served(self) -> LeadsTo:
        return LeadsTo(len(self.open) > 0, not self.open)

    @progress
    def numbered(self) -> LeadsTo:
        return LeadsTo(self.used == 0, self.issued == 2)

    @invariant
    def few_issued(self) -> bool:
        return self.issued < 2

    @step_property
    def never_back(self, after: Self) -> bool:
        return after.issued >= self.issued

    @reduction(validate=[{"budget": 3}])
    def renumber(self) -> None:
        assert self.flaw != "raises" or self.issued < 2
        base = min(self.open | self.kept, default=self.issued)
        self.open = {n - base for n in self.open}
        self.kept = {n - base for n in self.kept}
        self.issued -= base
        if self.flaw == "forgets":
            self.used = 0
