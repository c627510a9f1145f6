"""Each mistake gets one message with file, line and advice.

A case in mistakes/ is some code, then the start of the problem and of the advice, each after "> ".
The error belongs on the line marked #!, or else on the last.
"""

from pathlib import Path

import pytest

from tests.translator.frontend.demo import DEMO, appended
from translator.errors import SpecError
from translator.frontend import expressions
from translator.frontend.compiler import compile_spec


def cases(name, to_source):
    text = (Path(__file__).parent / "mistakes" / f"{name}.txt").read_text(encoding="utf-8")
    for case in text.strip("\n").split("\n\n"):
        code, problem, advice = case.rsplit("\n> ", 2)
        yield pytest.param(to_source(code), problem, advice, id=problem)


def edited(code):
    old, new = code.split("\n--- becomes\n")
    assert DEMO.count(f"{old}\n") == 1
    return DEMO.replace(f"{old}\n", f"{new}\n")


@pytest.mark.parametrize(
    ("source", "problem", "advice"),
    [
        *cases("in_action", lambda code: appended(code, 2)),
        *cases("in_class", lambda code: appended(code, 1)),
        *cases("in_file", lambda code: appended(code, 0)),
        *cases("edits", edited),
    ],
)
@pytest.mark.filterwarnings("ignore:assertion is always true")
def test_mistake_is_explained(source, problem, advice, write):
    path, lines = write(source), source.splitlines()
    line = next((k for k, it in enumerate(lines, start=1) if "#!" in it), len(lines))
    with pytest.raises(SpecError) as caught:
        compile_spec(path)
    assert str(caught.value).removeprefix(f"{path}:").startswith(f"{line}: {problem}")
    assert not caught.value.others
    assert advice
    assert caught.value.advice.startswith(advice)


def test_the_spec_is_correct_without_a_mistake(write):
    assert [it.name for it in compile_spec(write(DEMO)).actions] == ["step"]


def test_a_fault_of_the_translator_names_the_line(write, monkeypatch):
    monkeypatch.setattr(expressions, "slice_of", None)
    source = appended("self.log = self.log[1:]", 2)
    with pytest.raises(SpecError, match="bug in xval") as caught:
        compile_spec(write(source))
    assert caught.value.location.line == len(source.splitlines())


def test_deep_nesting_is_no_traceback(write):
    with pytest.raises(SpecError, match=r"nested too deeply|RecursionError"):
        compile_spec(write(appended("self.count += 1\n" * 3000, 2)))


NO_MISTAKES = (Path(__file__).parent / "mistakes" / "none.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("code", NO_MISTAKES.split("\n\n"))
def test_what_only_looks_like_a_mistake(code, write):
    assert compile_spec(write(appended(code, 0))).actions


def test_imported_mixin_that_is_not_inherited(write):
    mixin = "from xval import invariant\nclass Safety:\n    @invariant\n    def safe(self): ...\n"
    write(mixin, "claims.py")
    with pytest.raises(SpecError, match=r"spec\.py:1: what Safety declares is no part of Demo"):
        compile_spec(write(f"from claims import Safety\n{DEMO}"))
