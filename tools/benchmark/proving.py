"""Run `xval prove` on each protocol in tools/protocols, and print what it proved and how fast.

python -m tools.benchmark.proving [NAME]... [--given | --inferred] [--no-lean]

Each protocol is tried with its lemmas given and with none; the two bundled mutexes only with
lemmas, since their specs state many. Every trial starts in a new project, with a cache that holds
xval's Lean library and nothing of any protocol. To resume a run, name its file with --results.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import click

from tools.benchmark.protocols import GIVEN, MUTEXES, PROTOCOLS, goals_of, make_project
from tools.benchmark.timing import XVAL
from translator import lean
from translator.frontend.compiler import compile_spec
from xval.prove import tasks
from xval.prove.child import call_in_child
from xval.prove.results import ClaimOutcome, ProveReport
from xval.system.errors import Incomplete
from xval.system.files import cache_dir
from xval.system.limits import Limits

PROVED = "proved"
WRITTEN = "written"


@dataclass(frozen=True)
class Trial:
    name: str
    given: bool
    no_lean: bool


@dataclass(frozen=True)
class Answer:
    outcome: str
    reason: str = ""
    found_lemmas: int = 0
    search_seconds: float | None = None


@dataclass(frozen=True)
class Row:
    trial: Trial
    answer: Answer
    given_lemmas: int
    wall_seconds: float
    cpu_seconds: float


def warm_cache() -> Path:
    """A cache in which only warm_up.py is ever proved. It is kept for the next run."""
    cache, toolchains = cache_dir() / "proving-benchmark", cache_dir() / "toolchains"
    if not cache.exists():
        toolchains.mkdir(parents=True, exist_ok=True)
        cache.mkdir()
        (cache / "toolchains").symlink_to(toolchains)
    answer = prove(_lay_out_warm_up(cache / "spec"), ["one_at_a_time"], int(Limits.seconds), cache)
    if answer.outcome != PROVED:
        raise click.ClickException(f"warm_up.py: {answer.outcome}: {answer.reason}")
    return cache


def _lay_out_warm_up(folder: Path) -> Path:
    """xval builds only the library modules that a proof names, so one Lean file names them all."""
    library = [Path(name) for name in lean.package_files([]) if name.startswith("Xval/Auto/")]
    imports = folder / "lean" / "WarmUp" / "Library.lean"
    imports.parent.mkdir(parents=True, exist_ok=True)
    imports.write_text("".join(f"import Xval.Auto.{it.stem}\n" for it in library), encoding="utf-8")
    return Path(shutil.copy(Path(__file__).with_name("warm_up.py"), folder))


def run_trial(trial: Trial, seconds: int, warm: Path | None) -> Row:
    """`warm` is the cache to start from. Only Lean needs one."""
    with tempfile.TemporaryDirectory() as scratch:
        project, cache = Path(scratch, "project"), Path(scratch, "cache")
        if warm:
            shutil.copytree(warm, cache, symlinks=True)
        path = make_project(project, trial.name + GIVEN if trial.given else trial.name)
        plain = compile_spec(path.with_stem(trial.name))
        given_lemmas = len(compile_spec(path).claims) - len(plain.claims)
        goals = goals_of(trial.name)
        started, cpu_before = time.perf_counter(), _cpu_of_children()
        if trial.no_lean:
            answer = write(path, goals, seconds)
        else:
            answer = prove(path, goals, seconds, cache)
        wall, cpu = time.perf_counter() - started, _cpu_of_children() - cpu_before
    return Row(trial, answer, given_lemmas, round(wall, 2), round(cpu, 2))


def prove(path: Path, goals: Sequence[str], seconds: int, cache: Path) -> Answer:
    claims = [f"--claim={name}" for name in goals]
    with subprocess.Popen(
        [*XVAL, "prove", path, *claims, "--json", f"--max-seconds={seconds}"],
        cwd=path.parent,
        env=os.environ | {"XVAL_CACHE_DIR": str(cache)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            output, progress = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired as late:
            process.terminate()  # Not kill: xval must stop its solvers and Lean.
            process.communicate()
            doing = _last_line((late.stderr or b"").decode(errors="replace"))
            return Answer("timed out", f"after {seconds} s, at: {doing}")
    return answer_in(output, progress, goals)


def answer_in(output: str, progress: str, goals: Sequence[str]) -> Answer:
    """What `xval prove --json` printed, on standard output and standard error."""
    try:
        report: ProveReport = json.loads(output)
        (spec,) = report["specs"]
        claims = {name: spec["claims"][name] for name in goals}
    except (ValueError, KeyError):
        return Answer("error", _last_line(progress) or _last_line(output))
    outcome, reason = _first_failure(claims) or (PROVED, "")
    return Answer(outcome, reason, len(spec["lemmas"]), spec["seconds"].get("search"))


def write(path: Path, goals: Sequence[str], seconds: int) -> Answer:
    """The steps of `xval prove` that come before Lean. They prove nothing."""
    limits, source = Limits(seconds=seconds), path.read_bytes()
    started = time.perf_counter()
    try:
        searching = partial(tasks.search, path, source, goals, {}, limits)
        found = call_in_child("the search", searching, limits, lambda words: None)
        spent = round(time.perf_counter() - started, 2)
        if not isinstance(found, tasks.Support):
            if any(it["status"] == "false" or "escape" in it for it in found.values()):
                outcome, reason = _first_failure(found) or ("error", "the search gave no answer")
                return Answer(outcome, reason, 0, spent)
            found = tasks.Support({}, [claim.name for claim in compile_spec(path).claims])
        writing = partial(tasks.write, path, source, goals, found, {}, ())
        proof = call_in_child("the writing of the proof", writing, limits, lambda words: None)
    except Incomplete as error:
        return Answer("not found", " ".join(str(error).split()))
    left = ", ".join(obligation.name for obligation in proof.open)
    return Answer("goals left" if left else WRITTEN, left, len(found.lemmas), spent)


def _first_failure(claims: Mapping[str, ClaimOutcome]) -> tuple[str, str] | None:
    for name, claim in claims.items():
        if claim["status"] != PROVED:
            return claim["status"], f"{name}: {' '.join(claim['detail'].split())}"
    return None


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def append_row(path: Path, row: Row) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(asdict(row)) + "\n")


def read_rows(path: Path) -> dict[Trial, Row]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    rows = (
        Row(**data | {"trial": Trial(**data["trial"]), "answer": Answer(**data["answer"])})
        for data in map(json.loads, lines)
    )
    return {row.trial: row for row in rows}


def table(rows: Sequence[Row]) -> Iterator[str]:
    """In Markdown. The summary is of the protocols alone, without the bundled mutexes."""
    yield "| Spec | Outcome | Lemmas given | Found | Search, s | Whole, s | CPU, s | Reason |"
    yield "|---|---|--:|--:|--:|--:|--:|---|"
    for row in rows:
        answer = row.answer
        times = map(_seconds, (answer.search_seconds, row.wall_seconds, row.cpu_seconds))
        cells = (row.trial.name, answer.outcome, row.given_lemmas, answer.found_lemmas, *times)
        reason = answer.reason.replace("|", "\\|")
        yield f"| {' | '.join(map(str, cells))} | {reason} |"
    protocols = [row for row in rows if row.trial.name not in MUTEXES]
    success = WRITTEN if rows[0].trial.no_lean else PROVED
    done = [row for row in protocols if row.answer.outcome == success]
    yield f"\n{success.capitalize()}: {len(done)} of {len(protocols)} protocols."
    if done:
        searching = statistics.median(row.answer.search_seconds or 0 for row in done)
        wall = statistics.median(row.wall_seconds for row in done)
        cpu = statistics.median(row.cpu_seconds for row in done)
        yield f"Medians of those: search {searching:.1f} s, whole {wall:.1f} s, CPU {cpu:.1f} s."


def _seconds(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


@click.command(help=__doc__)
@click.argument("names", metavar="[NAME]...", nargs=-1, type=click.Choice([*PROTOCOLS, *MUTEXES]))
@click.option("--given/--inferred", default=None, help="Only with lemmas, or only without.")
@click.option("--no-lean", is_flag=True, help="Write each proof, and do not check it.")
@click.option(
    "--max-seconds", type=click.IntRange(min=1), default=600, help="For each trial. [default: 600]"
)
@click.option(
    "--results",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Append to this file, and skip the trials that it has. [default: a new file]",
)
def main(
    names: tuple[str, ...],
    given: bool | None,
    no_lean: bool,
    max_seconds: int,
    results: Path | None,
) -> None:
    trials = [
        Trial(name, with_lemmas, no_lean)
        for with_lemmas in ((True, False) if given is None else (given,))
        for name in dict.fromkeys(names or (*PROTOCOLS, *MUTEXES))
        if with_lemmas or name not in MUTEXES
    ]
    if not trials:
        raise click.UsageError("the bundled mutexes are tried only with their lemmas given")
    results = results or Path(tempfile.mkdtemp(prefix="proving-"), "results.jsonl")
    results.touch()
    click.echo(f"Results go to {results}", err=True)
    rows = read_rows(results)
    left = [trial for trial in trials if trial not in rows]
    warm = None
    if left and not no_lean:
        click.echo("Warming up, which takes minutes when xval's Lean library is new", err=True)
        warm = warm_cache()
    for trial in left:
        row = rows[trial] = run_trial(trial, max_seconds, warm)
        append_row(results, row)
        label = f"{trial.name}, {'given' if trial.given else 'inferred'}"
        click.echo(f"{label}: {row.answer.outcome} in {row.wall_seconds:.0f} s", err=True)
    for with_lemmas, title in ((True, "Lemmas given"), (False, "Lemmas inferred")):
        if part := [rows[trial] for trial in trials if trial.given == with_lemmas]:
            click.echo("\n".join([f"\n{title}\n", *table(part)]))


if __name__ == "__main__":
    main()
