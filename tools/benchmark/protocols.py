"""The specs that `xval prove` is measured on, each in a project of its own."""

import shutil
import tempfile
from pathlib import Path

from tools.benchmark.timing import ROOT
from translator import ir
from translator.frontend.compiler import compile_spec

FOLDER = ROOT / "tools" / "protocols"
GIVEN = "_given"
MUTEXES = ("ricart_agrawala", "raymond")
PROTOCOLS = tuple(
    name
    for path in sorted(FOLDER.glob(f"*{GIVEN}.py"))
    if (name := path.stem.removesuffix(GIVEN)) not in MUTEXES
)


def make_project(root: Path, stem: str) -> Path:
    """A project with this spec and what it imports, and no proof. Returns the spec's file."""
    specs = root / "specs"
    specs.mkdir(parents=True)
    (root / "pyproject.toml").write_text("[tool.xval]\n", encoding="utf-8")
    with tempfile.TemporaryDirectory() as together:
        for path in (*FOLDER.glob("*.py"), *(ROOT / "specs" / f"{name}.py" for name in MUTEXES)):
            shutil.copy(path, together)
        for path, source in compile_spec(Path(together, f"{stem}.py")).sources.items():
            (specs / path.name).write_bytes(source)
    return specs / f"{stem}.py"


def goals_of(name: str) -> list[str]:
    """The claims to prove, which are the same with and without given lemmas."""
    if name in MUTEXES:
        return ["mutual_exclusion_safety"]
    claims = compile_spec(FOLDER / f"{name}.py").claims
    return [*(claim.name for claim in claims), ir.NoStepRaises.name]
