"""Set xval up in .venv, given only Python 3.11 or later, and then use it.

python3 bootstrap.py run      or any other xval command, with its arguments
python3 bootstrap.py test     the tests, with any of pytest's arguments
python3 bootstrap.py setup    only install, with the development tools
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / "bin"
# Marks the folder as this script's own. Empty until an install has run to its end.
STAMP = VENV / "installed"
OLDEST_PYTHON = (3, 11)
MISTAKE, INCOMPLETE = 2, 3


def fail(message: str, exit_code: int) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(exit_code)


def lock(descriptor: int) -> None:
    """Wait for other runs in this checkout. The lock ends with the process that holds it."""
    import fcntl  # Here, so that Windows gets as far as its message.

    fcntl.flock(descriptor, fcntl.LOCK_EX)


def install(development: bool) -> None:
    """Do nothing if the same install has already run to its end."""
    place = hashlib.sha256(os.fsencode(ROOT) + sys.version.encode()).hexdigest()
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = f"{place} {project}{' dev' if development else ''}"
    with Path(__file__).open("rb") as this_script:
        lock(this_script.fileno())
        installed = STAMP.read_text() if STAMP.exists() else ""
        if installed.startswith(wanted):
            return
        if VENV.exists() and any(VENV.iterdir()) and not STAMP.exists():
            fail(f"{VENV} was not made by this script. Use it as it is, or remove it.", MISTAKE)
        print(f"Installing xval in {VENV}", file=sys.stderr)
        if installed.startswith(place):
            STAMP.write_text("")
        else:
            create_environment()
        pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--disable-pip-version-check"]
        # On an older system, take an older Z3 rather than compile one.
        pip.append("--prefer-binary")
        target = ".[dev]" if development else "."
        # Standard output belongs to xval, which may be asked for JSON.
        if subprocess.call([*pip, "--editable", target], cwd=ROOT, stdout=sys.stderr) != 0:
            fail("pip could not install xval; see its message above, then try again", INCOMPLETE)
        STAMP.write_text(wanted)


def create_environment() -> None:
    """From nothing, as pip takes a package that an interruption left half written for whole."""
    try:
        VENV.mkdir(exist_ok=True)
        STAMP.write_text("")
        for entry in set(VENV.iterdir()) - {STAMP}:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        venv.create(VENV, symlinks=True, with_pip=True)
    except (OSError, subprocess.CalledProcessError) as error:
        remedy = "On Debian and Ubuntu, install the package python3-venv."
        fail(f"cannot create {VENV}: {error}\n{remedy}", INCOMPLETE)


def become(program: str, arguments: list[str]) -> None:
    """Hand this process over, so that signals and the exit code are the program's."""
    command = [str(PROGRAMS / program), *arguments]
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        fail(f"xval needs Python 3.11 or later, and this is {sys.version.split()[0]}", INCOMPLETE)
    if sys.platform == "win32":
        fail(
            "xval does not run on Windows itself. Run `wsl --install`, and use it there.",
            INCOMPLETE,
        )
    if not arguments:
        fail(f"name a command.\n\n{__doc__}", MISTAKE)
    install(development=arguments[0] in ("test", "setup"))
    if arguments[0] == "test":
        os.chdir(ROOT)
        # Before pytest, which would hide the progress of the downloads.
        if subprocess.call([str(PROGRAMS / "xval"), "doctor", "--install"]) != 0:
            sys.exit(INCOMPLETE)
        become("pytest", arguments[1:])
    elif arguments[0] != "setup":
        become("xval", arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        fail("interrupted", INCOMPLETE)
