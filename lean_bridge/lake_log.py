"""Reading the output of `lake build --verbose --no-ansi`, which has no form made for programs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lean_bridge.errors import BadRequest
from lean_bridge.results import Build, Problem
from lean_bridge.toolchain import Finished

_JOB = re.compile(
    r"^([✔ℹ⚠✖]) \[\d+/\d+\]( \(Optional\))? (\w+) (.+?)(?: \([\d.]+m?s\))?$", re.MULTILINE
)
_SUMMARY = re.compile(
    r"^(?:Some required \w+ logged failures:|Build completed successfully)", re.MULTILINE
)
_ENTRY = re.compile(r"^(trace|info|warning|error): ", re.MULTILINE)
_PLACED = re.compile(r"(?:\./)*(.+?\.lean):(\d+):(\d+): (.*)", re.DOTALL)
_EXIT = re.compile(r"Lean exited with code (\d+)")
_UNKNOWN_MODULE = re.compile(r"^error: (unknown module .*)", re.MULTILINE)
_EXHAUSTED = re.compile(
    r"out of memory|excessive memory|bad_alloc|no space left|resource exhausted|quota exceeded",
    re.IGNORECASE,
)
# A module that Lake skipped because an import failed is shown as "Ran", with a tick.
_UP_TO_DATE_VERBS = ("Buil", "Replay", "Reus", "Fetch", "Unpack")


def ran_out(message: str) -> bool:
    """Whether the message blames memory or disk, and so says nothing of the proof."""
    return bool(_EXHAUSTED.search(message))


def progress_in(line: str) -> str | None:
    """What to tell a person of this line of Lake's, if it is about work that took time."""
    job = _JOB.fullmatch(line)
    is_news = job and (job[3] == "Built" or job[1] == "✖") and ":" not in job[4]
    return line[2:] if is_news else None


def read_build(finished: Finished, modules: Sequence[str]) -> Build:
    if unknown := _UNKNOWN_MODULE.search(finished.output):
        raise BadRequest(f"{unknown[1]}: no library of this package holds it")
    build = read_log(finished.output, modules)
    unexplained = not build.problems and (finished.returncode or build.failed)
    if not build.crashes and (unexplained or not _SUMMARY.search(finished.output)):
        return replace(build, crashes=(describe_exit("lake build", finished),))
    return build


def read_log(output: str, modules: Sequence[str]) -> Build:
    """What the log tells of each job, whether or not Lake got to its end."""
    up_to_date: dict[str, bool] = {}
    failed: list[str] = []
    problems: list[Problem] = []
    crashes: list[str] = []
    for icon, verb, name, log in _jobs(output):
        done = icon != "✖" and verb.startswith(_UP_TO_DATE_VERBS)
        up_to_date[name] = up_to_date.get(name, True) and done
        if icon in "⚠✖":
            failed.append(name)
            errors, crash = _read_failure(name, log)
            problems += errors
            crashes += crash
    built = sorted(name for name, done in up_to_date.items() if done and ":" not in name)
    return Build(
        built=tuple(built),
        failed=tuple(sorted({*failed, *(name for name in modules if name not in built)})),
        problems=tuple(sorted(problems, key=lambda problem: problem.module or "")),
        crashes=tuple(crashes),
    )


def describe_exit(program: str, finished: Finished) -> str:
    tail = "\n".join(finished.output.strip().splitlines()[-20:])
    return f"{program} stopped with exit code {finished.returncode} and no result\n{tail}".strip()


def _jobs(output: str) -> Iterator[tuple[str, str, str, str]]:
    fields = _JOB.split(output)[1:]
    for start in range(0, len(fields), 5):
        icon, optional, verb, name, log = fields[start : start + 5]
        if not optional:
            yield icon, verb, name, _SUMMARY.split(log)[0]


def _read_failure(module: str, log: str) -> tuple[list[Problem], list[str]]:
    """A failed job's problems, and the crash that ended it, if one did."""
    fields = _ENTRY.split(log)[1:]
    problems: list[Problem] = []
    notes: list[str] = []
    exit_code = None
    for level, text in zip(fields[::2], map(str.strip, fields[1::2]), strict=True):
        if level == "trace":
            continue
        if exited := _EXIT.fullmatch(text):
            exit_code = int(exited[1])
        elif level == "info" or ran_out(text):
            notes.append(text)
        elif placed := _PLACED.fullmatch(text):
            problems.append(Problem(placed[4], module, placed[1], int(placed[2]), int(placed[3])))
        else:
            problems.append(Problem(text, module))
    if problems and exit_code in (None, 1):
        return problems, []
    # Lake reports death by a signal as 128 plus its number.
    ending = (
        f"was killed by signal {exit_code - 128}" if exit_code and exit_code > 128 else "stopped"
    )
    return problems, ["\n".join([f"Lean {ending} while building {module}", *notes])]
