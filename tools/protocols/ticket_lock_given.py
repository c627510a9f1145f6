"""Lemmas for the ticket lock: the tickets in use differ, and lie between the counters."""

from ticket_lock import Phase, Thread, TicketLock

from xval import invariant


class TicketLockGiven(TicketLock):
    @invariant
    def counters_in_order(self) -> bool:
        return self.serving <= self.next_ticket

    @invariant
    def ticket_between_counters(self, t: Thread) -> bool:
        return self.phase[t] == Phase.idle or self.serving <= self.ticket[t] < self.next_ticket

    @invariant
    def tickets_differ(self, t: Thread, u: Thread) -> bool:
        return (
            t == u
            or self.phase[t] == Phase.idle
            or self.phase[u] == Phase.idle
            or self.ticket[t] != self.ticket[u]
        )

    @invariant
    def critical_is_served(self, t: Thread) -> bool:
        return self.phase[t] != Phase.critical or self.ticket[t] == self.serving
