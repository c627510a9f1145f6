"""Chooses where TLC runs."""

from typing import Literal

from xval.engines.tlc.local import LocalRunner
from xval.engines.tlc.runner import TlcRunner
from xval.system import processes
from xval.system.console import announce
from xval.system.errors import Incomplete
from xval.system.toolchains.java import find_java
from xval.system.toolchains.tlc import find_tlc

Runtime = Literal["auto", "container", "local"]


def choose_runner(runtime: Runtime = "auto", image: str | None = None) -> TlcRunner:
    """Install what is missing. Only "auto" falls back from the container to a local JVM."""
    jar = find_tlc()
    if runtime == "local":
        return LocalRunner(jar, find_java())
    from xval.engines.tlc import container

    image = image or container.DEFAULT_IMAGE
    try:
        client = container.connect()
        container.obtain_image(client, image)
        container.remove_abandoned(client)
        container.require_working(client, image)
        return container.ContainerRunner(jar, client, image)
    except Incomplete as error:
        processes.raise_if_stopping()
        if runtime == "container":
            advice = "Start a working engine, set DOCKER_HOST, or pass --tlc local."
            raise Incomplete(f"TLC cannot run in a container: {error}. {advice}") from error
        if not isinstance(error, container.NoEngine):
            announce(f"Running TLC on a local JVM: {error}")
        return LocalRunner(jar, find_java(), why=str(error))
