"""Time xval against TLC and Spin on the same work, as whole processes, side by side.

python -m tools.benchmark [--repeat N] [--only peers|commands|scale]...

Results are never taken from xval's cache, except in the row that says so. The rows against Spin
need `spin` and `gcc`. Every run must pass and find the expected states, or the benchmark stops.
"""

import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from translator import tla
from translator.frontend import compile_spec
from translator.instances import bind
from xval import graph
from xval.limits import Limits
from xval.toolchains import find_java, find_tlc

ROOT = Path(__file__).parents[1]
BASELINE = ROOT / "tools" / "baseline"
XVAL = [str(Path(sys.executable).with_name("xval"))]

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    name: str
    module: str
    spec: str
    values: dict[str, object]
    claims: tuple[str, ...]
    states: int
    reduced_states: int = 0


RA_SAFETY = ("mutual_exclusion_safety", "permission_order")
RAYMOND_SAFETY = ("mutual_exclusion_safety", "privilege_conservation_invariant")
RA, RAYMOND = ("RicartAgrawala", "ricart_agrawala"), ("Raymond", "raymond")
CHAIN = [0, 0, 1, 2]
ROWS = [
    Row("ra-safety", *RA, {"nodes": 2, "budget": 6}, RA_SAFETY, 562_487, 178),
    Row(
        "raymond-safety", *RAYMOND, {"toward": CHAIN, "budget": 2}, RAYMOND_SAFETY, 884_318, 14_520
    ),
    Row(
        "ra-liveness",
        *RA,
        {"nodes": 3, "budget": 1},
        (*RA_SAFETY, "node_eventually_enters"),
        19_599,
    ),
    Row(
        "raymond-liveness",
        *RAYMOND,
        {"toward": CHAIN, "budget": 1},
        (*RAYMOND_SAFETY, "starvation_freedom_under_liveness"),
        22_383,
    ),
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


# A child's peak memory starts at its parent's, so a process with nothing loaded does the measuring.
STOPWATCH = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - started} {usage.ru_maxrss}", end="")
sys.exit(status != 0)
"""


def measure(commands: Sequence[Command], cwd: Path, expect: str) -> Cost:
    """One after another. The memory is that of the largest single process."""
    total, peak, output = 0.0, 0, ""
    for command in commands:
        done = subprocess.run(
            [sys.executable, "-S", "-c", STOPWATCH, *command],
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode:
            raise click.ClickException(f"{' '.join(map(str, command))} failed:\n{done.stdout}")
        output, _, figures = done.stdout.rpartition("\n")
        seconds, memory = figures.split()
        total, peak = total + float(seconds), max(peak, int(memory))
    if expect not in output.replace(",", ""):
        raise click.ClickException(f"expected {expect!r} in:\n{output}")
    return Cost(total, peak / (1 << (20 if sys.platform == "darwin" else 10)))


def side_by_side(runs: dict[str, Callable[[], Cost]], repeat: int) -> dict[str, Cost]:
    """Medians of interleaved runs, so that drift in the machine's speed falls on all alike."""
    samples = [{name: run() for name, run in runs.items()} for _ in range(repeat)]
    return {
        name: Cost(
            statistics.median(it[name].seconds for it in samples),
            max(it[name].megabytes for it in samples),
        )
        for name in runs
    }


def timed(cwd: Path, expect: object, *commands: Command) -> Callable[[], Cost]:
    return lambda: measure(commands, cwd, str(expect))


def plain_tlc(module: str, configuration: str, workers: int = 2) -> Command:
    java: Command = [find_java().path, "-XX:+UseParallelGC", "-cp", find_tlc().path, "tlc2.TLC"]
    return [*java, "-deadlock", "-workers", str(workers), "-config", configuration, module]


def check(row: Row, engine: str, *, reduce: bool = False) -> Command:
    values = {k: v for k, v in row.values.items() if not (reduce and k == "budget")}
    flags = [it for name, value in values.items() for it in ("--set", f"{name}={value}")]
    flags += [it for claim in row.claims for it in ("--claim", claim)] + ["--reduce"] * reduce
    spec = ROOT / "specs" / f"{row.spec}.py"
    return [*XVAL, "check", spec, "--engine", engine, "--tlc", "local", "--no-cache", *flags]


