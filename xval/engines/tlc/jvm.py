"""The command lines of the JVM and of TLC, wherever they run."""

import math
from collections.abc import Mapping
from pathlib import Path

from xval.system.files import writing
from xval.system.limits import Limits

LAUNCHER = Path(__file__).with_name("java") / "Launcher.class"
LOOPBACK = "127.0.0.1"
DUMP = "states.dump"
# The working folder is also the JVM's home, so TLC finds this and not the user's choice.
NO_STATISTICS = {".tlaplus/esc.txt": "NO_STATISTICS\n"}

HEAP_SHARE = 0.7
BYTES_PER_FINGERPRINT = 32
# Up to this limit on states, the JVM's optimizing compiler costs more time than it saves.
FEW_STATES = 30_000


def heap_mb(limits: Limits) -> int:
    """Below the memory limit by enough for the JVM's own needs."""
    return max(16, min(int(limits.memory_mb * HEAP_SHARE), limits.memory_mb - 128))


def jvm_options(limits: Limits, listen: str = LOOPBACK) -> list[str]:
    """Paths are relative to the run's own folder, so that runs at once share nothing."""
    return [
        f"-Xmx{heap_mb(limits)}m",
        "-Xss16m",
        "-XX:+UseParallelGC",
        *(["-XX:TieredStopAtLevel=1"] if limits.states <= FEW_STATES else []),
        # TLC 2.15 reports success after running out of memory while checking liveness.
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:-UsePerfData",
        "-Xlog:disable",
        "-Djava.io.tmpdir=tmp",
        "-Duser.home=.",
        "-Duser.language=en",
        "-Duser.country=US",
        "-Dfile.encoding=UTF-8",
        "-Dstdout.encoding=UTF-8",
        f"-Djava.rmi.server.hostname={listen}",
        f"-Dxval.listen={listen}",
        f"-Dxval.seconds={math.ceil(min(limits.seconds, 1e9)) + 10}",
    ]


def tlc_options(limits: Limits, deadlock: bool = False) -> list[str]:
    """Those that the local and the distributed checker share."""
    share = limits.states * BYTES_PER_FINGERPRINT / (heap_mb(limits) << 20)
    return [
        "-tool",
        *(() if deadlock else ("-deadlock",)),  # The option turns that check off.
        *("-metadir", "states"),
        *("-checkpoint", "0"),
        *("-fp", "0"),
        *("-fpmem", f"{min(max(share, 0.01), 0.25):.3f}"),
    ]


def checker_arguments(
    module: str, limits: Limits, workers: int, dump: bool, deadlock: bool = False
) -> list[str]:
    return [
        *("Launcher", "tlc2.TLC", *tlc_options(limits, deadlock)),
        *("-workers", str(workers)),
        *("-lncheck", "final"),
        *(("-dump", DUMP) if dump else ()),
        module,
    ]


def lay_out(folder: Path, files: Mapping[str, str]) -> None:
    """Make `folder` the working folder of one run."""
    with writing(folder):
        (folder / "tmp").mkdir()
        for name, text in {**files, **NO_STATISTICS}.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text.encode())
