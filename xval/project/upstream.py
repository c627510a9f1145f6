"""Another repository's Lean sources, referenced by hash, and the checks on a checkout of it."""

import hashlib
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from xval.project.typed_json import BadJson, convert, parse
from xval.system.errors import UsageError


class UpstreamModule(Struct, frozen=True):
    name: str
    sha256: str
    spec: str
    """The spec whose claims it is about."""
    namespace: str
    theorems: dict[str, str]
    """Claim name to theorem name, relative to the namespace."""

    @property
    def file(self) -> str:
        return self.name.replace(".", "/") + ".lean"

    def full_name(self, claim: str) -> str:
        return ".".join(filter(None, [self.namespace, self.theorems[claim]]))


class Upstream(Struct, frozen=True):
    repository: str
    commit: str
    snapshot: str
    """Where in a checkout its own record of hashes is."""
    modules: Annotated[tuple[UpstreamModule, ...], Meta(min_length=1)]


class _TheirSnapshot(Struct):
    source_sha256: dict[str, str]
    """By module name."""


class HashComparison(Struct, frozen=True):
    module: str
    file: str
    recorded: str
    actual: str | None
    in_their_snapshot: str | None
    problems: tuple[str, ...]
    """Empty exactly when the three hashes are the same."""


def compare_hashes(upstream: Upstream, checkout: Path) -> tuple[HashComparison, ...]:
    """Hash each file against our record and the checkout's own. Runs none of its code."""
    require_checkout(checkout)
    snapshot = _inside(checkout, upstream.snapshot)
    unreadable = None
    try:
        theirs = convert(parse(snapshot.read_bytes()), _TheirSnapshot).source_sha256
    except (OSError, BadJson) as error:
        theirs, unreadable = {}, f'cannot read "source_sha256" in {snapshot}: {error}'
    return tuple(
        _compare(module, _inside(checkout, module.file), theirs.get(module.name), unreadable)
        for module in upstream.modules
    )


def _compare(
    module: UpstreamModule, path: Path, theirs: str | None, unreadable: str | None
) -> HashComparison:
    problems = []
    actual = None
    try:
        content = path.read_bytes()
    except OSError as error:
        problems.append(f"cannot read {path}: {error.strerror}")
    else:
        actual = hashlib.sha256(content).hexdigest()
        if actual != module.sha256:
            same_text = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest() == module.sha256
            problems.append(
                f"{module.file} has SHA-256 {actual}, not the recorded {module.sha256}"
                + ("; only its line ends differ" if same_text else "")
            )
    if theirs != module.sha256:
        problems.append(
            unreadable
            or f"upstream's own snapshot gives {theirs or 'no hash'} for {module.name}, "
            f"not the recorded {module.sha256}"
        )
    return HashComparison(module.name, module.file, module.sha256, actual, theirs, tuple(problems))


def require_checkout(checkout: Path) -> None:
    if not checkout.is_dir():
        raise UsageError(f"there is no upstream checkout at {checkout}")


def _inside(checkout: Path, relative: str) -> Path:
    path = (checkout / relative).resolve()
    if not path.is_relative_to(checkout.resolve()):
        raise UsageError(f"the upstream path {relative} leads outside the checkout {checkout}")
    return path
