"""A checkout of the upstream repository: getting one, and comparing its files with the record.

Nothing here runs its code.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path

from msgspec import Struct

from xval.project.lean_sources import CONFIGURATION, TOOLCHAIN_FILE, SourceTree, matters
from xval.project.project import SNAPSHOT
from xval.project.typed_json import BadJson, convert, parse
from xval.project.upstream import Upstream, UpstreamModule
from xval.reports.results import Finding
from xval.system import git
from xval.system.errors import UsageError
from xval.system.files import cache_dir, sha256_of

_ON_GITHUB = re.compile(r"\w[\w-]*/[\w.-]+")


class _TheirSnapshot(Struct):
    source_sha256: dict[str, str]
    """By module name."""


def fetch_checkout(upstream: Upstream, project_root: Path) -> Path:
    """The recorded commit, in the user's cache. It is fetched once, or again if it was changed."""
    from xval.system.console import announce
    from xval.system.toolchains.store import ensure_folder

    commit = upstream.commit
    if not git.FULL_HASH.fullmatch(commit):
        raise UsageError(f"{SNAPSHOT}: to be fetched, upstream's commit needs its 40 hex digits")
    url = repository_url(upstream.repository, project_root)

    def fill(folder: Path) -> None:
        announce(f"Fetching {commit[:12]} from {url}")
        git.fetch(url, commit, folder)

    home = cache_dir().resolve() / "upstream" / commit
    return ensure_folder(home, fill, partial(git.is_clean_at, commit=commit))


def repository_url(repository: str, project_root: Path) -> str:
    if _ON_GITHUB.fullmatch(repository):
        return f"https://github.com/{repository}"
    return str(project_root / repository) if repository.startswith(".") else repository


class Checkout:
    """A file is compared with its hash in the record or, lacking one, with the recorded commit."""

    def __init__(self, upstream: Upstream, root: Path) -> None:
        if not root.is_dir():
            raise UsageError(f"there is no upstream checkout at {root}")
        self.upstream = upstream
        self.root = root.resolve()
        self.tree = SourceTree(self.root)
        self._recorded = upstream.files | {it.file: it.sha256 for it in upstream.modules}

    def files_of(self, module: UpstreamModule) -> list[str]:
        """The module's file, its imports here, and the package's configuration."""
        sources = self.tree.with_imports(
            [self.root / module.file, *self.tree.files_of(module.name)]
        )
        configuration = filter(matters, (self.root / name for name in CONFIGURATION))
        return [it.relative_to(self.root).as_posix() for it in (*sources, *configuration)]

    def findings_on(self, module: UpstreamModule) -> list[Finding]:
        """Empty exactly when the module and all that it rests on are as they were recorded."""
        present = self.files_of(module)
        # A file that has gone may be one that the module rested on.
        expected = [*self.upstream.files, *(it for it in CONFIGURATION if it in self._committed)]
        absent = [name for name in expected if not self.inside(name).is_file()]
        names = list(dict.fromkeys([*present, *absent]))
        unpinned = [name for name in names if not self._is_pinned(name)]
        problems = [self._difference(name) for name in names if name not in unpinned]
        problems += self._against_their_snapshot(module)
        findings = [Finding(verdict="fail", message=f"upstream: {it}") for it in problems if it]
        if unpinned:
            message = (
                f"upstream: {SNAPSHOT} has no hash for {', '.join(unpinned)}, and the checkout's "
                "Git history lacks the recorded commit. Use --fetch-upstream, or record these "
                "files with `xval upstream DIR`"
            )
            findings.append(Finding(verdict="incomplete", message=message))
        return findings

    def sha256_of(self, name: str) -> str:
        try:
            return sha256_of(self.inside(name))
        except OSError as error:
            raise UsageError(f"cannot read {self.root / name}: {error.strerror}") from None

    def inside(self, name: str) -> Path:
        path = (self.root / name).resolve()
        if not path.is_relative_to(self.root):
            raise UsageError(f"the upstream path {name} leads outside the checkout {self.root}")
        return path

    @property
    def _is_whole(self) -> bool:
        """Whether the record lists all that the modules rest on, as `xval upstream` writes it."""
        return TOOLCHAIN_FILE in self.upstream.files

    @cached_property
    def _committed(self) -> dict[str, str]:
        return {} if self._is_whole else git.blobs(self.root, self.upstream.commit) or {}

    def _is_pinned(self, name: str) -> bool:
        return name in self._recorded or self._is_whole or bool(self._committed)

    def _difference(self, name: str) -> str | None:
        try:
            content = self.inside(name).read_bytes()
        except OSError as error:
            return f"cannot read {self.root / name}: {error.strerror}"
        with_lf = content.replace(b"\r\n", b"\n")
        if recorded := self._recorded.get(name):
            actual, converted = (hashlib.sha256(it).hexdigest() for it in (content, with_lf))
            problem = f"{name} has SHA-256 {actual}, not the recorded {recorded}"
        elif recorded := self._committed.get(name):
            actual, converted = git.blob_name(content), git.blob_name(with_lf)
            problem = f"{name} is not as in the recorded commit"
        else:
            return f"{name} is new: it affects the build, and was not recorded"
        if actual == recorded:
            return None
        return f"{problem}; only its line ends differ" if converted == recorded else problem

    def _against_their_snapshot(self, module: UpstreamModule) -> Iterator[str]:
        if self.upstream.snapshot is None:
            return
        path = self.inside(self.upstream.snapshot)
        try:
            theirs = convert(parse(path.read_bytes()), _TheirSnapshot).source_sha256
        except (OSError, BadJson) as error:
            yield f'cannot read "source_sha256" in {path}: {error}'
            return
        if theirs.get(module.name) != module.sha256:
            yield (
                f"upstream's own snapshot gives {theirs.get(module.name) or 'no hash'} for "
                f"{module.name}, not the recorded {module.sha256}"
            )
