"""TLC's distributed mode: a server here, and workers that may be on other hosts."""

import socket
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address

from xval.engines.tlc import jvm
from xval.engines.tlc.local import run_java
from xval.engines.tlc.outcomes import Passed, TlcOutcome
from xval.engines.tlc.output import Code, Message, Severity, Transcript
from xval.engines.tlc.runner import Exit, Request, TlcRunner
from xval.system import processes
from xval.system.console import announce
from xval.system.errors import Incomplete, UsageError
from xval.system.limits import Limits
from xval.system.toolchains.java import find_java
from xval.system.toolchains.tlc import TlcJar, find_tlc

DEFAULT_PORT = 10997
PACKAGE = "tlc2.tool.distributed"
PROBE_SECONDS = 5


class _Finished(Exception):
    """After an error, the server says that it has finished but never exits."""


class DistributedRunner(TlcRunner):
    """Checks invariants only. `workers` is ignored: the workers are those that connect."""

    def __init__(self, listen: str = jvm.LOOPBACK, port: int = DEFAULT_PORT) -> None:
        self.listen = _resolve(listen)
        self.port = port
        self.java = find_java()
        super().__init__(find_tlc(), f"distributed from {listen}:{port} (Java {self.java.version})")

    def _check(self, request: Request, on_progress: Callable[[int], None] | None) -> TlcOutcome:
        # It ignores liveness, and tries a step property only on steps that reach a new state.
        if request.temporal or request.configuration_words() & {"PROPERTY", "PROPERTIES"}:
            raise UsageError("distributed TLC checks only invariants, not step or temporal claims")
        if request.dump:
            raise UsageError("distributed TLC cannot dump states")
        outcome = super()._check(request, on_progress)
        return replace(outcome, generated=None) if isinstance(outcome, Passed) else outcome

    def _execute(self, request: Request, on_line: Callable[[str], None]) -> Exit:
        def until_finished(line: str) -> None:
            on_line(line)
            if line == f"@!@!@ENDMSG {Code.FINISHED} @!@!@":
                raise _Finished

        arguments = [
            *jvm.jvm_options(request.limits, self.listen),
            f"-D{PACKAGE}.TLCServer.port={self.port}",
            f"-D{PACKAGE}.TLCServer.report=500",
            *("Launcher", f"{PACKAGE}.TLCServer", *jvm.tlc_options(request.limits), request.module),
        ]
        with processes.scratch() as folder, suppress(_Finished):
            jvm.lay_out(folder, {**_standard_modules(self.jar), **request.files})
            run_java(self.java, self.jar, arguments, folder, request.limits, until_finished)
        return Exit(None)

    def _screen(self, message: Message, request: Request) -> None:
        super()._screen(message, request)
        if message.code == Code.SERVER_READY:
            announce(f"Waiting for workers: xval worker {self.listen} --port {self.port}")
        # TLC would hand its states to the other workers, or with none left wait for ever.
        if message.code in (Code.WORKER_LOST, Code.WORKER_GONE):
            raise Incomplete("a TLC worker was lost before the check ended")
        if message.severity == Severity.ERROR and "BindException" in message.text:
            raise Incomplete(
                f"cannot listen on {self.listen}:{self.port}: it is in use or not local"
            )


def work_for(host: str, port: int, *, threads: int, wait_seconds: float, limits: Limits) -> None:
    """Serve one check as a worker. Raises `Incomplete` unless the server sees it to its end."""
    java, jar = find_java(), find_tlc()
    server = (_resolve(host), port)
    deadline = time.monotonic() + wait_seconds
    while (own_address := _address_towards(server)) is None:
        if time.monotonic() > deadline:
            raise Incomplete(f"no TLC server answered at {host}:{port} within {wait_seconds:g} s")
        time.sleep(processes.POLL_SECONDS)
    announce(f"Working for {host}:{port} with {jar.build}")

    def dismissed() -> bool:
        return any("work completed" in line for line in transcript.preamble + transcript.printed)

    def on_message(message: Message) -> None:
        # Left alone, a worker takes a minute or for ever to notice that its server has gone.
        if message.code == Code.STATES_SO_FAR and _address_towards(server) is None:
            raise _Finished

    transcript = Transcript(on_message)
    arguments = [
        # The server calls back, so a worker listens too: only on the address that faces it.
        *jvm.jvm_options(limits, own_address),
        *(f"--add-opens=java.rmi/sun.rmi.{part}=ALL-UNNAMED" for part in ("server", "transport")),
        f"-D{PACKAGE}.TLCServer.port={port}",
        f"-D{PACKAGE}.TLCWorker.threadCount={threads}",
        *("Launcher", f"{PACKAGE}.TLCWorker", server[0]),
    ]
    with processes.scratch() as folder:
        jvm.lay_out(folder, {})
        try:
            run_java(java, jar, arguments, folder, limits, transcript.feed)
            cause = " ".join((transcript.preamble + transcript.printed)[-3:])
        except _Finished:
            cause = "the server has gone"
    if not dismissed():
        raise Incomplete(f"the worker stopped early: {cause}")


def _standard_modules(jar: TlcJar) -> dict[str, str]:
    """Left to itself, the server unpacks one anew for each worker, even while another reads it."""
    modules = zipfile.Path(jar.path, "tla2sany/StandardModules/").iterdir()
    return {module.name: module.read_text(encoding="utf-8") for module in modules}


def _resolve(host: str) -> str:
    try:
        address = socket.gethostbyname(host)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"cannot find the host {host!r}") from error
    if ip_address(address).is_unspecified:
        raise UsageError(f"{host!r} means every interface: give the one address that workers use")
    return address


def _address_towards(server: tuple[str, int]) -> str | None:
    """This machine's address as the server sees it, if the server answers."""
    try:
        with socket.create_connection(server, timeout=PROBE_SECONDS) as connection:
            return str(connection.getsockname()[0])
    except OSError:
        return None
