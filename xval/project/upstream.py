"""The record of another repository's Lean sources: the snapshot's `upstream` key."""

from collections.abc import Collection, Mapping
from typing import Annotated

from msgspec import Meta, Struct

from xval.project.project import SNAPSHOT
from xval.system.errors import UsageError


class UpstreamModule(Struct, frozen=True, omit_defaults=True):
    name: str
    sha256: str
    spec: str
    """The spec whose claims it is about."""
    namespace: str
    theorems: dict[str, Annotated[tuple[str, ...], Meta(min_length=1)]]
    """For each claim, the theorems that together say it, relative to the namespace."""
    adapter: str | None = None
    """A file of the project through which the module's machine is compared with the spec."""

    @property
    def file(self) -> str:
        return self.name.replace(".", "/") + ".lean"

    def full_names(self, claim: str) -> list[str]:
        return [".".join(filter(None, [self.namespace, name])) for name in self.theorems[claim]]


class Upstream(Struct, frozen=True):
    repository: str
    commit: str
    snapshot: str | None
    """Where in a checkout its own record of hashes is, if it keeps one."""
    modules: Annotated[tuple[UpstreamModule, ...], Meta(min_length=1)]
    files: dict[str, str] = {}
    """The SHA-256 of what the modules rest on, by path in a checkout."""


def require_claims(upstream: Upstream, claims: Mapping[str, Collection[str]]) -> None:
    """Refuse a key that is no claim of its spec. `claims` has the specs that are loaded."""
    from translator.ir.instances import suggestion

    for module in upstream.modules:
        for claim in module.theorems if module.spec in claims else ():
            if claim not in claims[module.spec]:
                raise UsageError(
                    f"{SNAPSHOT}: upstream's {module.name} has a theorem for {claim}, which is no "
                    f"claim of {module.spec}. {suggestion(claim, claims[module.spec])} "
                    "Rename or delete that key."
                )


def require_specs(upstream: Upstream, specs: Collection[str]) -> None:
    from translator.ir.instances import suggestion

    for module in upstream.modules:
        if module.spec not in specs:
            raise UsageError(
                f"{SNAPSHOT}: upstream's {module.name} is about {module.spec}, which is no spec. "
                f"{suggestion(module.spec, specs)}"
            )
