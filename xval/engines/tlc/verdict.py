"""What the whole output of a run amounts to. Anything in doubt is `Stopped`."""

import re
from typing import Literal

from xval.engines.tlc.outcomes import EvaluationFailed, NoInitialState, Passed, TlcOutcome, Violated
from xval.engines.tlc.output import Code, Message, Severity, Transcript
from xval.engines.tlc.values import State, parse_state
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.processes import describe_memory_limit
from xval.system.toolchains.java import want_of_memory

HARMLESS_WARNINGS = (Code.CANNOT_CLEAN_UP, Code.SLOW_COLLECTOR)
OUT_OF_MEMORY = (Code.OUT_OF_MEMORY, Code.OUT_OF_MEMORY_INITIAL, Code.OUT_OF_MEMORY_LIVENESS)
# Failures of the stack, the disk or TLC itself, by their codes in tlc2.output.EC.
SYSTEM_FAILURES = (
    *(1005, 2117, 2123, 2124, 2125, 2126, 2127, 2128, 2129, 2134, 2135, 2137, 2138),
    *(2156, 2160, 2161, 2162, 2163, 2167, 2172, 2174, 2175, 2213, 2214, 2253, 2282),
)
HEADINGS = (Code.NESTED_EXPRESSIONS, Code.ERROR_STATE_FOLLOWS, Code.TRACE_FOLLOWS)

# TLC passes these on inside messages of any code.
_CAUSES = {
    r"No space left on device|Disk quota exceeded|File too large": "the disk is full",
    r"too many elements|too big to enumerate|number of elements in|Size of interval value": (
        "a set is too large for TLC"
    ),
    r"Overflow when computing|number this big": "a number outgrew TLC's 32-bit integers",
    r"Too many possible next states": "a state has too many successors for TLC",
    r"\bjava\.(?!lang\.RuntimeException)[\w.]+(Exception|Error)\b": "TLC crashed",
}

_BOILERPLATE = re.compile(
    r"TLC threw an unexpected exception\..*?The exception was a "
    r"(?:(?:tlc2|util|java.lang.RuntimeException)\S*\s*:\s*)?",
    re.DOTALL,
)
_VIOLATIONS: dict[Literal["invariant", "step"], str] = {
    "invariant": r"(?:Error: )?Invariant (.*) is violated",
    "step": r"(?:Action property|Property) (.*) is violated",
}
_VIOLATION_CODES = (
    Code.INVARIANT_VIOLATED,
    Code.INVARIANT_VIOLATED_INITIALLY,
    Code.STEP_PROPERTY_VIOLATED,
    Code.PROPERTY_VIOLATED_INITIALLY,
    Code.INITIAL_STATE_FAILED,
    Code.WORKER_FINDING,
)


def judge(transcript: Transcript, exit_code: int | None, limits: Limits) -> TlcOutcome:
    """Raises `Incomplete` where there is no verdict. An `exit_code` of None is ignored."""
    errors = transcript.of_severity(Severity.ERROR, Severity.BUG)
    finished = transcript.find(Code.FINISHED) is not None
    if _crashed_after_a_whole_finding(transcript, errors):
        errors, finished = errors[:-1], True
    remarks = [line for line in transcript.preamble + transcript.printed[-20:] if _is_remark(line)]
    complaints = "\n".join([*(e.text for e in errors if e.code not in HEADINGS), *remarks])

    if finished and errors and (violation := _violation(transcript, errors)):
        return violation
    if not transcript.messages and (cause := want_of_memory("\n".join(transcript.preamble))):
        raise Incomplete(
            f"Java cannot start for want of memory ({cause}). Free some, or lower "
            f"--max-memory-mb from {limits.memory_mb}."
        )
    if transcript.find(*OUT_OF_MEMORY) or "java.lang.OutOfMemoryError" in complaints:
        raise Incomplete(describe_memory_limit("TLC", limits))
    if (errors or not finished) and "StackOverflowError" in complaints:
        raise Incomplete("TLC ran out of stack: an expression or a value is nested too deeply")
    for pattern, cause in _CAUSES.items():
        if (errors or not finished) and re.search(pattern, complaints):
            raise Incomplete(f"{cause}: {_brief(complaints)}")
    if finished and transcript.find(Code.NO_INITIAL_STATE):
        return NoInitialState()
    if finished and errors and _model_is_at_fault(transcript, errors):
        texts = (error.text for error in errors if error.code not in HEADINGS)
        message = _BOILERPLATE.sub("", "\n".join(texts))
        return EvaluationFailed(message, _trace(transcript, errors[0]))
    if errors:
        raise Incomplete(f"TLC could not check the model: {_brief(complaints)}")
    if not finished:
        ending = f"TLC's output was cut short (exit code {exit_code})"
        raise Incomplete(f"{ending}: {_brief(complaints)}" if complaints else ending)
    return _apply_pass_rule(transcript, exit_code)


