"""The examples in the manual of the language are true."""

import re
from pathlib import Path
from textwrap import indent

import pytest

import xval
from translator.frontend.compiler import compile_spec
from translator.frontend.language import CLAIM_ROLES, DECORATED_ROLES

PAGE = (Path(__file__).parents[3] / "docs" / "language.md").read_text(encoding="utf-8")
LOCK, *ADDITIONS, WINDOW = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def lock_with(additions):
    members = indent("\n".join(additions), "    ")
    return f"from typing import Self\nfrom xval import *\n{LOCK}\n{members}"


def check(write, source):
    names = {"__name__": "manual"}
    exec(compile(source, str(write(source)), "exec"), names)
    return xval.check(names.get("Lock") or names["Window"])


@pytest.mark.parametrize("role", sorted({*CLAIM_ROLES, *DECORATED_ROLES, "contract"} - {"refines"}))
def test_each_declaration_has_an_example(role):
    assert re.search(rf"(@|= ){role}\b", "".join([LOCK, *ADDITIONS, WINDOW]))


def test_the_lock_meets_all_its_claims(write):
    result = check(write, lock_with(ADDITIONS))
    assert (result.verdict, result.states) == ("pass", 8)
    assert compile_spec(write(lock_with(ADDITIONS))).claim("second_must_wait").script


def test_progress_fails_without_the_contracts(write):
    (served,) = [addition for addition in ADDITIONS if "def served" in addition]
    assert check(write, lock_with([served])).claims["served"].trace


def test_the_window_is_finite_under_its_reduction(write):
    result = check(write, WINDOW)
    assert (result.verdict, result.states) == ("pass", 3)
