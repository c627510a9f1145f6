"""TLC in a JVM on this machine."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from xval.engines.tlc import jvm
from xval.engines.tlc.runner import Exit, Request, TlcRunner
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.toolchains import store
from xval.system.toolchains.java import Java, java_environment
from xval.system.toolchains.tlc import TlcJar


class LocalRunner(TlcRunner):
    def __init__(self, jar: TlcJar, java: Java, why: str = "") -> None:
        """`why` is what kept TLC from a container."""
        place = f"on a local JVM (Java {java.version})"
        super().__init__(jar, f"{place}, not in a container: {why}" if why else place)
        self.java = java

    def _execute(self, request: Request, on_line: Callable[[str], None]) -> Exit:
        arguments = [
            *_class_sharing_options(self.java, self.jar),
            *jvm.jvm_options(request.limits),
            *jvm.checker_arguments(
                request.module, request.limits, request.workers, request.dump, request.deadlock
            ),
        ]
        with processes.scratch() as folder:
            jvm.lay_out(folder, request.files)
            code = run_java(self.java, self.jar, arguments, folder, request.limits, on_line)
            dump = folder / jvm.DUMP
            return Exit(code, dump.read_text("utf-8", "replace") if dump.exists() else "")


def run_java(
    java: Java,
    jar: TlcJar,
    arguments: list[str],
    folder: Path,
    limits: Limits,
    on_line: Callable[[str], None] | None = None,
) -> int:
    class_path = os.pathsep.join([str(jar.path), str(jvm.LAUNCHER.parent)])
    command: list[str | Path] = [java.path, "-cp", class_path, *arguments]
    finished = processes.run(
        command, cwd=folder, env=java_environment(), limits=limits, on_line=on_line, name="TLC"
    )
    return finished.returncode


_WARM_UP = {
    "WarmUp.tla": r"""---- MODULE WarmUp ----
EXTENDS Integers, FiniteSets, Sequences, TLC
VARIABLE f
Init == f = [i \in 1..2 |-> [s |-> {}, q |-> <<>>]]
Next == \E i \in DOMAIN f: f' = [f EXCEPT ![i].s = @ \cup {i}, ![i].q = Append(<<>>, "x")]
Spec == Init /\ [][Next]_f /\ WF_f(Next)
Small == LET s == {i \in f[1].s: i > 0} IN Cardinality(s) < 2
Grows == TRUE ~> f[1].s # {}
====
""",
    "WarmUp.cfg": "SPECIFICATION Spec INVARIANT Small PROPERTY Grows",
}


def _class_sharing_options(java: Java, jar: TlcJar) -> list[str]:
    """Have the JVM map TLC's classes from an archive, made once, instead of loading each."""
    identity = f"{java} {jar} {jar.path.stat().st_mtime_ns}"
    name = f"tlc-classes-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"

    def fill(home: Path) -> None:
        limits = Limits(seconds=120)
        listing = [
            "-XX:DumpLoadedClassList=classes.txt",
            *jvm.jvm_options(limits),
            *jvm.checker_arguments("WarmUp", limits, workers=1, dump=False),
        ]
        dumping = [
            *("-cp", str(jar.path), "-XX:+UseParallelGC", "-Xshare:dump"),
            *("-XX:SharedClassListFile=classes.txt", f"-XX:SharedArchiveFile={home / 'tlc.jsa'}"),
        ]
        with processes.scratch() as folder:
            jvm.lay_out(folder, _WARM_UP)
            run_java(java, jar, listing, folder, limits)
            run_java(java, jar, dumping, folder, limits)

    # The archive only saves time, and a JVM that cannot make one is not asked twice.
    with suppress(Incomplete):
        archive = store.ensure_installed(name, fill, Path.is_dir) / "tlc.jsa"
        if archive.exists():
            return [f"-XX:SharedArchiveFile={archive}", "-XX:+VerifySharedSpaces"]
    return []
