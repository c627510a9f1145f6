"""Lean's side of a comparison."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lean_bridge import Package
from translator import ir
from translator.ir.questions import Question, restricted_claims, shared_questions
from translator.lean.decoding import decode
from translator.lean.probe import Case, probe_script
from xval.cross.rows import Answer, Observed, Row
from xval.engines.traces import Arguments, State, Step
from xval.system.errors import Incomplete

_LIMITS = re.compile(
    r"maximum recursion depth|deep recursion|stack overflow|deterministic\)? timeout"
    r"|excessive memory|out of memory",
    re.IGNORECASE,
)


class Rejected(Exception):
    """Lean found an error in generated text."""


def raise_if_limit(said: str) -> None:
    """Lean reports its own limits as errors, which then cause others. None shows a difference."""
    for line in said.splitlines():
        if _LIMITS.search(line):
            raise Incomplete(f"it reached one of its own limits: {line.strip()[:600]}")


def lean_questions(spec: ir.Spec) -> list[Question]:
    restricted = restricted_claims(spec)
    return [
        *shared_questions(spec),
        *(Question(it, "holds") for it in (*spec.assumptions, *restricted)),
        *(Question(it, "allows") for it in restricted),
    ]


def ask_lean(spec: ir.Spec, cases: Sequence[Case], package: Package) -> list[Observed]:
    """The generated modules and the probe's library must be built."""
    questions = lean_questions(spec)
    reports = run_probe(probe_script(spec, questions, cases), package)
    return [
        read_report(spec, questions, report, sampled=case.walks)
        for case, report in zip(cases, reports, strict=True)
    ]


def run_probe(script: str, package: Package) -> list[list[Any]]:
    """The lines of each report."""
    with TemporaryDirectory(prefix="xval-") as folder:
        source, output = Path(folder, "Probe.lean"), Path(folder, "reports")
        source.write_text(script, "utf-8")
        finished = package.run_script(source, [str(output)])
        said = finished.output.replace(str(source), source.name).strip()
        if finished.returncode:
            raise_if_limit(said)
        if finished.returncode == 1 and not output.exists():
            raise Rejected(said)
        if finished.returncode:
            raise Incomplete(f"Lean ended with exit code {finished.returncode}: {said[-600:]}")
        return read_reports(output)


def read_reports(output: Path) -> list[list[Any]]:
    *reports, _ = output.read_text("utf-8").split("null\n")
    return [list(map(json.loads, it.splitlines())) for it in reports]


def read_report(
    spec: ir.Spec, questions: Sequence[Question], lines: Sequence[Any], *, sampled: bool
) -> Observed:
    of_states = [it for it in questions if not it.is_about_steps]
    of_steps = [it for it in questions if it.is_about_steps]

    def values(data: Iterable[Any], typed: Iterable[ir.Expr]) -> State | Arguments:
        return tuple(decode(it, of.type) for it, of in zip(data, typed, strict=True))

    def answers(question: Question, data: Any, step: Step | None = None) -> Iterator[Answer]:
        for args, value in data:
            yield Answer(values(args, question.declaration.args), bool(value), step)

    rows = []
    for encoded, given, moves in lines[1:]:
        state = values(encoded, spec.variables)
        found = {
            it: frozenset(answers(it, data)) for it, data in zip(of_states, given, strict=True)
        }
        found |= dict.fromkeys(of_steps, frozenset())
        rows.append(Row(state, found))
        for (position, *args), successor, across in moves:
            action, after = spec.actions[position], values(successor, spec.variables)
            step = Step(action.name, values(args, action.args))
            rows[-1].steps.append((step, after))
            for question, data in zip(of_steps, across, strict=True):
                if question.role == "allows" or after != state:
                    found[question] |= set(answers(question, data, step))
    initial = frozenset(values(it, spec.variables) for it in lines[0]["initial"])
    return Observed("lean", initial, rows, sampled)
