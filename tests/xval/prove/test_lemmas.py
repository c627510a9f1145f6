import ast

import pytest

from tests.projects import replaced
from tests.xval.prove.specs import DOOR, KEY_LEMMA, compiled
from translator import lean
from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from xval.project.found import found_claims, lemma_file
from xval.project.project import Project
from xval.project.settings import Settings
from xval.prove.lemmas import extend, lemma_file_text, saved_lemmas, that_still_compile

LEMMAS = {"key_is_taken": KEY_LEMMA}


def save(spec, lemmas=LEMMAS):
    path = lemma_file(spec.location.path)
    path.write_text(lemma_file_text(spec, lemmas, ["one_inside"], "stamp"), "utf-8")
    return path


@pytest.mark.parametrize("name", ["door.py", "my door.py", "front-door.py", "queue.py", "class.py"])
@pytest.mark.parametrize("text", [DOOR, "\ufeff" + DOOR.rstrip().replace("\n", "\r\n")])
def test_lemmas_leave_the_spec_as_it_is_whatever_its_file(tmp_path, name, text):
    spec = compiled(tmp_path / name, text)
    ast.parse(save(spec).read_bytes())
    extended = extend(spec, saved_lemmas(spec))
    assert [it.name for it in extended.lemmas] == ["key_is_taken"]
    assert lean.spec_files(extended.spec) == lean.spec_files(spec)


def test_the_lemma_file_is_a_subclass_that_can_be_checked_but_no_spec_of_the_project(tmp_path):
    path = save(compiled(tmp_path / "door.py", DOOR))
    assert [it.name for it in compile_spec(path).claims] == ["one_inside", "key_is_taken"]
    project = Project(tmp_path, Settings(specs="."))
    assert [it.key for it in project.load_specs()] == ["door"]
    assert [it.key for it in project.load_specs(sorted(tmp_path.glob("*.py")))] == ["door"]
    assert path in project.source_files()


def test_a_lemma_can_name_what_only_a_helper_module_has(tmp_path):
    (tmp_path / "base.py").write_text(DOOR.replace("class Door", "LIMIT = 1\nclass Base"))
    spec = compiled(tmp_path / "door.py", "import base\nclass Door(base.Base): pass\n")
    lemmas = {"few": "@invariant\ndef few(self, i: Node) -> bool:\n    return i != i + LIMIT"}
    assert extend(spec, lemmas).lemmas[0].name == "few"
    assert compile_spec(save(spec, lemmas)).claims[-1].name == "few"


def test_an_edit_drops_only_the_lemmas_that_it_leaves_meaningless(tmp_path):
    spec = compiled(tmp_path / "door.py", DOOR)
    lemmas = {
        "gone": replaced(KEY_LEMMA, {"key_is_taken": "gone", "key_is_free": "old_name"}),
        "one_inside": replaced(KEY_LEMMA, {"key_is_taken": "one_inside"}),
        **LEMMAS,
    }
    assert that_still_compile(spec, lemmas) == LEMMAS


def test_a_checkout_may_change_line_ends_but_damage_is_an_error(tmp_path):
    spec = compiled(tmp_path / "door.py", DOOR)
    path = save(spec)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert saved_lemmas(spec) == LEMMAS
    assert found_claims(spec.location.path) == ["one_inside"]
    whole = path.read_bytes()
    for damaged in (whole + b"<<<<<<< HEAD\n", whole.replace(b"PROVED", b"OTHER")):
        path.write_bytes(damaged)
        with pytest.raises(SpecError, match=r"door_lemmas\.py"):
            found_claims(spec.location.path)
