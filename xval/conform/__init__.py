"""Checks that a log from an implementation is a behaviour of a spec."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NotRequired, TypedDict

from translator import ir
from translator.ir.instances import describe
from xval.checks.choosing import choose_instance
from xval.conform.events import EventReader
from xval.conform.files import LogFile, text_of
from xval.conform.itf import ItfTrace, read_itf
from xval.conform.reasons import Reason, located, reasons_for
from xval.conform.run import Run, read_as_steps_or_states
from xval.conform.steps import Steps
from xval.conform.tracker import Tracker, Watch
from xval.engines.cpython import Fault, Machine
from xval.engines.graph.allowance import Stop
from xval.project.log_settings import LogSettings
from xval.reports.results import Verdict
from xval.system.errors import UsageError
from xval.system.limits import Limits


class Conformance(TypedDict):
    """`file`, `line` and `text` say where the check ended early; in ITF, `position` does."""

    verdict: Verdict
    message: str
    spec: str
    instance: str
    events: int
    """How many lines were explained."""
    skipped: int
    most_states: int
    ignored: list[str]
    not_compared: list[str]
    left_out: list[str]
    """The arguments that some line did not give."""
    notes: list[str]
    file: NotRequired[str]
    line: NotRequired[int]
    position: NotRequired[int]
    text: NotRequired[str]
    reasons: list[Reason]


@contextmanager
def _young_garbage_only() -> Iterator[None]:
    """A full collection would go through all of a spec's history, again and again."""
    before = gc.get_threshold()
    gc.set_threshold(100_000, 2**30)
    try:
        yield
    finally:
        gc.set_threshold(*before)


@_young_garbage_only()
def check_logs(
    spec: ir.Spec,
    files: Sequence[LogFile],
    settings: LogSettings,
    limits: Limits,
    assigned: Mapping[str, object] | None = None,
) -> Conformance:
    """The files are one run, unless they are ITF or the settings say otherwise.

    `assigned` has parameters that outrank the settings' and a trace's own. Raises `UsageError` at
    a line that cannot be read.
    """
    watch = Watch(replace(limits, states=settings.max_states))
    check = _Check(spec, settings, watch, assigned or {})
    merged = []
    for file in files:
        if trace := read_itf(file):
            check.run([file], trace)
        elif settings.separately:
            check.run([file], None)
        else:
            merged.append(file)
        if check.result["verdict"] == "fail":
            return check.result
    if merged:
        check.run(merged, None)
    return check.result


