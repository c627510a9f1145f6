"""The option that fetches an upstream checkout, for the commands that take one."""

from pathlib import Path

import click

from xval.cli.options import Command, upstream_option
from xval.project.audit import recorded_upstream
from xval.project.project import Project
from xval.project.snapshot import read_snapshot
from xval.system.errors import UsageError


def checkout_options(command: Command) -> Command:
    fetch_option = click.option(
        "--fetch-upstream",
        is_flag=True,
        help="Fetch the recorded upstream commit into the cache, and use that checkout.",
    )
    return upstream_option(fetch_option(command))


def with_checkout(project: Project, upstream: Path | None, fetch: bool) -> Project:
    if fetch and upstream:
        raise UsageError("give either --upstream or --fetch-upstream")
    if fetch:
        from xval.project.checkout import fetch_checkout

        upstream = fetch_checkout(recorded_upstream(read_snapshot(project)), project.root)
    return project.overridden(upstream=upstream)