def write_generated(row: Row, folder: Path) -> str:
    spec = compile_spec(ROOT / "specs" / f"{row.spec}.py")
    instance = bind(spec.parameters, row.values)
    found = graph.survey(spec, instance, row.claims, engine="explorer", limits=Limits())
    shape = tla.Shape(found.acyclic, found.ranges)
    model = tla.model(tla.machine_of(spec), instance, row.claims, shape=shape)
    folder.mkdir()
    for name, text in model.files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return model.name


def peers(scratch: Path, repeat: int) -> Iterator[str]:
    by_hand = Path(shutil.copytree(BASELINE, scratch / "baseline"))
    for row in ROWS:
        folder = scratch / row.name
        model = write_generated(row, folder)
        distinct, states = f" {row.states} distinct states", f"pass: {row.states} states"
        runs = {
            "TLC, hand-written": timed(by_hand, distinct, plain_tlc(row.module, f"{row.name}.cfg")),
            "TLC, generated": timed(folder, distinct, plain_tlc(model, f"{model}.cfg")),
            "xval check": timed(ROOT, states, check(row, "tlc")),
            "xval check --engine explorer": timed(ROOT, states, check(row, "explorer")),
        }
        for engine in ("tlc", "explorer") if row.reduced_states else ():
            reduced = f"pass: {row.reduced_states} states"
            runs[f"xval check --reduce --engine {engine}"] = timed(
                ROOT, reduced, check(row, engine, reduce=True)
            )
        if row.name == "raymond-safety" and shutil.which("spin") and shutil.which("gcc"):
            runs["Spin: generate, compile, search"] = timed(
                by_hand,
                "errors: 0",
                ["spin", "-a", "raymond.pml"],
                ["gcc", "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c"],
                ["./pan", "-w22"],
            )
        costs = side_by_side(runs, repeat)
        yield f"{row.name}, {row.states:,} states"
        for name, cost in costs.items():
            ratio = costs["TLC, hand-written"].seconds / cost.seconds
            yield f"  {name:<42}{cost!s:<20}{ratio:5.1f} x TLC"
        if spin := costs.get("Spin: generate, compile, search"):
            explorer = costs["xval check --engine explorer"]
            fixed = measure(
                [check(Row("", *RAYMOND, {"toward": [0], "budget": 1}, row.claims, 0), "explorer")],
                ROOT,
                "pass",
            )
            yield f"  explorer against Spin: {spin.seconds / explorer.seconds:.1f} x"
            whole, net = (
                it * (1 << 20) / row.states
                for it in (explorer.megabytes, explorer.megabytes - fixed.megabytes)
            )
            yield f"  explorer, bytes a state: {whole:.0f} in all, {net:.0f} beyond a 7-state check"


def commands(scratch: Path, repeat: int) -> Iterator[str]:
    (scratch / "Empty.tla").write_text(
        "---- MODULE Empty ----\nVARIABLE x\nInit == x = 0\nNext == x' = x\n====\n"
    )
    (scratch / "Empty.cfg").write_text("INIT Init\nNEXT Next\n")
    runs = {
        "TLC's start-up": timed(scratch, "No error", plain_tlc("Empty", "Empty.cfg")),
        "xval --help": timed(ROOT, "Usage", [*XVAL, "--help"]),
        "xval audit": timed(ROOT, "pass", [*XVAL, "audit"]),
        "xval generate": timed(ROOT, "up to date", [*XVAL, "generate"]),
        "xval run, all cached": timed(ROOT, "pass in", [*XVAL, "run"]),
    }
    runs["xval run, all cached"]()
    costs = side_by_side(runs, repeat)
    yield "commands, on the two bundled specs"
    for name, cost in costs.items():
        share = cost.seconds / next(iter(costs.values())).seconds
        yield f"  {name:<42}{cost!s:<20}{share:5.2f} of TLC's start-up"


