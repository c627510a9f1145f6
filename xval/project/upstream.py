"""Another repository's Lean sources, referenced by hash, and the checks on a checkout of it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from xval.system.errors import UsageError


@dataclass(frozen=True)
class UpstreamModule:
    name: str
    sha256: str
    spec: str
    """The spec whose claims it is about."""
    namespace: str
    theorems: Mapping[str, str]
    """Claim name to theorem name, relative to the namespace."""

    @property
    def file(self) -> str:
        return self.name.replace(".", "/") + ".lean"

    def full_name(self, claim: str) -> str:
        return ".".join(filter(None, [self.namespace, self.theorems[claim]]))


@dataclass(frozen=True)
class Upstream:
    repository: str
    commit: str
    snapshot: str
    """Where in a checkout its own record of hashes is."""
    modules: tuple[UpstreamModule, ...]

    @classmethod
    def from_json(cls, data: object) -> Self:
        match data:
            case {
                "repository": str(repository),
                "commit": str(commit),
                "snapshot": str(snapshot),
                "modules": [_, *_] as modules,
            }:
                return cls(repository, commit, snapshot, tuple(map(_module_from_json, modules)))
        raise UsageError(
            'the snapshot\'s "upstream" needs "repository", "commit" and "snapshot" as strings, '
            'and a list of one or more "modules"'
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"modules": [asdict(module) for module in self.modules]}


def _module_from_json(data: object) -> UpstreamModule:
    match data:
        case {
            "name": str(name),
            "sha256": str(sha256),
            "spec": str(spec),
            "namespace": str(namespace),
            "theorems": dict(theorems),
        } if all(isinstance(theorem, str) for theorem in theorems.values()):
            return UpstreamModule(name, sha256, spec, namespace, theorems)
    raise UsageError(
        'each module of the snapshot\'s "upstream" needs "name", "sha256", "spec" and "namespace" '
        f'as strings, and "theorems" from claim to theorem name; found {data!r}'
    )


@dataclass(frozen=True)
class HashComparison:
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
        theirs = dict(json.loads(snapshot.read_bytes())["source_sha256"])
    except (OSError, ValueError, KeyError, TypeError) as error:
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