def _crashed_after_a_whole_finding(transcript: Transcript, errors: list[Message]) -> bool:
    """A worker that joins while the server sums up can crash it. The trace is out by then."""
    return (
        len(errors) > 1
        and errors[0].code == Code.WORKER_FINDING
        and transcript.find(Code.WORKER_SUMMARY) is not None
        and "java.lang.NullPointerException" in errors[-1].text
    )


def _apply_pass_rule(transcript: Transcript, exit_code: int | None) -> Passed | NoInitialState:
    for warning in transcript.of_severity(Severity.WARNING):
        if warning.code not in HARMLESS_WARNINGS:
            raise Incomplete(f"TLC gave a warning that may void its result: {_brief(warning.text)}")
    if exit_code not in (0, None):
        raise Incomplete(f"TLC reported no error but ended with exit code {exit_code}")
    totals = transcript.find(Code.TOTALS)
    initial = transcript.find(Code.INITIAL_STATES, Code.INITIAL_STATES_WITH_REPEATS)
    if not (totals and initial and transcript.find(Code.SUCCESS)):
        raise Incomplete("TLC finished without reporting success")
    if totals.number_before("states left on queue") != 0:
        raise Incomplete("TLC finished with states left to explore")
    states = totals.number_before("distinct states")
    initial_states = initial.number_before("(?:of them )?distinct")
    if not states or not initial_states:
        return NoInitialState()
    generated = totals.number_before("states generated")
    return Passed(states, generated, initial_states, transcript.printed)


def _violation(transcript: Transcript, errors: list[Message]) -> Violated | None:
    first = errors[0]
    if _tlc_is_at_fault(errors):
        return None  # The trace may lack its end.
    if first.code == Code.DEADLOCK:
        return Violated("deadlock", None, _trace(transcript, first))
    if first.code == Code.TEMPORAL_PROPERTY_VIOLATED:
        trace = _trace(transcript, first)
        if back := transcript.find(Code.BACK_TO_STATE):
            return Violated("temporal", None, trace, int(back.text.partition(":")[0]) - 1)
        stutters = transcript.find(Code.STUTTERING) is not None
        return Violated("temporal", None, trace, len(trace) - 1 if stutters else None)
    for kind, pattern in _VIOLATIONS.items():
        if first.code in _VIOLATION_CODES and (match := re.match(pattern, first.text)):
            return Violated(kind, match[1], _trace(transcript, first))
    return None


def _model_is_at_fault(transcript: Transcript, errors: list[Message]) -> bool:
    evaluating = (Code.COMPUTING_INITIAL_STATES, Code.ASSUMPTION_FALSE, Code.ASSUMPTION_FAILED)
    return transcript.find(*evaluating) is not None and not _tlc_is_at_fault(errors)


def _tlc_is_at_fault(errors: list[Message]) -> bool:
    failures = (*OUT_OF_MEMORY, *SYSTEM_FAILURES)
    return any(error.severity == Severity.BUG or error.code in failures for error in errors)


def _trace(transcript: Transcript, error: Message) -> list[State]:
    trace: list[State] = []
    for message in transcript.messages:
        if message.code in (Code.TRACE_STATE, Code.LONE_STATE):
            if trace and message.text.startswith("1:"):
                break  # A second worker's trace.
            trace.append(parse_state(message.text))
    _, _, initial_state = error.text.partition("the initial state:\n")
    return trace or ([parse_state(initial_state)] if initial_state else [])


def _is_remark(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(("Parsing file", "Semantic processing"))


def _brief(text: str) -> str:
    text = " ".join(_BOILERPLATE.sub("", text).split())
    return text if len(text) <= 600 else f"{text[:600]}…"
