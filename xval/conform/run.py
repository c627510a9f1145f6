"""Follows one run of an implementation, whose lines are in one file or merged from several."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from xval.conform.files import Entry, LogFile
from xval.conform.merging import Clock, moments, require_rising_times
from xval.conform.tracker import Tracker, Watch
from xval.engines.graph.allowance import Stop
from xval.engines.traces import State
from xval.project.log_settings import LogSettings

LOOK_AHEAD = 1000


class Run:
    """`at` is the line being tried. The methods return whether every line was explained."""

    def __init__(self, tracker: Tracker, watch: Watch) -> None:
        self.tracker = tracker
        self.at: Entry | None = None
        self.explained = 0
        self.notes: list[str] = []
        self._watch = watch

    def follow(self, entries: Iterable[Entry]) -> bool:
        advance, clock = self.tracker.advance, Clock()
        try:
            for entry in entries:
                self.at = entry
                if entry[1] is not None:
                    clock.see(entry)
                if not advance(entry[0]):
                    return False
                self.explained += 1
            return True
        finally:
            self.notes += filter(None, [clock.note])

    def merge(self, streams: Sequence[tuple[LogFile, Iterable[Entry]]]) -> bool:
        rest = moments(streams)
        for moment in rest:
            queues = list(filter(None, moment))
            if len(queues) > 1:
                is_explained = self._in_any_order(queues)
            else:
                is_explained = all(map(self._take, chain(*queues)))
            if not is_explained:
                require_rising_times(rest)
                # A line that another file lost at this very time might have come first.
                return [] in moment and (len(queues) > 1 or not queues[0][0][2].early_end)
        return True

    def _take(self, entry: Entry) -> bool:
        self.at = entry
        is_explained = self.tracker.advance(entry[0])
        self.explained += is_explained
        return is_explained

    def _in_any_order(self, queues: list[list[Entry]]) -> bool:
        """Tries all orders at once: for each number of lines taken from each file, the states."""
        total = sum(map(len, queues))
        reached = {(0,) * len(queues): self.tracker.states}
        for _ in range(total):
            further: dict[tuple[int, ...], dict[State, None]] = {}
            in_play = 0
            for taken, states in reached.items():
                for k, queue in enumerate(queues):
                    if taken[k] == len(queue):
                        continue
                    self.at = queue[taken[k]]
                    if after := self.tracker.after(states, self.at[0]):
                        known = further.setdefault((*taken[:k], taken[k] + 1, *taken[k + 1 :]), {})
                        in_play -= len(known)
                        known.update(dict.fromkeys(after))
                        in_play += len(known)
                        self._count(in_play, len(after), total)
            if not further:
                self.tracker.move_to(states)
                self.notes.append(f"no order of the {total:,} lines that have this time will do")
                return False
            reached = {taken: list(states) for taken, states in further.items()}
            self.explained += 1
        self.tracker.move_to(*reached.values())
        return True

    def _count(self, in_play: int, new: int, lines: int) -> None:
        try:
            self._watch.count(in_play, new)
        except Stop as stop:
            cause = f"while trying the orders of {lines:,} lines that have one time"
            raise Stop(f"{stop}, {cause}. Log finer times") from None


def read_as_steps_or_states(
    streams: Sequence[Iterator[Entry]], settings: LogSettings
) -> tuple[Sequence[Iterator[Entry]], bool]:
    """The streams, and whether they are a log of states, in which a step lies between lines."""
    states_only = settings.states_only
    if states_only is None:
        heads = list(map(_up_to_a_step, streams))
        states_only = not any(head[-1][0].action for head in heads if head)
        streams = list(map(chain, heads, streams))
    if not states_only:
        return streams, False
    return [_stepping(it, settings) for it in streams], True


def _up_to_a_step(entries: Iterator[Entry]) -> list[Entry]:
    head = []
    for entry in islice(entries, LOOK_AHEAD):
        head.append(entry)
        if entry[0].action:
            break
    return head


def _stepping(entries: Iterator[Entry], settings: LogSettings) -> Iterator[Entry]:
    is_initial = not settings.late_start
    for event, time, file, number, line in entries:
        if event.action and settings.states_only is None:
            raise file.mistake(
                number,
                f"this names an action, but the first {LOOK_AHEAD:,} lines did not, so the log was "
                "taken for one of states alone. Give --states-only or --no-states-only",
            )
        if not (event.action or is_initial):
            event = event.following_any_step()
        is_initial = False
        yield event, time, file, number, line
