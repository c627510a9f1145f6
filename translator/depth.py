"""Room on the stack for the IR, in which each statement lies inside the one before it."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

RECURSION_LIMIT = 6000

_lock = threading.Lock()
_limits_found: list[int] = []


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raise the recursion limit, which all threads share, until the last of them leaves."""
    with _lock:
        _limits_found.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_limits_found[-1], RECURSION_LIMIT))
    try:
        yield
    finally:
        with _lock:
            found = _limits_found.pop()
            if not _limits_found:
                sys.setrecursionlimit(found)
