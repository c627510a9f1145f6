"""Splits the output of `tlc -tool` into messages as it arrives."""

import re
from collections.abc import Callable
from enum import IntEnum

from translator.immutable import immutable


class Code(IntEnum):
    """From tlc2.output.EC, but for the last two, which Launcher.java sends."""

    OUT_OF_MEMORY = 1001
    OUT_OF_MEMORY_INITIAL = 1002
    OUT_OF_MEMORY_LIVENESS = 1003
    INITIAL_STATE_FAILED = 2102
    NESTED_EXPRESSIONS = 2103
    ASSUMPTION_FALSE = 2104
    ASSUMPTION_FAILED = 2105
    INVARIANT_VIOLATED_INITIALLY = 2107
    PROPERTY_VIOLATED_INITIALLY = 2108
    INVARIANT_VIOLATED = 2110
    STEP_PROPERTY_VIOLATED = 2112
    DEADLOCK = 2114
    TEMPORAL_PROPERTY_VIOLATED = 2116
    NO_INITIAL_STATE = 2118
    ERROR_STATE_FOLLOWS = 2120
    TRACE_FOLLOWS = 2121
    BACK_TO_STATE = 2122
    STARTING = 2185
    FINISHED = 2186
    COMPUTING_INITIAL_STATES = 2189
    INITIAL_STATES = 2190
    INITIAL_STATES_WITH_REPEATS = 2191
    SUCCESS = 2193
    TOTALS = 2199
    PROGRESS = 2200
    LIVENESS_BEGINS = 2212
    LONE_STATE = 2216
    TRACE_STATE = 2217
    STUTTERING = 2218
    CANNOT_CLEAN_UP = 2270
    SLOW_COLLECTOR = 2401
    SERVER_READY = 7000
    WORKER_GONE = 7002
    WORKER_SUMMARY = 7003
    WORKER_LOST = 7006
    STATES_SO_FAR = 9001
    WORKER_FINDING = 9002


class Severity(IntEnum):
    INFO = 0
    ERROR = 1
    BUG = 2
    WARNING = 3
    STATE = 4


@immutable()
class Message:
    code: int
    severity: int
    text: str

    def number_before(self, words: str) -> int | None:
        match = re.search(rf"(\d[\d,]*) {words}", self.text)
        return int(match[1].replace(",", "")) if match else None


# Anchored at the line's end, where a string in a value has its closing quote and so cannot match.
_MARK = re.compile(r"@!@!@(?:STARTMSG (?P<code>-?\d+):(?P<severity>\d)|ENDMSG -?\d+) @!@!@$")


class Transcript:
    """All that one run of TLC has said so far."""

    def __init__(self, on_message: Callable[[Message], None] = lambda _message: None) -> None:
        self.messages: list[Message] = []
        self.preamble: list[str] = []
        """What the JVM and the parser printed before the check began."""
        self.printed: list[str] = []
        self.states = 0
        self.has_errors = False
        self._on_message = on_message
        self._started = False
        # By message code: on a distributed server, STATES_SO_FAR stays at 0.
        self._last_count: dict[int, int] = {}
        # Error messages quote others, marks and all.
        self._open: list[tuple[int, int]] = []
        self._body: list[str] = []

    def feed(self, line: str) -> None:
        mark = _MARK.search(line) if line.endswith("@!@!@") else None
        if mark is None:
            self._add_text(line)
            return
        if mark.start() > 0:
            self._add_text(line[: mark.start()])
        if mark["code"]:
            self._open.append((int(mark["code"]), int(mark["severity"])))
        elif self._open:
            code, severity = self._open.pop()
            if not self._open:
                text, self._body = "\n".join(self._body).strip(), []
                self._add_message(Message(code, severity, text))

    def find(self, *codes: int) -> Message | None:
        return next((message for message in self.messages if message.code in codes), None)

    def of_severity(self, *severities: int) -> list[Message]:
        return [message for message in self.messages if message.severity in severities]

    def _add_text(self, line: str) -> None:
        if self._open:
            self._body.append(line)
        elif not self._started:
            self.preamble.append(line)
        elif line.startswith(" ") and self.printed:  # TLC indents the rest of a wrapped value.
            self.printed[-1] += " " + line.lstrip()
        elif line:
            self.printed.append(line)

    def _add_message(self, message: Message) -> None:
        if message.code == Code.STATES_SO_FAR:
            self._add_live_count(message.code, int(message.text))
        else:
            self.messages.append(message)
        if message.code == Code.PROGRESS:
            self._add_live_count(message.code, message.number_before("distinct states") or 0)
        elif message.code == Code.TOTALS:
            self.states = message.number_before("distinct states") or self.states
        self.has_errors |= message.severity == Severity.ERROR
        self._started |= message.code == Code.STARTING
        self._on_message(message)

    def _add_live_count(self, code: int, count: int) -> None:
        """TLC counts states twice while it moves them to disk, so one reading is not enough."""
        self.states = max(self.states, min(count, self._last_count.get(code, 0)))
        self._last_count[code] = count
