"""`xval upstream`: write or update the record of upstream's Lean sources."""

from collections.abc import Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from xval.project import recording
from xval.project.checkout import fetch_checkout
from xval.project.project import SNAPSHOT, Project, find_project
from xval.project.snapshot import Snapshot, read_snapshot, write_snapshot
from xval.project.upstream import Upstream, UpstreamModule, require_claims, require_specs
from xval.reports.terminal import plain
from xval.system import git
from xval.system.errors import UsageError


@click.command("upstream")
@click.argument(
    "folder",
    metavar="[DIR]",
    required=False,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--fetch", is_flag=True, help="Fetch the commit instead of reading DIR.")
@click.option("--repository", metavar="URL", help="Where to fetch from; OWNER/NAME is on GitHub.")
@click.option("--commit", metavar="HASH", help="By default, the one that DIR has checked out.")
@click.option(
    "--module", metavar="M", help="The module to add, or to which the next options apply."
)
@click.option("--spec", metavar="NAME", help="The spec that it is about, as its file is named.")
@click.option("--namespace", metavar="NAME", help="The namespace of its theorems.")
@click.option(
    "--theorem",
    "theorems",
    multiple=True,
    metavar="CLAIM=NAME[,NAME]",
    help="The theorems that say a claim; none takes the claim out. Repeatable.",
)
@click.option(
    "--adapter",
    type=click.Path(exists=True, dir_okay=False, path_type=Path, resolve_path=True),
    help="The adapter through which its machine is compared with the spec.",
)
def command(
    folder: Path | None,
    fetch: bool,
    repository: str | None,
    commit: str | None,
    module: str | None,
    spec: str | None,
    namespace: str | None,
    theorems: tuple[str, ...],
    adapter: Path | None,
) -> None:
    """Record the checkout at DIR in the snapshot: its commit, and the hashes of the modules and of
    all that they rest on. This builds nothing; `xval run --upstream DIR` does.
    """
    if fetch == (folder is not None):
        raise UsageError("give either the folder of a checkout or --fetch")
    project = find_project()
    snapshot = read_snapshot(project) or Snapshot({}, {})
    old = snapshot.upstream
    modules = {it.name: it for it in old.modules} if old else {}
    if module:
        known = modules.get(module) or UpstreamModule(module, "", "", "", {})
        modules[module] = replace(
            known,
            spec=_required(spec or known.spec, "--spec"),
            namespace=known.namespace if namespace is None else namespace,
            theorems={
                k: names for k, names in (known.theorems | _parsed(theorems)).items() if names
            },
            adapter=_adapter_path(project, adapter) if adapter else known.adapter,
        )
    elif not modules or spec or namespace or theorems or adapter:
        raise UsageError("say which module to record, with --module")
    if old:
        repository = repository or old.repository
    if folder:
        repository = repository or recording.repository_of(folder)
        commit = commit or git.head(folder)
    draft = Upstream(
        _required(repository, "--repository"),
        _required(commit or (old.commit if old else None), "--commit"),
        old.snapshot if old else None,
        tuple(modules.values()),
    )
    require_specs(draft, [path.stem for path in project.specs.glob("*.py")])
    # By path, since a new adapter is a stray file until it is recorded.
    specs = project.load_specs([project.specs / f"{it.spec}.py" for it in draft.modules])
    require_claims(draft, {it.key: [claim.name for claim in it.all_claims] for it in specs})
    new = recording.with_hashes(draft, folder or fetch_checkout(draft, project.root))
    for line in recording.changes(old, new):
        click.echo(plain(line))
    write_snapshot(project, replace(snapshot, upstream=new))
    click.echo(f"Wrote {SNAPSHOT}.")


def _required(value: str | None, option: str) -> str:
    if not value:
        raise UsageError(f"neither the record nor the checkout supplies {option}; give it")
    return value


def _parsed(theorems: Sequence[str]) -> dict[str, tuple[str, ...]]:
    parsed = {}
    for text in theorems:
        claim, equals, names = text.partition("=")
        if not equals:
            raise UsageError(f"--theorem takes CLAIM=NAME, not {text}")
        parsed[claim.strip()] = tuple(names.replace(",", " ").split())
    return parsed


def _adapter_path(project: Project, adapter: Path) -> str:
    """The snapshot hashes what is among the specs, and Lake builds what is in their package."""
    if adapter not in project.source_files() or adapter.is_relative_to(project.lean):
        folder = project.relative(project.specs / "upstream")
        raise UsageError(f"--adapter: move {adapter.name} into {folder}/, where it is hashed")
    return project.relative(adapter)
