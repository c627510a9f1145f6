"""A script: `unpack.py ARCHIVE FOLDER` unpacks a wheel, a conda package or a .tar.zst file.

The archive's hash has been checked, so what it holds is trusted.
"""

import os
import stat
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import zstandard


def unpack_tar_zst(file: IO[bytes], folder: Path) -> None:
    def as_own(contents: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
        for member in contents:
            member.uid, member.gid, member.uname, member.gname = os.getuid(), os.getgid(), "", ""
            member.mode = 0o755 if member.mode & stat.S_IXUSR else 0o644
            yield member

    stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    with tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 16) as contents:
        # The same on every Python: the default differs, and older ones have no filters.
        contents.extraction_filter = lambda member, _folder: member
        contents.extractall(folder, as_own(contents))


def unpack_conda(archive: Path, folder: Path) -> None:
    """Merge the package into `folder`, beside the others of its environment."""
    with zipfile.ZipFile(archive) as contents, contents.open(f"pkg-{archive.stem}.tar.zst") as file:
        unpack_tar_zst(file, folder)


def unpack_wheel(archive: Path, folder: Path) -> None:
    """`zipfile` alone would lose links and the right to execute."""
    with zipfile.ZipFile(archive) as contents:
        for member in contents.infolist():
            path = Path(contents.extract(member, folder))
            mode = member.external_attr >> 16
            if stat.S_ISLNK(mode):
                path.unlink()
                path.symlink_to(contents.read(member).decode())
            elif mode & stat.S_IXUSR:
                path.chmod(0o755)


if __name__ == "__main__":
    source, destination = map(Path, sys.argv[1:])
    if source.suffix == ".zst":
        with source.open("rb") as packed:
            unpack_tar_zst(packed, destination)
    else:
        (unpack_conda if source.suffix == ".conda" else unpack_wheel)(source, destination)
