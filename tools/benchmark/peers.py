"""The two mutexes, against hand-written TLA+ and Promela."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.benchmark.timing import ROOT, XVAL, Command, against_the_first, plain_tlc, timed
from translator import ir, tla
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


def write_generated(
    spec: ir.Spec, instance: ir.Instance, claims: Sequence[str], folder: Path
) -> str:
    found = search.survey(
        spec, instance, claims, engine="explorer", limits=Limits(states=2 * 10**6)
    )
    shape = tla.Shape(found.acyclic, found.ranges)
    model = tla.model(tla.machine_of(spec), instance, claims, shape=shape)
    folder.mkdir()
    for name, text in model.files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return model.name


def peers(scratch: Path, repeat: int) -> Iterator[str]:
    by_hand = Path(shutil.copytree(BASELINE, scratch / "baseline"))
    for row in ROWS:
        folder = scratch / row.name
        spec = compile_spec(ROOT / "specs" / f"{row.spec}.py")
        model = write_generated(spec, bind(spec.parameters, row.values), row.claims, folder)
        distinct, states = f" {row.states} distinct states", f"pass: {row.states} states"
        runs = {
            "TLC, hand-written": timed(by_hand, distinct, plain_tlc(row.module, f"{row.name}.cfg")),
            "TLC, generated": timed(folder, distinct, plain_tlc(model, f"{model}.cfg")),
            "xval check --engine tlc": timed(ROOT, states, check(row, "tlc")),
            "xval check": timed(ROOT, states, check(row, "explorer")),
        }
        for engine in ("tlc", "explorer") if row.reduced_states else ():
            reduced = f"pass: {row.reduced_states} states"
            runs[f"xval check --reduce --engine {engine}"] = timed(
                ROOT, reduced, check(row, engine, reduce=True)
            )
        yield f"{row.name}, {row.states:,} states"
        yield from against_the_first(runs, repeat)


def spin(scratch: Path, repeat: int) -> Iterator[str]:
    """Spin has two invariants in each row."""
    if not (shutil.which("spin") and shutil.which("gcc")):
        yield "left out: the rows against Spin, which need spin and gcc"
        return
    promela = (BASELINE / "raymond.pml").read_text(encoding="utf-8")
    every_invariant = tuple(
        claim.name
        for claim in compile_spec(ROOT / "specs" / "raymond.py").claims
        if isinstance(claim, ir.Invariant)
    )
    for budget, states, table_bits in ((2, 884_318, 22), (3, 22_921_920, 26)):
        (scratch / "raymond.pml").write_text(promela.replace("BUDGET 2", f"BUDGET {budget}"))
        runs = {
            "Spin: generate, compile, search": timed(
                scratch,
                f" {states + 1} states stored",  # With the one before its initial step.
                ["spin", "-a", "raymond.pml"],
                ["gcc", "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c"],
                ["./pan", f"-w{table_bits}"],
            )
        }
        for name, claims in (("two invariants", RAYMOND_SAFETY), ("all", every_invariant)):
            row = Row(name, *RAYMOND, {"toward": CHAIN, "budget": budget}, claims, states)
            runs[f"xval check, {name}"] = timed(
                ROOT, f"pass: {states} states", check(row, "explorer")
            )
        yield f"raymond with budget {budget}, {states:,} states"
        yield from against_the_first(runs, repeat)