def synthetic_project(folder: Path, specs: int, actions: int, top: int) -> Path:
    """Each spec counts up to `top` in two variables, by steps of `actions` kinds."""
    steps = "".join(
        f"    @action\n    def step_{k}(self) -> None:\n"
        f"        require((self.x + self.y) % {actions} == {k})\n"
        f"        if self.x < {top}:\n            self.x += 1\n"
        f"        else:\n            self.x, self.y = 0, (self.y + 1) % 10\n"
        f"    @invariant\n    def bound_{k}(self) -> bool:\n        return self.x <= {top + k}\n"
        for k in range(actions)
    )
    (folder / "specs").mkdir(parents=True)
    (folder / "pyproject.toml").write_text("[tool.xval]\nlean = false\n")
    for number in range(specs):
        (folder / "specs" / f"s{number}.py").write_text(
            f"from xval import *\nclass S{number}(Spec):\n    x: int\n    y: int\n"
            f"    @initial\n    def start(self) -> None:\n        self.x, self.y = 0, 0\n{steps}"
        )
    return folder


def scale(scratch: Path, repeat: int) -> Iterator[str]:
    explore: Command = [*XVAL, "check", "specs/s0.py", "--engine", "explorer", "--no-cache"]
    generate: Command = [*XVAL, "generate"]
    run: Command = [*XVAL, "run", "--only", "tlc", "--only", "cross", "--no-cache"]
    cases: list[tuple[str, Command, Callable[[int], tuple[int, int, int]]]] = [
        ("explorer, 100,000 states", explore, lambda k: (1, 3, 10_000 * k - 1)),
        ("explorer, 20 actions and claims", explore, lambda k: (1, 20 * k, 300)),
        ("generate, 20 actions and claims", generate, lambda k: (1, 20 * k, 300)),
        ("generate, 10 specs", generate, lambda k: (10 * k, 5, 9)),
        ("run, 20 actions and claims", run, lambda k: (1, 20 * k, 300)),
        ("run, 2 specs", run, lambda k: (2 * k, 5, 9)),
    ]
    yield "ten times the size"
    for number, (name, command, size) in enumerate(cases):
        folders = {str(k): synthetic_project(scratch / f"{number}-{k}", *size(k)) for k in (1, 10)}
        small, large = side_by_side(
            {k: timed(it, "", command) for k, it in folders.items()}, repeat
        ).values()
        growth = large.seconds / small.seconds
        yield f"  {name:<36}{small!s:<20}{large!s:<20}{growth:5.1f} x the time"
    for name, lines in (("conform, 50,000 lines", 50_000), ("conform, 500,000 lines", 500_000)):
        folder = synthetic_project(scratch / name, 1, 1, 10**6)
        log = (json.dumps({"action": "step_0", "state": {"x": k + 1}}) + "\n" for k in range(lines))
        (folder / "log.jsonl").write_text("".join(log))
        cost = measure([[*XVAL, "conform", "specs/s0.py", "log.jsonl"]], folder, "")
        yield f"  {name:<36}{cost}"


PARTS = {"peers": peers, "commands": commands, "scale": scale}


@click.command(help=__doc__)
@click.option("--repeat", type=click.IntRange(min=1), default=3, show_default=True)
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)))
def main(repeat: int, only: tuple[str, ...]) -> None:
    click.echo(f"{find_tlc().build}, Java {find_java().version}, {os.cpu_count()} cores")
    # What is built once per installation: bytecode, the explorer's runtime and the like.
    for package in ("xval", "translator", "lean_bridge"):
        compileall.compile_dir(ROOT / package, quiet=1)
    measure(
        [[*XVAL, "check", ROOT / "specs" / "raymond.py", "--safety", "--no-cache"]], ROOT, "pass"
    )
    for name in only or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            for line in PARTS[name](Path(scratch), repeat):
                click.echo(line)


if __name__ == "__main__":
    main()
