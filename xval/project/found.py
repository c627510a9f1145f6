"""What `xval prove` keeps for a spec: a lemma file beside it, and a folder of Lean.

The lemma file is read, never run. It says which claims the folder must prove.
"""

import ast
from pathlib import Path

from translator.errors import Location, SpecError

NOTICE = "Found by xval prove"
FOLDER = "Found"
_ENDING = "_lemmas.py"
_ADVICE = "Restore it from version control, or delete it and run `xval prove`."


def lemma_file(spec_file: Path) -> Path:
    return spec_file.with_name(spec_file.stem + _ENDING)


def spec_file(lemma_file: Path) -> Path:
    return lemma_file.with_name(lemma_file.name.removesuffix(_ENDING) + ".py")


def is_found(path: Path) -> bool:
    """Whether `xval prove` wrote this lemma file or Lean file."""
    named_so = path.name.endswith(_ENDING) or (path.suffix == ".lean" and FOLDER in path.parts)
    if not (named_so and path.is_file()):
        return False
    with path.open("rb") as file:
        return NOTICE.encode() in file.read(1000)


def read_lemma_file(spec_file: Path) -> ast.Module | None:
    path = lemma_file(spec_file)
    if not is_found(path):
        return None
    try:
        return ast.parse(path.read_bytes())
    except (SyntaxError, ValueError) as error:
        at = Location(path, getattr(error, "lineno", None) or 1)
        raise SpecError(at, "this lemma file is not Python", _ADVICE) from None


def found_claims(spec_file: Path) -> list[str]:
    """The names in the lemma file's `PROVED`."""
    tree = read_lemma_file(spec_file)
    if tree is None:
        return []
    for line in tree.body:
        match line:
            case ast.Assign(targets=[ast.Name(id="PROVED")], value=ast.List(elts=items)):
                return [str(it.value) for it in items if isinstance(it, ast.Constant)]
    at = Location(lemma_file(spec_file), 1)
    raise SpecError(at, "this lemma file has no list PROVED", _ADVICE)
