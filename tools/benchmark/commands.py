"""Each command, on the bundled specs and on the examples."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

from tools.benchmark.timing import ROOT, XVAL, Cost, measure, plain_tlc, side_by_side, timed

EXAMPLES = ROOT / "examples"
LARGE_INSTANCES = {
    "two_phase_commit.py --set managers=7": 296_448,
    "paxos.py --set acceptors=3 --set values=2 --set ballots=3 --claim agreement": 185_369,
    "chang_roberts.py --set rank=[8,7,6,5,4,3,2,1]": 50_152,
}
LOG_TREE = "0,0,0,1,1"


def commands(scratch: Path, repeat: int) -> Iterator[str]:
    (scratch / "Empty.tla").write_text(
        "---- MODULE Empty ----\nVARIABLE x\nInit == x = 0\nNext == x' = x\n====\n"
    )
    (scratch / "Empty.cfg").write_text("INIT Init\nNEXT Next\n")

    def init() -> Cost:
        return measure([[*XVAL, "init", mkdtemp(dir=scratch)]], scratch, "Next")

    # These also fill the cache.
    init()
    shards = [
        _saved(scratch / f"{k}.json", [*XVAL, "run", "--shard", f"{k}/2", "--json"]) for k in (1, 2)
    ]
    runs = {
        "TLC's start-up": timed(scratch, "No error", plain_tlc("Empty", "Empty.cfg")),
        "xval --help": timed(ROOT, "Usage", [*XVAL, "--help"]),
        "xval audit": timed(ROOT, "pass", [*XVAL, "audit"]),
        "xval generate": timed(ROOT, "up to date", [*XVAL, "generate"]),
        "xval run, all cached": timed(ROOT, "pass in", [*XVAL, "run"]),
        "xval prove --by-hand": timed(
            ROOT, "Claim", [*XVAL, "prove", "permission_order", "--by-hand"]
        ),
        "xval merge, 2 shards": timed(ROOT, "pass", [*XVAL, "merge", *shards]),
        "xval init, its checks cached": init,
        "xval mutate": timed(ROOT, "pass", [*XVAL, "mutate"]),
    }
    costs = side_by_side(runs, repeat)
    yield "commands, on the two bundled specs"
    for name, cost in costs.items():
        share = cost.seconds / next(iter(costs.values())).seconds
        yield f"  {name:<42}{cost!s:<20}{share:5.2f} of TLC's start-up"


def examples(scratch: Path, repeat: int) -> Iterator[str]:
    yield "the examples, on large instances: TLC, then the explorer"
    for instance, states in LARGE_INSTANCES.items():
        check = [*XVAL, "check", *instance.split(), "--tlc", "local", "--no-cache", "--engine"]
        runs = {
            engine: timed(EXAMPLES, f"pass: {states} states", [*check, engine])
            for engine in ("tlc", "explorer")
        }
        tlc, explorer = side_by_side(runs, repeat).values()
        yield f"  {instance}, {states:,} states"
        yield f"    {tlc!s:<20}{explorer!s:<20}{tlc.seconds / explorer.seconds:5.1f} x"
    yield "conform, on logs of the asyncio Raymond"
    cluster = [sys.executable, str(EXAMPLES / "raymond_tcp" / "cluster.py"), "--toward", LOG_TREE]
    conform = [*XVAL, "conform", "specs/raymond.py", "--set", f"toward=[{LOG_TREE}]"]
    for rounds in (200, 2000, 20_000):
        log = _saved(scratch / "log.jsonl", [*cluster, "--rounds", str(rounds)])
        for flags in ([], ["--reduce"]):
            name = " ".join([f"{len(log.read_bytes().splitlines()):,} lines", *flags])
            yield f"  {name:<42}{measure([[*conform, log, *flags]], ROOT, 'pass')}"


def _saved(path: Path, command: list[str]) -> Path:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    path.write_bytes(done.stdout)
    return path
