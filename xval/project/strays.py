"""Files that the snapshot would hash, and so seem to vouch for, though nothing checks them."""

import ast
from collections.abc import Collection, Sequence
from pathlib import Path

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend.language import DECORATED_ROLES, site_of
from translator.frontend.sources import parse, spans
from xval.project.found import is_found
from xval.project.generated import is_generated
from xval.project.project import Project
from xval.project.snapshot import read_snapshot
from xval.project.tla_modules import read_modules


def refuse_strays(project: Project, specs: Sequence[ir.Spec]) -> None:
    """`specs` are all of the project's."""
    files = [path for path in project.source_files() if path.is_file() and not is_found(path)]
    checked = {path for comparison in project.comparisons() for path in comparison.files()}
    for module in _modules_among(project, files):
        checked |= {module.with_suffix(".cfg"), *read_modules(module)}
    folder = project.relative(project.specs)
    models = {path.parent for path in files if path.suffix == ".tla"} | {project.tla}
    for path in (it for it in files if it not in checked):
        at = Location(path, 1)
        is_model = path.suffix in (".tla", ".cfg") and path.parent in models
        if path.suffix == ".py" and path not in [spec.location.path for spec in specs]:
            _check_classes(project, path, specs)
        elif path.suffix == ".lean" and not (
            path.is_relative_to(project.lean) or _is_upstream_adapter(project, path)
        ):
            advice = f"Move it into {project.relative(project.lean)}/, or out of {folder}/."
            raise SpecError(at, "Lean never builds a file in this place", advice)
        elif is_model and not is_generated(project, path):
            partner = path.with_suffix(".cfg" if path.suffix == ".tla" else ".tla").name
            problem = "xval did not write this file, and nothing checks it"
            raise SpecError(at, problem, f"Put {partner} beside it, or move it out of {folder}/.")


def modules_to_check(project: Project) -> list[Path]:
    """The TLA+ modules under specs/ that have a hand-written .cfg file of the same name."""
    return _modules_among(project, project.source_files())


def _modules_among(project: Project, files: Sequence[Path]) -> list[Path]:
    configs = (path for path in files if path.suffix == ".cfg" and path.is_file())
    configs = (path for path in configs if path.is_relative_to(project.specs))
    modules = (path.with_suffix(".tla") for path in configs if not is_generated(project, path))
    return [module for module in modules if module.is_file()]


def _is_upstream_adapter(project: Project, path: Path) -> bool:
    snapshot = read_snapshot(project)
    modules = snapshot.upstream.modules if snapshot and snapshot.upstream else ()
    return project.relative(path) in [module.adapter for module in modules]


def _check_classes(project: Project, path: Path, specs: Sequence[ir.Spec]) -> None:
    """The file is only read: one in a subfolder may not be fit to run by itself."""
    classes = [base for spec in specs for base in spec.cls.__mro__]
    places = [found.location for found in map(site_of, classes) if found]
    spec_names = {cls.__name__ for cls in classes if site_of(cls)}
    mixins = {cls.__name__ for cls in classes} - spec_names
    is_imported = any(path in spec.sources for spec in specs)
    tree = parse(path, path.read_bytes())
    if _imports_xval(tree):
        spec_names.add("Spec")
    for node in ast.walk(tree):
        if not (isinstance(node, ast.ClassDef) and _declares(node, spec_names)):
            continue
        is_base = any(place.path == path and spans(node, place.line) for place in places)
        if not (is_base or (is_imported and node.name in mixins)):
            folder = project.relative(project.specs)
            advice = (
                f"A spec is a class at the top level of a file directly in {folder}/. "
                f"Put it there, make it a base of a spec, or move it out of {folder}/."
            )
            raise SpecError(Location(path, node.lineno), f"nothing checks {node.name}", advice)


def _imports_xval(tree: ast.Module) -> bool:
    names = (getattr(node, "module", None) or getattr(node, "name", "") for node in ast.walk(tree))
    return "xval" in names


def _declares(node: ast.ClassDef, spec_names: Collection[str]) -> bool:
    """Whether the class inherits from a spec, or has a method with one of xval's decorators."""
    decorators = (
        decorator for line in node.body for decorator in getattr(line, "decorator_list", ())
    )
    is_marked = any(_last_name(decorator) in DECORATED_ROLES for decorator in decorators)
    return any(_last_name(base) in spec_names for base in node.bases) or (
        is_marked and "Spec" in spec_names
    )


def _last_name(node: ast.expr) -> str:
    named = node.func if isinstance(node, ast.Call) else node
    return ast.unparse(named).rpartition(".")[2]
