"""A first-come, first-served lock made of two counters."""

from enum import Enum, auto
from typing import NewType

from xval import Nodes, Spec, action, initial, instance, invariant, parameter, proper_end, require

Thread = NewType("Thread", int)


class Phase(Enum):
    idle = auto()
    waiting = auto()
    critical = auto()


class TicketLock(Spec):
    """A thread draws the next ticket and waits until that number is served."""

    threads: Nodes[Thread] = parameter()
    tickets: int = parameter(4)

    phase: dict[Thread, Phase]
    ticket: dict[Thread, int]
    next_ticket: int
    serving: int

    instances = (instance(threads=2), instance(threads=3, tickets=6))

    @initial
    def start(self) -> None:
        self.phase = dict.fromkeys(self.threads, Phase.idle)
        self.ticket = dict.fromkeys(self.threads, 0)
        self.next_ticket = 0
        self.serving = 0

    @action
    def draw(self, t: Thread) -> None:
        require(self.phase[t] == Phase.idle and self.next_ticket < self.tickets)
        self.ticket[t] = self.next_ticket
        self.next_ticket += 1
        self.phase[t] = Phase.waiting

    @action
    def enter(self, t: Thread) -> None:
        require(self.phase[t] == Phase.waiting and self.ticket[t] <= self.serving)
        self.phase[t] = Phase.critical

    @action
    def leave(self, t: Thread) -> None:
        require(self.phase[t] == Phase.critical)
        self.serving += 1
        self.phase[t] = Phase.idle

    @proper_end
    def out_of_tickets(self) -> bool:
        return self.serving == self.tickets

    @invariant
    def mutual_exclusion(self) -> bool:
        """At most one thread is in its critical section."""
        return sum(1 for t in self.threads if self.phase[t] == Phase.critical) <= 1
