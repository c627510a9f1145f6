"""Fetching one commit of a repository, and reading what a commit holds."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.limits import Limits

FULL_HASH = re.compile(r"[0-9a-f]{40}")

# A Git hook sets these, and they would point every command at the hook's own repository.
_REDIRECTIONS = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"}


def _git(folder: Path, *arguments: str, protocols: str = "none") -> processes.Finished:
    """With no protocols, not even a partial clone can start a program of its own choosing."""
    env = {key: value for key, value in os.environ.items() if key not in _REDIRECTIONS}
    env |= {"GIT_ALLOW_PROTOCOL": protocols, "GIT_TERMINAL_PROMPT": "0"}
    command = ["git", "--no-replace-objects", "-c", "core.fsmonitor=false", *arguments]
    return processes.run(command, cwd=folder, env=env, limits=Limits())


def _answer(folder: Path, *arguments: str) -> str | None:
    """None if Git is missing, or the folder's repository cannot say."""
    try:
        finished = _git(folder, *arguments)
    except Incomplete:
        processes.raise_if_stopping()
        return None
    return None if finished.returncode else finished.output


def fetch(url: str, commit: str, folder: Path) -> None:
    """Make the empty folder a checkout of the commit, with its bytes as they were committed."""
    for arguments in (
        ["init", "--quiet", "--template="],
        ["config", "core.autocrlf", "false"],
        ["config", "core.eol", "lf"],
        ["fetch", "--quiet", "--depth=1", "--", url, commit],
        ["checkout", "--quiet", "--detach", commit],
    ):
        finished = _git(folder, *arguments, protocols="https:http:ssh:git:file")
        if finished.returncode:
            raise Incomplete(f"cannot fetch {commit} from {url}: {finished.output.strip()}")


def is_clean_at(folder: Path, commit: str) -> bool:
    """For a checkout that `fetch` made: it is still there, and no file of the commit differs."""
    return (folder / ".git").is_dir() and _answer(folder, "diff", "--quiet", commit) is not None


def head(folder: Path) -> str | None:
    return (_answer(folder, "rev-parse", "--verify", "--quiet", "HEAD") or "").strip() or None


def status(folder: Path, files: Sequence[str]) -> tuple[str, bool] | None:
    """The commit that is checked out, and whether any of these files is not as in it."""
    options = ["--porcelain=v2", "--branch", "--ignored", "--untracked-files=all"]
    command = ["--no-optional-locks", "--literal-pathspecs", "status", *options, "--", *files]
    answer = _answer(folder, *command) or ""
    commit = re.search(r"^# branch\.oid ([0-9a-f]+)$", answer, re.MULTILINE)
    return (commit[1], bool(re.search(r"^[12u?!] ", answer, re.MULTILINE))) if commit else None


def origin(folder: Path) -> str | None:
    return (_answer(folder, "config", "--get", "remote.origin.url") or "").strip() or None


def blobs(folder: Path, commit: str) -> dict[str, str] | None:
    """Git's name for the content of each file of the commit, if the folder's repository has it."""
    listing = _answer(folder, "ls-tree", "-rz", commit) if FULL_HASH.fullmatch(commit) else None
    entries = re.findall(r"\d+ blob (\w+)\t([^\0]+)\0", listing or "")
    return {path: name for name, path in entries} or None


def blob_name(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
