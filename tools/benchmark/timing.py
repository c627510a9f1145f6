"""Timing whole processes."""

import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from xval.system.toolchains import find_java, find_tlc

ROOT = Path(__file__).parents[2]
XVAL = [str(Path(sys.executable).with_name("xval"))]

Command = Sequence[str | Path]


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


def against_the_first(runs: dict[str, Callable[[], Cost]], repeat: int) -> Iterator[str]:
    costs = side_by_side(runs, repeat)
    peer = next(iter(costs.values()))
    for name, cost in costs.items():
        yield f"  {name:<42}{cost!s:<20}{peer.seconds / cost.seconds:6.2f} x"


def timed(cwd: Path, expect: object, *commands: Command) -> Callable[[], Cost]:
    return lambda: measure(commands, cwd, str(expect))


def plain_tlc(module: str, configuration: str, workers: int = 2) -> Command:
    java: Command = [find_java().path, "-XX:+UseParallelGC", "-cp", find_tlc().path, "tlc2.TLC"]
    return [*java, "-deadlock", "-workers", str(workers), "-config", configuration, module]
