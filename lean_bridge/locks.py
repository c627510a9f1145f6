"""File locks that a waiting thread can be called away from."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

OnWait = Callable[[], None]
"""Called again and again while a lock is held by another. It may raise to give up."""


def keep_waiting() -> None:
    pass


@contextmanager
def locked(path: Path, on_wait: OnWait) -> Iterator[None]:
    lock = FileLock(path)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.25)
        except Timeout:
            on_wait()
    try:
        yield
    finally:
        lock.release()
