"""Writing the upstream record from a checkout."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from xval.project.checkout import Checkout
from xval.project.lean_sources import TOOLCHAIN_FILE
from xval.project.upstream import Upstream
from xval.system import git
from xval.system.errors import UsageError

_GITHUB_URL = re.compile(r"(?:https://github\.com/|git@github\.com:)(.+?)(?:\.git)?/?")
_CREDENTIALS = re.compile(r"(?<=^http://)[^/]*@|(?<=^https://)[^/]*@")


def repository_of(folder: Path) -> str | None:
    """Where the checkout came from, without any password in the address."""
    url = _CREDENTIALS.sub("", git.origin(folder) or "")
    return found[1] if (found := _GITHUB_URL.fullmatch(url)) else url or None


def with_hashes(upstream: Upstream, folder: Path) -> Upstream:
    """The record with the hashes of this checkout. If Git has the commit, they must be its own."""
    checkout = Checkout(upstream, folder)
    modules = tuple(replace(it, sha256=checkout.sha256_of(it.file)) for it in upstream.modules)
    names = {TOOLCHAIN_FILE, *(name for module in modules for name in checkout.files_of(module))}
    hashes = {name: checkout.sha256_of(name) for name in sorted(names)}
    if committed := git.blobs(folder, upstream.commit):
        for name in hashes:
            if git.blob_name(checkout.inside(name).read_bytes()) != committed.get(name):
                raise UsageError(
                    f"{folder / name} is not as in commit {upstream.commit}, so nobody else could "
                    "get it; commit it or restore it"
                )
    own = {module.file for module in modules}
    files = {name: digest for name, digest in hashes.items() if name not in own}
    recorded = replace(upstream, modules=modules, files=files)
    checkout = Checkout(recorded, folder)
    for module in modules:
        if findings := checkout.findings_on(module):
            raise UsageError(findings[0]["message"])
    return recorded


def changes(old: Upstream | None, new: Upstream) -> Iterator[str]:
    """What a person should look at before trusting the new record."""
    if old and old.commit != new.commit:
        yield f"commit: was {old.commit}, is now {new.commit}"
    before, after = _hashes(old) if old else {}, _hashes(new)
    for name in sorted({*before, *after}):
        if before.get(name) != after.get(name):
            word = "added" if name not in before else "changed" if name in after else "dropped"
            yield f"{word} {name}"


def _hashes(upstream: Upstream) -> dict[str, str]:
    return upstream.files | {module.file: module.sha256 for module in upstream.modules}
