"""Build folders in the cache, for packages that are given as text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lean_bridge.toolchain import Toolchain


@contextmanager
def workspace(files: Mapping[str, bytes], toolchain: Toolchain, cache: Path) -> Iterator[Path]:
    """A locked folder that holds exactly `files`, and whatever earlier builds can be reused."""
    raise NotImplementedError
