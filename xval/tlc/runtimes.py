"""Chooses where TLC runs."""

from typing import Literal

from xval import processes
from xval.errors import Incomplete
from xval.tlc.local import LocalRunner
from xval.tlc.runner import TlcRunner
from xval.toolchains.java import find_java
from xval.toolchains.tlc import find_tlc

Runtime = Literal["auto", "container", "local"]


def choose_runner(runtime: Runtime = "auto", image: str | None = None) -> TlcRunner:
    """Install what is missing. Only "auto" falls back from the container to a local JVM."""
    jar = find_tlc()
    if runtime != "local":
        from xval.tlc import container

        image = image or container.DEFAULT_IMAGE
        try:
            client = container.connect()
            container.obtain_image(client, image)
            container.remove_abandoned(client)
            return container.ContainerRunner(jar, client, image)
        except Incomplete as error:
            processes.raise_if_stopping()
            if runtime == "container":
                raise Incomplete(f"TLC cannot run in a container: {error}") from error
    return LocalRunner(jar, find_java())
