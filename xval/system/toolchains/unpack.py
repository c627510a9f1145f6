"""A script: `unpack.py ARCHIVE FOLDER` unpacks a conda package or a zip file of known hash."""

import shutil
import stat
import sys
import tempfile
import zipfile
from pathlib import Path


def unpack_conda(archive: Path, folder: Path) -> None:
    """Merge the package into `folder`, beside the others of its environment."""
    from rattler.package_streaming import extract

    with tempfile.TemporaryDirectory(dir=folder) as package:
        extract(archive, Path(package))
        shutil.rmtree(Path(package, "info"))
        shutil.copytree(
            package, folder, symlinks=True, copy_function=shutil.move, dirs_exist_ok=True
        )


def unpack_zip(archive: Path, folder: Path) -> None:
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
    (unpack_conda if source.suffix == ".conda" else unpack_zip)(source, destination)
