"""`xval doctor`: what is installed, and how to mend it."""

from collections.abc import Callable

import click

from xval.engines.tlc import container
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.files import cache_dir
from xval.system.toolchains.java import find_java, installed_java
from xval.system.toolchains.lean import DEFAULT_TOOLCHAIN, find_lean, installed_lean
from xval.system.toolchains.tlc import FALLBACK_SHA256, find_tlc, installed_tlc


@click.command("doctor")
@click.option("--install", is_flag=True, help="Install what is missing in the user's cache.")
@click.option(
    "--lean",
    "toolchain",
    default=DEFAULT_TOOLCHAIN,
    show_default=True,
    metavar="TOOLCHAIN",
    help="The Lean to look for, as in a lean-toolchain file.",
)
def command(install: bool, toolchain: str) -> None:
    """Show which tools are installed, and how to get those that are not."""
    click.echo(f"Cache   ok       {cache_dir()}")
    present = [
        _show("Java", lambda: _describe_java(install)),
        _show("TLC", lambda: _describe_tlc(install)),
        _show("Lean", lambda: _describe_lean(install, toolchain)),
    ]
    _show("Docker", _describe_docker, lacking="optional")
    if not all(present):
        raise Incomplete("some tools are missing")


def _show(tool: str, describe: Callable[[], str], lacking: str = "missing") -> bool:
    try:
        status, detail = "ok", describe()
    except Incomplete as error:
        processes.raise_if_stopping()
        status, detail = lacking, str(error)
    click.echo(f"{tool:<8}{status:<9}{detail}")
    return status == "ok"


def _absent() -> Incomplete:
    return Incomplete("`xval doctor --install` installs it, as does the first run that needs it")


def _describe_java(install: bool) -> str:
    if not (java := find_java() if install else installed_java()):
        raise _absent()
    return f"Java {java.version} at {java.path}"


def _describe_tlc(install: bool) -> str:
    if not (jar := find_tlc() if install else installed_tlc()):
        raise _absent()
    advice = "; delete it to try for v1.7.4 again" if jar.sha256 == FALLBACK_SHA256 else ""
    return f"{jar.build} at {jar.path}{advice}"


def _describe_lean(install: bool, toolchain: str) -> str:
    if not (lean := find_lean(toolchain) if install else installed_lean(toolchain)):
        raise _absent()
    return f"Lean {lean.version} at {lean.bin_dir}"


def _describe_docker() -> str:
    try:
        pulled = container.has_image(container.connect(), container.DEFAULT_IMAGE)
    except Incomplete as error:
        raise Incomplete(f"{error}. Without one, TLC runs on a local JVM") from error
    state = "is present" if pulled else "is pulled when first needed"
    return f"the default image, {container.DEFAULT_IMAGE}, {state}"
