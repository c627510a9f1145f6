"""Time xval against TLC and Spin on the same work, as whole processes, side by side.

python -m tools.benchmark [--repeat N] [--only PART]...

Results are never taken from xval's cache, except in the rows that say so. The rows against Spin
need `spin` and `gcc`. Every run must pass and find the expected states, or the benchmark stops.
"""

import compileall
import os
import tempfile
from pathlib import Path

import click

from tools.benchmark.commands import commands, examples
from tools.benchmark.peers import peers
from tools.benchmark.scale import scale
from tools.benchmark.timing import ROOT, XVAL, measure
from xval.system.toolchains import find_java, find_tlc

PARTS = {"peers": peers, "commands": commands, "examples": examples, "scale": scale}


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
