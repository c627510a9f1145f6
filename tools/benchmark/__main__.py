"""Time xval against TLC and Spin on the same work, as whole processes, side by side.

python -m tools.benchmark [--repeat N] [--only PART]... [--tla-examples DIR]

Results are never taken from xval's cache, except in the rows that say so. The rows against Spin
need `spin` and `gcc`. Every run must pass and find the expected states, or the benchmark stops.
"""

import compileall
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from tools.benchmark.commands import commands, examples
from tools.benchmark.peers import peers, spin
from tools.benchmark.published import published, raft
from tools.benchmark.scale import scale
from tools.benchmark.timing import ROOT, XVAL, measure
from xval.system.toolchains import find_java, find_tlc

PARTS: dict[str, Callable[[Path, int], Iterator[str]]] = {
    part.__name__: part for part in (peers, spin, published, raft, commands, examples, scale)
}


@click.command(help=__doc__)
@click.option("--repeat", type=click.IntRange(min=1), default=3, show_default=True)
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)))
@click.option(
    "--tla-examples",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A checkout of tlaplus/Examples, for the hand-written peers of the published models.",
)
def main(repeat: int, only: tuple[str, ...], tla_examples: Path | None) -> None:
    parts = PARTS.copy()
    parts["published"] = partial(published, checkout=tla_examples)
    click.echo(f"{find_tlc().build}, Java {find_java().version}, {os.cpu_count()} cores")
    # What is built once per installation: bytecode, the explorer's runtime and the like.
    for package in ("xval", "translator", "lean_bridge"):
        compileall.compile_dir(ROOT / package, quiet=1)
    measure(
        [[*XVAL, "check", ROOT / "specs" / "raymond.py", "--safety", "--no-cache"]], ROOT, "pass"
    )
    for name in only or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            for line in parts[name](Path(scratch), repeat):
                click.echo(line)


if __name__ == "__main__":
    main()
