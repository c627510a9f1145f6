"""Files that xval keeps: where they live, their hashes, and how they are replaced."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xval.system.errors import Incomplete


def cache_dir() -> Path:
    """The user's cache of toolchains and build products. It may not exist yet."""
    if chosen := os.environ.get("XVAL_CACHE_DIR"):
        return Path(chosen).absolute()
    import platformdirs

    return platformdirs.user_cache_path("xval", appauthor=False)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk, or any other failure to write `path`, into `Incomplete`."""
    try:
        yield
    except OSError as error:
        raise Incomplete(f"cannot write {path}: {error.strerror or error}") from error


def replace_file(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Write `path`, and its folders, so that a reader sees all of the old bytes or of the new.

    Unless it is `durable`, a power cut may damage it.
    """
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(6).hex()}.tmp")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
