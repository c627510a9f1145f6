"""Nothing under specs/ is hashed and left unchecked."""

import pytest

from tests.projects import LOCK
from translator.errors import SpecError
from xval.project import generated
from xval.project.project import find_project

MIXIN = """\
import xval
class Safety:
    @xval.invariant
    def fine(self) -> bool:
        return True
"""
OTHER = LOCK.replace("class Lock", "class Other")
HIDDEN = "from xval import Spec\nif __name__ == '__main__':\n    class Other(Spec): ...\n"


def project_with(folder, files):
    (folder / "pyproject.toml").write_text("[tool.xval]\n")
    for name, text in {"lock.py": LOCK, **files}.items():
        (folder / "specs" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "specs" / name).write_text(text)
    return find_project(folder)


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"mutex/other.py": OTHER}, r"other\.py:7: nothing checks Other"),
        ({"a/b/lock.py": LOCK}, r"b/lock\.py:7: nothing checks Lock"),
        ({"big/more.py": "from lock import Lock\nclass More(Lock): ..."}, "nothing checks More"),
        ({"lib/__init__.py": OTHER, "lock.py": f"import lib\n{LOCK}"}, "nothing checks Other"),
        ({"claims.py": MIXIN}, "nothing checks Safety"),
        ({"other.py": HIDDEN}, "nothing checks Other"),
        ({"mutex/draft.py": "class Draft(Spec:"}, r"draft\.py:1: this is not Python"),
        ({"tla/Mine.tla": "---- MODULE Mine ----"}, r"Mine\.tla:1: xval did not write"),
        ({"Mine.tla": "---- MODULE Mine ----"}, r"Mine\.tla:1: xval did not write"),
        ({"tla/Lock_big.cfg": "INIT Init"}, r"Lock_big\.cfg:1: xval did not write"),
        ({"Proof.lean": "theorem t : False := sorry"}, r"Proof\.lean:1: Lean never builds"),
    ],
)
def test_stray_file_is_refused(files, says, tmp_path):
    with pytest.raises(SpecError, match=says):
        project_with(tmp_path, files).load_specs()


def test_spec_that_is_only_imported(tmp_path, monkeypatch):
    (tmp_path / "installed_spec.py").write_text(OTHER)
    monkeypatch.syspath_prepend(tmp_path)
    project = project_with(tmp_path, {"other.py": "from installed_spec import Other"})
    with pytest.raises(SpecError, match=r"other\.py:1: Other is only imported"):
        project.load_specs()


def test_bases_helpers_and_generated_files_are_no_strays(tmp_path):
    heading = "from lib import Lock, claims\nclass Safe(Lock, claims.Safety): ...\n"
    files = {
        "lib/__init__.py": LOCK,
        "lib/claims.py": MIXIN,
        "lock.py": heading,
        "scripts/plot.py": "class Plot: ...\nraise SystemExit",
        "scripts/setup.cfg": "[metadata]",
    }
    project = project_with(tmp_path, files)
    generated.write_files(project, generated.expected_files(project, project.load_specs()))
    assert [spec.name for spec in project.load_specs()] == ["Safe"]
