"""Checks that a log from an implementation is a behaviour of a spec."""

from collections.abc import Iterator
from typing import IO, NotRequired, TypedDict

import psutil

from translator import ir
from translator.ir.instances import describe
from xval.conform.events import EventReader
from xval.conform.places import Unreadable
from xval.conform.reasons import Reason, located, reasons_for
from xval.conform.tracker import Tracker
from xval.engines.cpython import Fault, Machine
from xval.engines.graph.allowance import Allowance, Stop
from xval.reports.results import Verdict
from xval.system.errors import UsageError
from xval.system.limits import Limits

LONGEST_LINE = 16_000_000
_CHECK_EVERY = 256


class Conformance(TypedDict):
    """`line` and `text` are those of the line of the log at which the check ended early."""

    verdict: Verdict
    message: str
    spec: str
    instance: str
    events: int
    """How many lines were explained."""
    most_states: int
    ignored: list[str]
    not_compared: list[str]
    line: NotRequired[int]
    text: NotRequired[str]
    reasons: list[Reason]


def check_log(
    spec: ir.Spec, instance: ir.Instance, log: IO[bytes], name: str, limits: Limits
) -> Conformance:
    """Raises `UsageError` at a line that cannot be read. `name` is the log's, for messages."""
    reader, watch = EventReader(spec, instance), _Watch(limits)
    events, number, line = 0, 0, b""
    reasons: list[Reason] = []
    verdict: Verdict = "pass"
    message = "the log is a behaviour of the spec"
    try:
        tracker = Tracker(Machine(spec, instance), watch)
        for number, line in enumerate(_lines(log), start=1):  # noqa: B007
            if len(line) > LONGEST_LINE:
                raise Stop(f"the line is over {LONGEST_LINE:,} bytes")
            watch(0)
            if event := reader.read(line):
                if not tracker.advance(event):
                    verdict, message = "fail", "no behaviour of the spec explains this line"
                    reasons = reasons_for(event, tracker)
                    break
                events += 1
    except Unreadable as error:
        raise UsageError(f"{name}:{number}: {error}") from None
    except Stop as stop:
        verdict, message = "incomplete", str(stop)
    except Fault as fault:
        verdict, message = "fail", "the spec itself raises an exception"
        reasons = [located(Reason(kind="exception", message=fault.message), spec, fault.location)]
    if verdict == "pass" and not events:
        verdict, message, number = "incomplete", "the log is empty, so nothing was checked", 0
    result = Conformance(
        verdict=verdict,
        message=message,
        spec=spec.key,
        instance=describe(spec, instance),
        events=events,
        most_states=watch.most_states,
        ignored=sorted(reader.reading.ignored),
        not_compared=sorted(reader.reading.not_compared),
        reasons=reasons,
    )
    if verdict != "pass" and number:
        result["line"], result["text"] = number, line.decode("utf-8-sig", "replace").strip()
    return result


def _lines(log: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: log.readline(LONGEST_LINE + 1), b"")


class _Watch:
    """Called with the number of states in play. Raises `Stop` at a limit."""

    def __init__(self, limits: Limits) -> None:
        self.most_states = 0
        self._allowance = Allowance(limits)
        self._process = psutil.Process()
        self._calls = 0

    def __call__(self, states: int) -> None:
        allowance = self._allowance
        if states > self.most_states:
            self.most_states = states
            if states > allowance.limits.states:
                raise Stop(f"{allowance.too_many_states} that could explain the log")
        self._calls += 1
        if self._calls % _CHECK_EVERY == 0:
            allowance.check(states)
            if self._process.memory_info().rss > allowance.limits.memory_mb * 2**20:
                raise Stop(allowance.too_much_memory)
