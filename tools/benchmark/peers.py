"""The two mutexes, against hand-written TLA+ and Promela."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.benchmark.timing import ROOT, XVAL, Command, measure, plain_tlc, side_by_side, timed
from translator import tla
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.engines import search
from xval.system.limits import Limits

BASELINE = ROOT / "tools" / "baseline"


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


def check(row: Row, engine: str, *, reduce: bool = False) -> Command:
    values = {k: v for k, v in row.values.items() if not (reduce and k == "budget")}
    flags = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    flags += [word for claim in row.claims for word in ("--claim", claim)] + (
        ["--reduce"] if reduce else []
    )
    spec = ROOT / "specs" / f"{row.spec}.py"
    return [*XVAL, "check", spec, "--engine", engine, "--tlc", "local", "--no-cache", *flags]


def write_generated(row: Row, folder: Path) -> str:
    spec = compile_spec(ROOT / "specs" / f"{row.spec}.py")
    instance = bind(spec.parameters, row.values)
    found = search.survey(spec, instance, row.claims, engine="explorer", limits=Limits())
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
                megabytes * (1 << 20) / row.states
                for megabytes in (explorer.megabytes, explorer.megabytes - fixed.megabytes)
            )
            yield f"  explorer, bytes a state: {whole:.0f} in all, {net:.0f} beyond a 7-state check"
