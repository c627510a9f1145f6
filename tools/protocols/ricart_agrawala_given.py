"""Lemmas for `mutual_exclusion_safety` of specs/ricart_agrawala.py, to be put beside that file."""

from ricart_agrawala import Held, Request, RicartAgrawala

from xval import Node, invariant


class RicartAgrawalaGiven(RicartAgrawala):
    @invariant
    def messages_move_in_order(self) -> bool:
        return self.delivered <= self.replied <= self.seen

    @invariant
    def clock_has_reached_what_was_seen(self) -> bool:
        return all(r.timestamp <= self.clock[j] for r, j in self.seen)

    @invariant
    def replied_only_to_earlier(self) -> bool:
        return all(r < Request(t, j) for r, j in self.replied for t in self.active(j))

    @invariant
    def held_has_every_reply(self, i: Node) -> bool:
        mode = self.mode[i]
        return not isinstance(mode, Held) or self.has_every_reply(Request(mode.timestamp, i))
