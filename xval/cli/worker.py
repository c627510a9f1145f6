"""`xval worker`: lend this machine to a distributed check."""

import math
import os

import click

from xval.engines.tlc.distributed import DEFAULT_PORT, work_for
from xval.system.limits import Limits


@click.command("worker")
@click.argument("host")
@click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, show_default=True)
@click.option("--threads", type=click.IntRange(1), help="By default, one for each core.")
@click.option(
    "--max-memory",
    type=click.IntRange(1),
    default=Limits().memory_mb,
    show_default=True,
    metavar="MB",
)
@click.option(
    "--wait",
    type=click.FloatRange(0),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for the server to start.",
)
def command(host: str, port: int, threads: int | None, max_memory: int, wait: float) -> None:
    """Work on the distributed check that HOST serves, until it ends.

    There is no authentication in either direction: use a network that you trust.
    """
    limits = Limits(seconds=math.inf, memory_mb=max_memory)
    work_for(host, port, threads=threads or os.cpu_count() or 1, wait_seconds=wait, limits=limits)
    click.echo("The check has ended; the server has the result.")
