"""`xval doctor`: what is installed, and how to mend it."""

from collections.abc import Callable

import click

from xval.engines.tlc import container
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.files import cache_dir
from xval.system.toolchains.java import CannotStart, find_java, installed_java
from xval.system.toolchains.lean import DEFAULT_TOOLCHAIN, install_lean, installed_lean, is_fallback
from xval.system.toolchains.tlc import install_tlc, installed_tlc

_FALLBACK = "; a fallback, which `xval doctor --install` replaces once the release can be reached"


@click.command("doctor")
@click.option("--install", is_flag=True, help="Install what is missing, and replace fallbacks.")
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
        raise Incomplete("some tools are missing or cannot start")


def _show(tool: str, describe: Callable[[], str], lacking: str = "missing") -> bool:
    try:
        status, detail = "ok", describe()
    except Incomplete as error:
        processes.raise_if_stopping()
        status, detail = "broken" if isinstance(error, CannotStart) else lacking, str(error)
    click.echo(f"{tool:<8}{status:<9}{detail}")
    return status == "ok"


def _absent() -> Incomplete:
    return Incomplete("`xval doctor --install` installs it, as does the first run that needs it")


def _describe_java(install: bool) -> str:
    if not (java := find_java() if install else installed_java()):
        raise _absent()
    return f"Java {java.version} at {java.path}"


def _describe_tlc(install: bool) -> str:
    if not (jar := install_tlc() if install else installed_tlc()):
        raise _absent()
    return f"{jar.build} at {jar.path}{_FALLBACK if jar.is_fallback else ''}"


def _describe_lean(install: bool, toolchain: str) -> str:
    if not (lean := install_lean(toolchain) if install else installed_lean(toolchain)):
        raise _absent()
    return f"Lean {lean.version} at {lean.bin_dir}{_FALLBACK if is_fallback(lean) else ''}"


def _describe_docker() -> str:
    try:
        client = container.connect()
        if pulled := container.has_image(client, container.DEFAULT_IMAGE):
            container.require_working(client, container.DEFAULT_IMAGE)
    except Incomplete as error:
        raise Incomplete(f"{error}. TLC runs on a local JVM instead") from error
    state = "works" if pulled else "is pulled when first needed"
    return f"the default image, {container.DEFAULT_IMAGE}, {state}"
