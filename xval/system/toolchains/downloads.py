"""Downloads that go on where they broke off, and count only if their hash is the expected one."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from translator.immutable import immutable
from xval.system import processes
from xval.system.console import announce
from xval.system.errors import Incomplete
from xval.system.files import sha256_of, writing

if TYPE_CHECKING:
    import requests

# A terminal has room for one live bar.
_terminal = threading.Lock()


@immutable()
class Pinned:
    url: str
    sha256: str

    @property
    def filename(self) -> str:
        return self.url.rpartition("/")[2]


def download(source: Pinned, folder: Path) -> Path:
    """What has arrived lies beside `folder`, so that it outlasts an install that fails."""
    from xval.system.toolchains import network

    part = folder.with_name(f"{source.sha256[:16]}.download")

    def held() -> int:
        return part.stat().st_size if part.exists() else 0

    def headers() -> dict[str, str]:
        return {"Accept-Encoding": "identity"} | ({"Range": f"bytes={held()}-"} if held() else {})

    def save(response: "requests.Response") -> None:
        if held() and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # All of it is here.
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
        mode = "ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb"
        with part.open(mode) as file, _progress(source.filename, size) as advance:
            for chunk in response.iter_content(1 << 16):
                processes.raise_if_stopping()
                advance(file.write(chunk))

    with writing(folder / source.filename):
        network.get(source.url, save, headers, held)
        if (actual := sha256_of(part)) != source.sha256:
            part.unlink()
            raise Incomplete(f"{source.url} has SHA-256 {actual}, not the expected {source.sha256}")
        return part.rename(folder / source.filename)


@contextmanager
def _progress(name: str, size: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        announce(f"Downloading {name} ({size / 1e6:.1f} MB)")
        yield lambda _count: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("Downloading {task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with _terminal, progress.Progress(*columns, console=console, redirect_stdout=False) as bar:
        task = bar.add_task(name, total=size or None)
        yield lambda count: bar.advance(task, count)
