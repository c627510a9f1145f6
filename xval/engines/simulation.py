"""Seeded random runs in compiled code, on every core."""

import threading
from collections import Counter
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from translator import ir
from translator.immutable import immutable
from xval.engines.explorer.driver import CompiledGraph, Ending
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.graph.watchlist import watchlist_for
from xval.system import processes

BLOCK = 250
"""How many runs a thread takes at a time."""
MOST_INITIAL_STATES = 100_000
HEAP_MB = 64
"""Values pile up as runs go on, so past this a thread starts with a new heap."""


@immutable()
class Effort:
    runs: int = 100_000
    depth: int = 100
    seed: int = 0


@dataclass
class Sample:
    """`ending` is of the first run that broke a claim or raised. `taken` counts steps by action."""

    runs: int = 0
    taken: Counter[str] = field(default_factory=Counter)
    ending: Ending | None = None
    stopped: str | None = None


def simulate(
    spec: ir.Spec,
    instance: ir.Instance,
    claims: Collection[str],
    effort: Effort,
    allowance: Allowance,
    threads: int,
) -> Sample:
    """The result depends on the seed, and not on the threads, unless a limit is hit."""
    watchlist = watchlist_for(spec, claims)
    allowance = allowance.with_limits(replace(allowance.limits, states=MOST_INITIAL_STATES))
    blocks, lock = iter(range(0, effort.runs, BLOCK)), threading.Lock()
    done: dict[int, tuple[dict[str, int], Ending | None]] = {}
    over, sample = threading.Event(), Sample()

    def work() -> None:
        starts = None
        while not over.is_set():
            with lock:
                if (first := next(blocks, None)) is None:
                    return
            if starts is None or starts.megabytes > min(
                HEAP_MB, allowance.limits.memory_mb // (4 * threads)
            ):
                starts = CompiledGraph(spec, instance, watchlist, allowance, 1).initial_states()
            numbers = range(first, min(first + BLOCK, effort.runs))
            done[first] = starts.run_randomly(numbers, effort.seed, effort.depth)
            if done[first][1]:
                over.set()

    with ThreadPoolExecutor(threads) as pool:
        try:
            for future in [pool.submit(work) for _ in range(threads)]:
                future.result()
        except Stop as stop:
            sample.stopped = str(stop)
        finally:
            over.set()
    processes.raise_if_stopping()
    for first, (taken, ending) in sorted(done.items()):
        sample.taken.update(taken)
        sample.runs += (ending.run + 1 if ending else min(first + BLOCK, effort.runs)) - first
        if ending:
            sample.ending = ending
            break
    return sample
