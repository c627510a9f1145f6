"""Models that xval was not tuned on, against their modules in a checkout of tlaplus/Examples."""

import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from tools.benchmark.peers import write_generated
from tools.benchmark.timing import ROOT, XVAL, Command, against_the_first, plain_tlc, timed
from translator import ir
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind

MODELS = ROOT / "tools" / "benchmark" / "models"


class Published(NamedTuple):
    spec: str
    folder: str
    module: str
    states: int


PUBLISHED = [
    Published("paxos_commit", "transaction_commit", "PaxosCommit", 1_321_761),
    Published("lamport_mutex", "lamport_mutex", "MCLamportMutex", 724_274),
    Published("readers_writers", "ReadersWriters", "MC", 21_527),
    Published("token_ring", "ewd426", "TokenRing", 46_656),
    Published("simple_allocator", "allocator", "SimpleAllocator", 400),
]
FOUR_TERMS: dict[str, object] = {"servers": 3, "max_term": 4, "max_restarts": 0}
RAFT_STATES = 397_745
TLC_RUNS, XVAL_RUNS, DEPTH = 2000, 400_000, 100


def published(scratch: Path, repeat: int, checkout: Path | None = None) -> Iterator[str]:
    for row in PUBLISHED:
        path, distinct = MODELS / f"{row.spec}.py", f" {row.states} distinct states"
        spec = compile_spec(path)
        runs = {}
        if checkout:
            theirs = scratch / row.folder
            shutil.copytree(checkout / "specifications" / row.folder, theirs)
            # `-deadlock` says the same, and TLC 2.15 knows neither keyword.
            config = theirs / f"{row.module}.cfg"
            config.write_text(re.sub(r"(CHECK_DEADLOCK|ALIAS)\s+\w+", "", config.read_text()))
            runs["TLC, hand-written"] = timed(theirs, distinct, plain_tlc(row.module, config.name))
        folder = scratch / f"{row.spec}-generated"
        model = write_generated(spec, spec.instances[0], [it.name for it in spec.claims], folder)
        runs["TLC, generated"] = timed(folder, distinct, plain_tlc(model, f"{model}.cfg"))
        runs["xval check"] = timed(
            ROOT, f"pass: {row.states} states", [*XVAL, "check", path, "--no-cache"]
        )
        yield f"{row.spec}, {row.states:,} states"
        yield from against_the_first(runs, repeat)


def raft(scratch: Path, repeat: int) -> Iterator[str]:
    """It has no hand-written peer, so TLC gets the generated module."""
    spec = compile_spec(MODELS / "raft.py")
    claims = [it.name for it in spec.claims if not isinstance(it, ir.Witness)]
    values = {**FOUR_TERMS, "max_in_flight": 1}
    folder = scratch / "raft"
    model = write_generated(spec, bind(spec.parameters, values), claims, folder)
    runs = {
        "TLC": timed(folder, f" {RAFT_STATES} distinct", plain_tlc(model, f"{model}.cfg")),
        "xval check": timed(ROOT, f"pass: {RAFT_STATES} states", _raft("check", values)),
    }
    yield f"raft, {RAFT_STATES:,} states"
    yield from against_the_first(runs, repeat)

    values = {**FOUR_TERMS, "max_in_flight": 2, "bug": "figure8"}
    seconds = _seconds_until("failed leader_completeness", _raft("check", values))
    yield f"  the commit bug, with two messages in flight, is shown after {seconds:.1f} s"
    values = {"servers": 5, "bug": "forget_vote"}
    seconds = _seconds_until("failed election_safety", _raft("simulate", values))
    yield f"  simulation shows the forgotten vote on five servers after {seconds:.1f} s"

    folder = scratch / "five"
    model = write_generated(spec, bind(spec.parameters, {"servers": 5}), claims, folder)
    *java, module = plain_tlc(model, f"{model}.cfg")
    simulate: Command = [*java, "-simulate", f"num={TLC_RUNS}", "-depth", str(DEPTH), module]
    # TLC counts the successors that it does not take too, which flatters it.
    theirs = _rate(simulate, folder, r"(\d+) states checked")
    flags = ["--runs", str(XVAL_RUNS), "--depth", str(DEPTH), *(f"--claim={it}" for it in claims)]
    mine = _rate([*_raft("simulate", {"servers": 5}), *flags], ROOT, r"(\d+) steps in all")
    yield f"  steps a second on five servers: TLC {theirs:,.0f}; xval simulate {mine:,.0f}"
    yield f"  {mine / theirs:.1f} x"


def _raft(command: str, values: dict[str, object]) -> Command:
    flags = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    return [*XVAL, command, MODELS / "raft.py", "--no-cache", *flags]


def _seconds_until(line: str, command: Command) -> float:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        if not any(it.startswith(line) for it in process.stdout):
            raise click.ClickException(f"{' '.join(map(str, command))} did not print {line!r}")
        seconds = time.perf_counter() - started
        process.kill()
    return seconds


def _rate(command: Command, folder: Path, count: str) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    *_, steps = re.findall(count, done.stdout.replace(",", ""))
    return int(steps) / (time.perf_counter() - started)