class _Check:
    """`result` adds up the runs, and has the message of the first one with the worst verdict."""

    def __init__(
        self, spec: ir.Spec, settings: LogSettings, watch: Watch, assigned: Mapping[str, object]
    ) -> None:
        self._spec = spec
        self._settings = settings
        self._watch = watch
        self._assigned = assigned
        self._is_itf = False
        self._run: Run | None = None
        self.result = Conformance(
            verdict="pass",
            message="the log is a behaviour of the spec",
            spec=spec.key,
            instance="",
            events=0,
            skipped=0,
            most_states=0,
            ignored=[],
            not_compared=[],
            left_out=[],
            notes=[],
            reasons=[],
        )

    def run(self, files: Sequence[LogFile], trace: ItfTrace | None) -> None:
        settings, result = self._settings, self.result
        if trace and trace.stated:
            # xval writes the spec's own names and numbers, whatever the project's programs do.
            settings = LogSettings()
        instance = self._instance(trace)
        machine = Machine(self._spec, instance)
        machine.on_many_tries = self._watch.check
        steps = Steps(machine)
        is_reduced = trace is not None and trace.stated.endswith("reduced")
        reader = EventReader(steps, settings, all_compared=is_reduced)
        if result["verdict"] == "pass":
            result["instance"] = describe(self._spec, instance)
        self._is_itf, self._run = trace is not None, None
        try:
            self._watch.check()
            tracker = Tracker(steps, self._watch, logs_every_step=self._is_itf)
            if tracker.states:
                self._run = Run(tracker, self._watch)
                self._follow(self._run, files, trace, reader)
            else:
                self._no_initial_state(instance)
        except Stop as stop:
            self._end_here("incomplete", str(stop))
        except Fault as fault:
            reason = located(
                Reason(kind="exception", message=fault.message), self._spec, fault.location
            )
            self._end_here("fail", "the spec itself raises an exception", [reason])
        if self._run:
            result["events"] += self._run.explained
            result["notes"] += [it for it in self._run.notes if it not in result["notes"]]
        result["skipped"] += sum(file.skipped for file in files)
        result["most_states"] = self._watch.most_states
        result["ignored"] = sorted({*result["ignored"], *reader.spelling.ignored})
        result["not_compared"] = sorted({*result["not_compared"], *reader.spelling.not_compared})
        result["left_out"] = sorted({*result["left_out"], *(() if trace else reader.left_out)})

    def _instance(self, trace: ItfTrace | None) -> ir.Instance:
        if trace and trace.stated and not self._assigned:
            return trace.instance(self._spec)
        reduce = (
            trace.stated.endswith("reduced") if trace and trace.stated else self._settings.reduce
        )
        values = {**self._settings.set, **self._assigned} or None
        try:
            return replace(choose_instance(self._spec, values, reduce=reduce), reduce=reduce)
        except ValueError as error:
            flag = "--reduce" if reduce and self._spec.reduction is None else "--set"
            raise UsageError(f"{flag}: {error}") from None

    def _follow(
        self, run: Run, files: Sequence[LogFile], trace: ItfTrace | None, reader: EventReader
    ) -> None:
        states_only = False
        if trace:
            is_explained = run.follow(trace.entries(reader))
        else:
            entries = [file.entries(reader, self._watch.check) for file in files]
            streams, states_only = read_as_steps_or_states(entries, self._settings)
            if len(files) > 1:
                is_explained = run.merge(list(zip(files, streams, strict=True)))
            else:
                is_explained = run.follow(streams[0])
        if states_only and run.at:
            run.notes.append("read as a log of states: any one step may lie between two lines")
        if not is_explained:
            assert run.at
            event, tracker = run.at[0], run.tracker
            may_be_late = states_only and not event.action and not event.after_any_step
            if may_be_late and tracker.after(tracker.states, event.following_any_step()):
                run.notes.append(
                    "a file's first state must be reached without a step. If the program logs only "
                    "after each step, give --late-start"
                )
            run.notes += reader.spelling.legend()
            message = f"no behaviour of the spec explains this {'state' if trace else 'line'}"
            self._end_here("fail", message, reasons_for(event, tracker))
            return
        for file in files:
            if end := file.early_end:
                self._end("incomplete", end.message, file, end.number, end.line)
        for file in files:
            if not file.has_content:
                self._end("incomplete", _why_nothing(file, is_alone=len(files) == 1), file)

    def _no_initial_state(self, instance: ir.Instance) -> None:
        start = self._spec.initial
        message = f"{start.name} is not enabled for any choice of its arguments"
        reason = located(Reason(kind="initial", message=message), self._spec, start.location)
        cause = f"the spec has no initial state with {describe(self._spec, instance)}"
        self._end("fail", f"{cause}, so it explains no log", reasons=[reason])

    def _end_here(self, verdict: Verdict, message: str, reasons: Sequence[Reason] = ()) -> None:
        if self._run and self._run.at:
            self._end(verdict, message, *self._run.at[2:], reasons=reasons)
        else:
            self._end(verdict, message, reasons=reasons)

    def _end(
        self,
        verdict: Verdict,
        message: str,
        file: LogFile | None = None,
        number: int | None = None,
        line: bytes = b"",
        reasons: Sequence[Reason] = (),
    ) -> None:
        result = self.result
        if result["verdict"] in (verdict, "fail"):
            return
        result["verdict"], result["message"], result["reasons"] = verdict, message, list(reasons)
        result.pop("file", None)
        result.pop("line", None)
        result.pop("position", None)
        result.pop("text", None)
        if file:
            result["file"] = file.name
        if number is not None:
            result["position" if self._is_itf else "line"] = number
        if line:
            result["text"] = text_of(line)


def _why_nothing(file: LogFile, is_alone: bool) -> str:
    is_empty = not any(map(text_of, file.first_lines))
    cause = "the log is empty" if is_empty else "no line reports a step or a value to compare"
    if is_alone:
        return f"{cause}, so nothing was checked"
    return f"{cause}. If this node took no step, leave its file out"
