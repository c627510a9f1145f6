"""What `xval init` would write. Nothing here changes a file."""

import json
import re
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from translator.frontend.compiler import compile_spec
from translator.immutable import immutable
from xval.project import generated
from xval.project.found import is_found
from xval.project.project import SNAPSHOT, Project, find_project
from xval.project.settings import Settings
from xval.project.snapshot import read_snapshot
from xval.scaffold.additions import git_pattern, with_lines, with_settings
from xval.scaffold.workflow import WORKFLOW, install_source, render_workflow
from xval.system.errors import UsageError

STARTER = "lock.py"
_HERE = Path(__file__).parent
_IMPORTS_XVAL = re.compile(rb"^(?:\xef\xbb\xbf)?(?:from|import) xval\b", re.MULTILINE)


@immutable()
class Scaffold:
    project: Project
    files: dict[Path, bytes]
    """Only those that are new or get an addition."""
    notes: list[str]


def plan_project(root: Path, *, mutexes: bool) -> Scaffold:
    """Raises if anything is in the way."""
    around = _project_around(root)
    if around and around.root != root and root.is_relative_to(around.specs):
        raise UsageError(f"{root} is among the specs of the project in {around.root}")
    notes = []
    if around and around.root == root:
        project, files = around, {}
    else:
        project = Project(root, Settings(_free_folder(root), lean=mutexes))
        files = _settings_file(project)
        if (folder := project.settings.specs) != Settings.specs:
            notes.append(f"{Settings.specs} has another use, so xval's specs are in {folder}.")
    files |= _mutex_files(project) if mutexes else _starter_files(project)
    files |= _git_files(project)
    workflow, left_to_do = _workflow_file(root)
    files |= workflow
    changed = {path: content for path, content in files.items() if _read(path) != content}
    return Scaffold(project, changed, notes + left_to_do)


def _project_around(root: Path) -> Project | None:
    # A broken pyproject.toml is an error, and having none is not.
    find_project(root, required=False)
    with suppress(UsageError):
        return find_project(root)
    return None


def _read(path: Path) -> bytes | None:
    _require_room(path)
    return path.read_bytes() if path.exists() else None


def _require_room(path: Path) -> None:
    for it in (path, *path.parents):
        fits = it.is_file() if it == path else it.is_dir()
        if not fits and (it.exists() or it.is_symlink()):
            wanted = "file" if it == path else "folder"
            raise UsageError(f"{it} is in the way: it must be a {wanted}. Nothing was written.")


def _spec_files(folder: Path) -> list[Path]:
    """Told by their text, since other Python files are not xval's to run."""
    files = sorted(it for it in folder.glob("*.py") if it.is_file() and not is_found(it))
    return [it for it in files if _IMPORTS_XVAL.search(it.read_bytes())]


def _free_folder(root: Path) -> str:
    """xval runs and hashes what is in the folder, so it shares none that has another use."""

    def is_free(folder: Path) -> bool:
        if not folder.is_dir():
            return not folder.exists()
        return bool(_spec_files(folder)) or not any(folder.glob("[!.]*"))

    names = chain([Settings.specs, "xval_specs"], (f"xval_specs_{it}" for it in count(2)))
    return next(name for name in names if is_free(root / name))


def _settings_file(project: Project) -> dict[Path, bytes]:
    path = project.root / "pyproject.toml"
    chosen = {key: getattr(project.settings, key) for key in ("specs", "lean")}
    changed = {key: value for key, value in chosen.items() if value != getattr(Settings, key)}
    try:
        return {path: with_settings(_read(path) or b"", changed)}
    except ValueError as error:
        raise UsageError(f"cannot add [tool.xval] to {path}: {error}") from None


def _git_files(project: Project) -> dict[Path, bytes]:
    specs, lean = (
        git_pattern(it.relative_to(project.root)) for it in (project.specs, project.lean)
    )
    additions = {
        ".gitattributes": (
            "xval hashes these bytes, so no checkout may rewrite their line ends.",
            [f"{specs}/** -text"],
        ),
        ".gitignore": (
            "Left by opening xval's proofs in an editor.",
            [f"{lean}/.lake/", f"{lean}/lake-manifest.json"],
        ),
    }
    return {
        project.root / name: with_lines(_read(project.root / name) or b"", *addition)
        for name, addition in additions.items()
    }


def _starter_files(project: Project) -> dict[Path, bytes]:
    """The starter, unless there is a spec already."""
    _require_room(project.snapshot)
    recorded = read_snapshot(project) is not None
    files = {}
    if not _spec_files(project.specs):
        starter = (_HERE / "templates" / f"{STARTER}.txt").read_bytes()
        files[project.specs / STARTER] = starter
        _require_absent(project, files)
    if files or not recorded:
        specs = [compile_spec(*it) for it in files.items()] or project.load_specs()
        expected = generated.expected_files(project, specs)
        theirs = (it for it in expected if _read(it) is not None)
        _require_absent(
            project, {it: expected[it] for it in theirs if not generated.is_generated(project, it)}
        )
    return files


def _mutex_files(project: Project) -> dict[Path, bytes]:
    # A wheel holds a copy of the repository's files; an editable install is the repository.
    root = _HERE / "mutexes" if (_HERE / "mutexes").is_dir() else _HERE.parents[1]
    bundled = Project(root, Settings())

    def moved(path: Path) -> Path:
        return project.specs / path.relative_to(bundled.specs)

    files = {moved(path): path.read_bytes() for path in bundled.source_files()}
    if not project.settings.lean or any(it not in files for it in project.source_files()):
        raise UsageError(
            f"the bundled snapshot does not cover the project in {project.root}. "
            "Give --mutexes a folder of its own, as in: xval init mutexes --mutexes"
        )
    snapshot = json.loads(bundled.snapshot.read_bytes())
    # The models that this project compares with its specs are not copied.
    hashes = [
        it for it in snapshot["sources"].items() if (root / it[0]).is_relative_to(bundled.specs)
    ]
    snapshot["sources"] = {project.relative(moved(root / path)): it for path, it in hashes}
    for module in snapshot["upstream"]["modules"]:
        module["adapter"] = project.relative(moved(root / module["adapter"]))
    files[project.root / SNAPSHOT] = (json.dumps(snapshot, indent=2) + "\n").encode()
    _require_absent(project, files)
    return files


def _require_absent(project: Project, files: dict[Path, bytes]) -> None:
    """A file that already has the wanted content is no conflict."""
    if taken := [project.relative(it) for it in files if _read(it) not in (None, files[it])]:
        raise UsageError(
            f"init would overwrite {', '.join(taken)}. Nothing was written. "
            "Move what is there, or choose another folder."
        )


def _workflow_file(root: Path) -> tuple[dict[Path, bytes], list[str]]:
    """The file, unless there is one, and what is left for a person to do."""
    top = next((it for it in (root, *root.parents) if (it / ".git").exists()), root)
    source = install_source()
    content = render_workflow(source, "/".join(root.relative_to(top).parts)).encode()
    if (existing := _read(root / WORKFLOW)) is not None:
        return {}, [f"Kept {WORKFLOW} as it is."] * (existing != content)
    notes = []
    if not source:
        notes.append(f"For CI, fill in XVAL_SOURCE in {WORKFLOW}: where pip can get xval.")
    if top != root:
        notes.append(f"GitHub reads workflows only in {(top / WORKFLOW).parent}; move it there.")
    return {root / WORKFLOW: content}, notes
