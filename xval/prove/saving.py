"""Where a spec's found lemmas and proofs go, and writing them there."""

import ast
import codecs
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from translator import ir, lean
from xval.project import cache, found
from xval.project.project import Project, find_project
from xval.project.settings import Settings
from xval.proofs.found import found_files, found_folder
from xval.prove.lemmas import Sources, lemma_file_text, saved_lemmas
from xval.system.errors import UsageError
from xval.system.files import replace_file

_STAMP_LENGTH = 16


class LooseFolder(Project):
    """The folder of a spec that is in no project. Whatever else it holds is not xval's."""

    def source_files(self) -> list[Path]:
        return Project(self.root, replace(self.settings, specs="lean")).source_files()


def home_of(path: Path) -> Project:
    """The project that runs the spec in this file, or else a stand-in for one."""
    folder = path.resolve().parent
    project = find_project(folder, required=False)
    if project.specs.resolve() == folder and _settings_of(project) is not None:
        return project
    settings = replace(project.settings, specs=".", lean=Settings.lean, set_aside=())
    return LooseFolder(folder, settings)


def _settings_of(project: Project) -> tomlkit.TOMLDocument | None:
    path = project.root / "pyproject.toml"
    document = tomlkit.parse(path.read_bytes().decode("utf-8-sig") if path.is_file() else "")
    return document if "xval" in document.get("tool", {}) else None


def require_room(project: Project, spec: ir.Spec) -> None:
    """Raises if a person's file is where a found one goes."""
    paths = [found.lemma_file(spec.location.path), *found_folder(project, spec).rglob("*.lean")]
    for path in paths:
        if path.exists() and not found.is_found(path):
            raise UsageError(
                f"{project.relative(path)} is where `xval prove` keeps what it finds, but xval "
                "did not write it. Move it away, then try again."
            )


def is_up_to_date(project: Project, spec: ir.Spec) -> bool:
    """Whether nothing has changed since the proof was saved, so that no search is worth it."""
    tree = found.read_lemma_file(spec.location.path)
    stamp = _stamp(spec, saved_lemmas(spec), found_files(project, spec))
    return tree is not None and any(
        isinstance(it, ast.Constant) and it.value == stamp for it in ast.walk(tree)
    )


def _stamp(spec: ir.Spec, lemmas: Sources, files: Mapping[str, bytes]) -> str:
    meaning = [ast.unparse(ast.parse(it)) for it in lemmas.values()]
    parts = [*lean.spec_files(spec).values(), *meaning, *sorted(files.items())]
    return cache.digest(parts)[:_STAMP_LENGTH]


def save(
    project: Project,
    spec: ir.Spec,
    lemmas: Sources,
    files: Mapping[str, bytes],
    proved: Sequence[str],
) -> list[Path]:
    """Returns the lemma file and the folder of Lean, each if it changed."""
    changed = []
    old = found_files(project, spec)
    if old != files:
        changed.append(found_folder(project, spec))
    for name, content in files.items():
        if old.get(name) != content:
            replace_file(project.lean / name, content)
    for name in old.keys() - files.keys():
        (project.lean / name).unlink()
    path = found.lemma_file(spec.location.path)
    text = lemma_file_text(spec, lemmas, proved, _stamp(spec, lemmas, files))
    before = found.read_lemma_file(spec.location.path)
    # A file that a formatter has been over is left as it is.
    if before is None or ast.dump(before) != ast.dump(ast.parse(text)):
        replace_file(path, text.encode())
        changed.insert(0, path)
    return changed


def turn_lean_on(project: Project) -> None:
    path = project.root / "pyproject.toml"
    document: Any = _settings_of(project)
    document["tool"]["xval"]["lean"] = True
    mark = codecs.BOM_UTF8 if path.read_bytes().startswith(codecs.BOM_UTF8) else b""
    replace_file(path, mark + document.as_string().encode())
