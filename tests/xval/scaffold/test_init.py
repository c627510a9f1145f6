import tomllib
from pathlib import Path, PurePath

import pytest

from tests.installing import ROOT, git
from xval.scaffold import plan_project
from xval.scaffold.additions import git_pattern, with_lines, with_settings

STARTER = (ROOT / "xval/scaffold/templates/lock.py.txt").read_text()
WORKFLOW = ".github/workflows/xval.yml"


def contents(folder):
    files = (it for it in folder.rglob("*") if it.is_file() and ".git" not in it.parts)
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in files}


def test_an_existing_repository_is_added_to_once(xval, write, tmp_path):
    write(
        {
            "pyproject.toml": '\ufeff[project]\r\nname   = "app" # mine\r\n',
            ".gitattributes": "* text=auto",
            ".gitignore": "build/\r\n",
            "specs/login_spec.py": "raise SystemExit('not for xval')\n",
            WORKFLOW: "name: mine\n",
        }
    )
    before = contents(tmp_path)
    output = xval("init")
    assert "xval's specs are in xval_specs" in output
    assert f"Kept {WORKFLOW}" in output
    after = contents(tmp_path)
    changed = {name for name in before if after[name] != before[name]}
    assert changed == {"pyproject.toml", ".gitattributes", ".gitignore"}
    assert all(after[name].startswith(before[name]) for name in changed)

    git(tmp_path, "init")
    git(tmp_path, "add", ".")
    git(tmp_path, "-c", "core.autocrlf=true", "checkout-index", "--all", "--prefix=.git/windows/")
    windows = tmp_path / ".git/windows"
    assert b"\r\n" in (windows / "specs/login_spec.py").read_bytes()
    assert (windows / "xval_specs/lock.py").read_bytes() == after["xval_specs/lock.py"]
    xval("audit")

    write({"xval_specs/lock.py": STARTER + "# edited\n"})
    edited = contents(tmp_path)
    assert "set up already" in xval("init")
    assert contents(tmp_path) == edited
    xval("audit", code=1)


def test_a_persons_own_spec_is_checked_and_gets_no_starter(xval, write, tmp_path):
    write({"specs/mine.py": STARTER.replace(" and len(self.holding) == 0", "")})
    printed = xval("init", code=1)
    assert "failed one_holder" in printed and "mine (specs/mine.py)" in printed
    assert not (tmp_path / "specs/lock.py").exists()
    assert not (tmp_path / "validation_snapshot.json").exists()


CONFIGURED = {"pyproject.toml": "[tool.xval]\n"}


@pytest.mark.parametrize(
    ("files", "words", "message"),
    [
        ({"pyproject.toml": "[project"}, [], "cannot read"),
        ({"pyproject.toml": "tool = 1\n"}, [], "cannot add [tool.xval]"),
        ({"pyproject.toml": "[[tool]]\n"}, [], "cannot add [tool.xval]"),
        ({"pyproject.toml": "[tool.xval]\nleen = true\n"}, [], "Did you mean lean?"),
        ({".github": ""}, [], ".github is in the way"),
        ({".gitignore/a": ""}, [], ".gitignore is in the way"),
        ({"validation_snapshot.json": "[]"}, [], "validation_snapshot.json is corrupt"),
        ({"validation_snapshot.json": "[]"}, ["--mutexes"], "overwrite validation_snapshot.json"),
        ({**CONFIGURED, "specs/lock.py": "mine = 1"}, [], "overwrite specs/lock.py"),
        ({**CONFIGURED, "specs/tla/Lock.tla": "mine"}, [], "overwrite specs/tla/Lock.tla"),
        ({"specs/raymond.py": STARTER}, ["--mutexes"], "overwrite specs/raymond.py"),
        ({"specs/mine.py": STARTER}, ["--mutexes"], "a folder of its own"),
        (CONFIGURED, ["specs/inner"], "is among the specs"),
        ({"file": ""}, ["file/inner"], "file is in the way"),
    ],
)
def test_a_conflict_is_found_before_anything_is_written(
    xval, write, tmp_path, files, words, message
):
    write(files)
    before = contents(tmp_path)
    assert message in xval("init", *words, code=2)
    assert contents(tmp_path) == before


def test_the_mutexes_go_beside_a_folder_that_has_another_use(xval, write, tmp_path):
    write({"specs/api.md": "mine"})
    xval("init", "--mutexes")
    made = contents(tmp_path)
    assert made["xval_specs/raymond.py"] == (ROOT / "specs/raymond.py").read_bytes()
    assert b'"adapter": "xval_specs/upstream/Raymond.lean"' in made["validation_snapshot.json"]
    assert "set up already" in xval("init", "--mutexes")
    assert contents(tmp_path) == made
    xval("audit")


def test_below_the_top_of_a_repository_the_workflow_works_from_there(tmp_path):
    git(tmp_path, "init")
    scaffold = plan_project(tmp_path / "a" / "b", mutexes=False)
    assert b'working-directory: "a/b"' in scaffold.files[tmp_path / "a/b" / WORKFLOW]
    assert str(tmp_path / Path(WORKFLOW).parent) in scaffold.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeff",
        "# no end of line",
        "tool.black.line-length = 80\n",
        "[tool.a]\r\nb = 1\r\n\r\n# about c\r\n[c]\r\n[tool.d]\r\n",
        "\ufefftool = { a = 1 }\r\n",
    ],
)
def test_settings_are_added_and_the_rest_is_kept(text):
    added = with_settings(text.encode(), {"lean": False}).decode()
    parsed = tomllib.loads(added.removeprefix("\ufeff"))
    assert parsed["tool"].pop("xval") == {"lean": False}
    assert parsed == {"tool": {}} | tomllib.loads(text.removeprefix("\ufeff"))
    assert added.startswith(text.partition(" }")[0])
    assert added.count("\r\n") == (added.count("\n") if "\r" in text else 0)


def test_a_line_is_added_once():
    once = with_lines(b"a\r\nb", "why", ["b", "c"])
    assert once == b"a\r\nb\r\n\r\n# why\r\nc\r\n"
    assert with_lines(once, "why", ["b", "c"]) == once


@pytest.mark.parametrize("folder", ["specs", "my specs/[é]*", "."])
def test_git_reads_a_folders_name_as_it_is(folder, write, tmp_path):
    git(tmp_path, "init")
    write({".gitattributes": f"{git_pattern(PurePath(folder))}/** -text\n"})
    assert git(tmp_path, "check-attr", "text", f"{folder}/tla/A.tla").endswith("unset\n")
