"""Downloads that count only if their hash is the expected one."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.files import sha256_of, writing

TIMEOUT_SECONDS = 20

# A terminal has room for one live bar.
_terminal = threading.Lock()


class Unreachable(Incomplete):
    """The server did not deliver. Another source may be tried, which a wrong hash forbids."""


@dataclass(frozen=True)
class Pinned:
    url: str
    sha256: str

    @property
    def filename(self) -> str:
        return self.url.rpartition("/")[2]


@contextmanager
def reaching(url: str) -> Iterator[None]:
    import requests

    try:
        yield
    except requests.RequestException as error:
        cause = type(error).__name__ if error.response is None else error.response.status_code
        raise Unreachable(f"cannot download {url} ({cause})") from error


def download(source: Pinned, folder: Path) -> Path:
    import requests

    target = folder / source.filename
    with (
        writing(target),
        reaching(source.url),
        requests.get(source.url, stream=True, timeout=TIMEOUT_SECONDS) as response,
    ):
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
        with target.open("wb") as file, _progress(source.filename, size) as advance:
            for chunk in response.iter_content(1 << 16):
                processes.raise_if_stopping()
                advance(file.write(chunk))
    if (actual := sha256_of(target)) != source.sha256:
        raise Incomplete(f"{source.url} has SHA-256 {actual}, not the expected {source.sha256}")
    return target


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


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
