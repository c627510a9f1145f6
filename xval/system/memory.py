"""How much memory a process takes for itself.

Mapped files do not count. Lean maps its library, which is larger than all else that it needs, and
every Lean process shares those pages, which the system can also drop.
"""

import ctypes
import sys

import psutil

_RUSAGE_INFO_V0 = 0


class _Usage(ctypes.Structure):
    """`rusage_info_v0`, of macOS's <sys/resource.h>."""

    _fields_ = (
        ("uuid", ctypes.c_uint8 * 16),
        ("times_and_wakeups", ctypes.c_uint64 * 4),
        ("pageins", ctypes.c_uint64),
        ("wired_size", ctypes.c_uint64),
        ("resident_size", ctypes.c_uint64),
        ("phys_footprint", ctypes.c_uint64),
        ("start_and_exit", ctypes.c_uint64 * 2),
    )


def private_bytes(process: psutil.Process) -> int:
    if sys.platform == "darwin":
        # psutil tells shared pages apart there only for root.
        usage = _Usage()  # It stays zero if the process has ended.
        ctypes.CDLL(None).proc_pid_rusage(process.pid, _RUSAGE_INFO_V0, ctypes.byref(usage))
        return int(usage.phys_footprint)
    memory = process.memory_info()
    return int(memory.rss - memory.shared)
