"""TLC in a container that has no network, no capabilities and nothing of the host's."""

import io
import signal
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import docker
import docker.errors
import docker.types
import urllib3
from docker.models.containers import Container

from xval.engines.tlc import jvm
from xval.engines.tlc.runner import Exit, Request, TlcRunner
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.toolchains.downloads import announce
from xval.system.toolchains.tlc import JAR, TlcJar

DEFAULT_IMAGE = "eclipse-temurin:21-jre"
LABEL = "xval"
# A volume of the container's own: an engine often cannot see the files of its client.
VOLUME = "/xval"
WORKING_FOLDER = f"{VOLUME}/run"
NOBODY = 65534
ENGINE_TIMEOUT_SECONDS = 30
# A run removes its container as soon as it stops, so one that has lain this long has no owner.
ABANDONED_AFTER = timedelta(minutes=10)

_ENGINE_ERRORS = (docker.errors.DockerException, OSError, urllib3.exceptions.HTTPError)


@contextmanager
def _talking_to_engine(failure: str) -> Iterator[None]:
    try:
        yield
    except docker.errors.APIError as error:
        raise Incomplete(f"the Docker engine refused: {error.explanation}") from error
    except _ENGINE_ERRORS as error:
        raise Incomplete(failure) from error


def connect() -> docker.DockerClient:
    with _talking_to_engine("no Docker engine answers; start one, or set DOCKER_HOST"):
        return docker.from_env(timeout=ENGINE_TIMEOUT_SECONDS)


def has_image(client: docker.DockerClient, image: str) -> bool:
    with _talking_to_engine("the Docker engine is gone"):
        try:
            client.images.get(image)
        except docker.errors.ImageNotFound:
            return False
    return True


def obtain_image(client: docker.DockerClient, image: str) -> None:
    if has_image(client, image):
        return
    announce(f"Pulling the image {image}")
    try:
        with _talking_to_engine("the Docker engine is gone"):
            for event in client.api.pull(image, stream=True, decode=True):
                processes.raise_if_stopping()
                if "error" in event:
                    raise Incomplete(event["error"])
    except Incomplete as error:
        raise Incomplete(f"cannot pull the image {image}: {error}") from error


def remove_abandoned(client: docker.DockerClient) -> None:
    """Those of runs whose engine died, or that were killed outright."""
    with suppress(*_ENGINE_ERRORS):
        stopped: dict[str, Any] = {"label": LABEL, "status": "exited"}
        for container in client.containers.list(all=True, filters=stopped, ignore_removed=True):
            ended = datetime.fromisoformat(container.attrs["State"]["FinishedAt"])
            if datetime.now(UTC) - ended > ABANDONED_AFTER:
                _remove(container)


class ContainerRunner(TlcRunner):
    def __init__(self, jar: TlcJar, client: docker.DockerClient, image: str) -> None:
        super().__init__(jar, f"in a container ({image})")
        self.client = client
        self.image = image

    def _execute(self, request: Request, on_line: Callable[[str], None]) -> Exit:
        with (
            _talking_to_engine("the Docker engine went away while TLC was running"),
            processes.owning(lambda: self._create(request), _remove) as container,
        ):
            container.put_archive(VOLUME, self._pack(request))
            stream: Any = container.attach(stdout=True, stderr=True, stream=True)
            try:
                with processes.watchdog("TLC", request.limits, lambda: _hang_up(stream)):
                    container.start()
                    _split_lines(stream, on_line)
            finally:
                _hang_up(stream)
            code = container.wait(timeout=ENGINE_TIMEOUT_SECONDS)["StatusCode"]
            container.reload()
            if container.attrs["State"]["OOMKilled"]:
                raise Incomplete(processes.describe_memory_limit("TLC's container", request.limits))
            if code - 128 in (signal.SIGTERM, 9):  # Windows has no name for SIGKILL.
                raise Incomplete(processes.describe_death("TLC's container", code - 128))
            return Exit(code, _fetch(container, jvm.DUMP) if request.dump and code == 0 else "")

    def _create(self, request: Request) -> Container:
        arguments = [
            *("-cp", f"{JAR}:.", *jvm.jvm_options(request.limits)),
            *jvm.checker_arguments(
                request.module, request.limits, request.workers, request.dump, request.deadlock
            ),
        ]
        return self.client.containers.create(
            self.image,
            arguments,
            entrypoint=["java"],
            working_dir=WORKING_FOLDER,
            user=f"{NOBODY}:{NOBODY}",
            hostname="localhost",
            labels=[LABEL],
            network_mode="none",
            read_only=True,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            mem_limit=f"{request.limits.memory_mb}m",
            memswap_limit=f"{request.limits.memory_mb}m",
            mounts=[docker.types.Mount(VOLUME, None)],
            log_config=docker.types.LogConfig(type="none"),
            use_config_proxy=False,
        )

    def _pack(self, request: Request) -> bytes:
        def hand_over(member: tarfile.TarInfo) -> tarfile.TarInfo:
            member.uid = member.gid = NOBODY
            member.uname = member.gname = ""
            member.mode = 0o777
            return member

        packed = io.BytesIO()
        name = Path(WORKING_FOLDER).name
        with (
            processes.scratch() as folder,
            tarfile.open(fileobj=packed, mode="w", dereference=True) as archive,
        ):
            jvm.lay_out(folder, request.files)
            archive.add(folder, name, filter=hand_over)
            archive.add(self.jar.path, f"{name}/{JAR}", filter=hand_over)
            archive.add(jvm.LAUNCHER, f"{name}/{jvm.LAUNCHER.name}", filter=hand_over)
        return packed.getvalue()


def _split_lines(chunks: Iterator[bytes], on_line: Callable[[str], None]) -> None:
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            on_line(line.decode(errors="replace"))


def _fetch(container: Container, name: str) -> str:
    chunks, _ = container.get_archive(f"{WORKING_FOLDER}/{name}")
    with tarfile.open(fileobj=io.BytesIO(b"".join(chunks))) as archive:
        file = archive.extractfile(name)
        return file.read().decode(errors="replace") if file else ""


def _hang_up(stream: Any) -> None:
    """Wake the reader, even if the engine has stopped answering."""
    with suppress(*_ENGINE_ERRORS, AttributeError):
        stream.close()


def _remove(container: Container) -> None:
    with suppress(*_ENGINE_ERRORS):
        container.remove(force=True, v=True)
