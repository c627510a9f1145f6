"""What every way of running TLC shares: limits, and the defences against a false pass."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace

from translator.immutable import immutable
from xval.engines.tlc.outcomes import Passed, Stopped, TlcOutcome
from xval.engines.tlc.output import Code, Message, Transcript
from xval.engines.tlc.values import State, parse_state
from xval.engines.tlc.verdict import judge
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.toolchains.tlc import TlcJar

UNSOUND_WITH_LIVENESS = {
    *("SYMMETRY", "VIEW"),
    *("CONSTRAINT", "CONSTRAINTS", "ACTION_CONSTRAINT", "ACTION_CONSTRAINTS"),
}


@immutable()
class Request:
    """One run of TLC: what `TlcRunner.run` was asked."""

    files: Mapping[str, str]
    module: str
    limits: Limits
    workers: int
    temporal: bool
    dump: bool
    deadlock: bool = False

    def configuration_words(self) -> set[str]:
        strings_and_comments = r'"(?:[^"\\]|\\.)*"|\\\*[^\n]*|\(\*.*?\*\)'
        text = re.sub(strings_and_comments, " ", self.files[f"{self.module}.cfg"], flags=re.DOTALL)
        return set(re.findall(r"\w+", text))


@immutable()
class Exit:
    code: int | None
    """None where it means nothing."""
    dump: str = ""


class TlcRunner(ABC):
    """One runner may serve many threads at once."""

    def __init__(self, jar: TlcJar, place: str) -> None:
        self.jar = jar
        self.description = f"{jar.build} {place}"

    def run(
        self,
        files: Mapping[str, str],
        module: str,
        *,
        limits: Limits,
        workers: int,
        temporal: bool,
        dump: bool = False,
        deadlock: bool = False,
        on_progress: Callable[[int], None] | None = None,
    ) -> TlcOutcome:
        """Check `module`, given the text of its .tla and .cfg files and of those it extends.

        `temporal` must be set if the .cfg file has a liveness property. With `deadlock`, a state
        without a successor is a violation. `on_progress` gets the number of states found so far,
        about twice a second.
        """
        if temporal and not self.jar.parallel_liveness:
            workers = 1
        request = Request(files, module, limits, workers, temporal, dump, deadlock)
        return self._check(request, on_progress)

    def _check(self, request: Request, on_progress: Callable[[int], None] | None) -> TlcOutcome:
        limits = request.limits

        def on_message(message: Message) -> None:
            self._screen(message, request)
            if on_progress and message.code in (Code.STATES_SO_FAR, Code.PROGRESS):
                on_progress(transcript.states)
            # Past the limit, a violation that was already found still counts.
            if transcript.states > limits.states and not transcript.has_errors:
                raise Incomplete(f"TLC hit the limit of {limits.states:,} states")

        transcript = Transcript(on_message)
        try:
            if request.temporal:
                _require_sound_liveness(request)
            ended = self._execute(request, transcript.feed)
            outcome = judge(transcript, ended.code, limits)
            if isinstance(outcome, Passed) and request.dump:
                outcome = replace(outcome, dumped=_read_dump(ended.dump, outcome.states))
        except Incomplete as error:
            processes.raise_if_stopping()
            return Stopped(str(error), transcript.states)
        return outcome

    @abstractmethod
    def _execute(self, request: Request, on_line: Callable[[str], None]) -> Exit:
        """Run TLC to its end, or raise `Incomplete`."""

    def _screen(self, message: Message, request: Request) -> None:
        """Raise `Incomplete` if `message` shows that the run cannot be trusted."""
        if message.code == Code.LIVENESS_BEGINS and not request.temporal:
            _require_sound_liveness(request)
            raise Incomplete(
                f"{request.module}.cfg has a liveness property, but this is a safety run"
            )


def _require_sound_liveness(request: Request) -> None:
    if unsound := request.configuration_words() & UNSOUND_WITH_LIVENESS:
        raise Incomplete(f"TLC can miss a liveness violation under {min(unsound)}")


def _read_dump(text: str, expected: int) -> list[State]:
    """TLC says nothing when it fails to write this file."""
    blocks = re.split(r"^State \d+:$", text, flags=re.MULTILINE)[1:]
    if len(blocks) != expected or not text.endswith("\n\n"):
        raise Incomplete("TLC's dump of states was cut short; the disk may be full")
    return [parse_state(block) for block in blocks]
