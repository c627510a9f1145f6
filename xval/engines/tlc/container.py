"""TLC in a container that has no network, no capabilities and nothing of the host's."""

import io
import signal
import tarfile
from collections.abc import Callable, Iterator, Mapping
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
from xval.system.console import announce
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.toolchains.java import OLDEST_JAVA, usable_version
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

_TRIAL = Limits(seconds=120, memory_mb=256)
_ENGINE_ERRORS = (docker.errors.DockerException, OSError, urllib3.exceptions.HTTPError)


class NoEngine(Incomplete):
    """As on most machines, where it is no news."""


@contextmanager
def _talking_to_engine(failure: str) -> Iterator[None]:
    try:
        yield
    except docker.errors.APIError as error:
        raise Incomplete(f"the Docker engine refused: {error.explanation}") from error
    except _ENGINE_ERRORS as error:
        raise Incomplete(failure) from error


def connect() -> docker.DockerClient:
    try:
        return docker.from_env(timeout=ENGINE_TIMEOUT_SECONDS)
    except _ENGINE_ERRORS as error:
        if "Permission denied" in str(error):
            raise Incomplete("this user may not open the Docker engine's socket") from error
        raise NoEngine("no Docker engine answers") from error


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


def require_working(client: docker.DockerClient, image: str) -> None:
    """An engine may answer and yet start nothing, as one inside another container often does."""
    lines: list[str] = []
    with _finished(client, image, ["-version"], _pack({}, {}), _TRIAL, lines.append) as (code, _):
        output = "\n".join(lines)
    if code or not usable_version(output):
        said = f": {lines[0]}" if lines else ""
        raise Incomplete(f"the image {image} has no working Java {OLDEST_JAVA} or later{said}")


class ContainerRunner(TlcRunner):
    def __init__(self, jar: TlcJar, client: docker.DockerClient, image: str) -> None:
        super().__init__(jar, f"in a container ({image})")
        self.client = client
        self.image = image

    def _execute(self, request: Request, on_line: Callable[[str], None]) -> Exit:
        limits = request.limits
        arguments = [
            *("-cp", f"{JAR}:.", *jvm.jvm_options(limits)),
            *jvm.checker_arguments(
                request.module, limits, request.workers, request.dump, request.deadlock
            ),
        ]
        packed = _pack(request.files, {JAR: self.jar.path, jvm.LAUNCHER.name: jvm.LAUNCHER})
        with _finished(self.client, self.image, arguments, packed, limits, on_line) as ended:
            code, container = ended
            return Exit(code, _fetch(container, jvm.DUMP) if request.dump and code == 0 else "")


@contextmanager
def _finished(
    client: docker.DockerClient,
    image: str,
    arguments: list[str],
    packed: bytes,
    limits: Limits,
    on_line: Callable[[str], None],
) -> Iterator[tuple[int, Container]]:
    """Run Java to its end. Gives its exit code, and the container until that is removed."""
    with (
        _talking_to_engine("the Docker engine went away while TLC was running"),
        processes.owning(lambda: _create(client, image, arguments, limits), _remove) as container,
    ):
        container.put_archive(VOLUME, packed)
        stream: Any = container.attach(stdout=True, stderr=True, stream=True)
        try:
            with processes.watchdog("TLC", limits, lambda: _hang_up(stream)):
                container.start()
                _split_lines(stream, on_line)
        finally:
            _hang_up(stream)
        code = container.wait(timeout=ENGINE_TIMEOUT_SECONDS)["StatusCode"]
        container.reload()
        if container.attrs["State"]["OOMKilled"]:
            raise Incomplete(processes.describe_memory_limit("TLC's container", limits))
        if code - 128 in (signal.SIGTERM, signal.SIGKILL):
            raise Incomplete(processes.describe_death("TLC's container", code - 128))
        yield code, container


def _create(
    client: docker.DockerClient, image: str, arguments: list[str], limits: Limits
) -> Container:
    return client.containers.create(
        image,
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
        mem_limit=f"{limits.memory_mb}m",
        memswap_limit=f"{limits.memory_mb}m",
        mounts=[docker.types.Mount(VOLUME, None)],
        log_config=docker.types.LogConfig(type="none"),
        use_config_proxy=False,
    )


def _pack(texts: Mapping[str, str], programs: Mapping[str, Path]) -> bytes:
    def hand_over(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = NOBODY
        member.uname = member.gname = ""
        member.mode = 0o777
        return member

    packed = io.BytesIO()
    top = Path(WORKING_FOLDER).name
    with (
        processes.scratch() as folder,
        tarfile.open(fileobj=packed, mode="w", dereference=True) as archive,
    ):
        jvm.lay_out(folder, texts)
        archive.add(folder, top, filter=hand_over)
        for name, path in programs.items():
            archive.add(path, f"{top}/{name}", filter=hand_over)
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
