"""Every spec in the repository is well formed after each pass, and the checker can say no."""

import ast
from dataclasses import replace
from pathlib import Path

import pytest

from tests.translator.passes import compile_checked
from translator import ir
from translator.ir import build
from translator.ir.checker import Checker, MalformedIR, check_spec
from translator.ir.datatypes import BOOL, INT, STEP, ListType, SetType
from translator.ir.traversal import functions_called


def _defines_one_spec(path):
    classes = [it for it in ast.parse(path.read_bytes()).body if isinstance(it, ast.ClassDef)]
    return sum(ast.unparse(base) == "Spec" for cls in classes for base in cls.bases) == 1


ROOT = Path(__file__).parents[3]
FILES = [
    path
    for folder in ("specs", "examples", "tests", "tools")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if not path.name.startswith("test_") and _defines_one_spec(path)
]
ONE, X, COUNT = build.integer(1), ir.Var(INT, "x"), ir.Field(INT, "count")
NUMBERS = build.op(SetType(INT), "set", ONE)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_spec_is_well_formed_after_each_pass(path):
    assert compile_checked(path).actions


def test_the_bundled_specs_and_the_tests_own_are_among_them():
    assert {"raymond", "ricart_agrawala", "constructs", "traps"} <= {it.stem for it in FILES}


@pytest.mark.parametrize(
    "expr",
    [
        X,
        ir.Let(INT, X, X, ONE),
        ir.Let(INT, X, build.TRUE, X),
        ir.Let(BOOL, X, ONE, ir.Var(BOOL, "x")),
        ir.Const(INT, True),
        ir.Const(SetType(INT), (1,)),
        ir.Param(INT, "count"),
        ir.Field(BOOL, "count"),
        build.op(INT, "add", ONE, build.TRUE),
        build.op(INT, "copy", ONE),
        build.test("eq", NUMBERS, build.op(ListType(INT), "list")),
        ir.Binder(BOOL, "all", X, NUMBERS, X),
        ir.Binder(ListType(INT), "map", X, NUMBERS, X),
        ir.Fold(INT, X, NUMBERS, ir.Var(INT, "sum"), ONE, X),
        ir.If(INT, build.TRUE, ONE, build.TRUE),
        ir.Call(INT, ir.Function("f", "", (X,), X), ()),
        ir.Let(INT, X, ONE, ir.Call(INT, ir.Function("f", "", (), X), ())),
        ir.Commit(STEP, (("count", build.TRUE),)),
        ir.Commit(STEP, (("count", ONE), ("count", ONE))),
    ],
)
def test_malformed_expression(expr):
    with pytest.raises(MalformedIR):
        Checker([], [COUNT]).expr(expr, {})


def test_malformed_declarations():
    spec = compile_checked(ROOT / "specs" / "raymond.py")
    step = next(action for action in spec.actions if action.args)
    for changes in (
        {"initial": step},
        {"actions": (replace(step, choices=()),)},
        {"actions": (replace(step, body=build.TRUE),)},
    ):
        with pytest.raises(MalformedIR):
            check_spec(replace(spec, **changes))


def test_each_part_of_a_claim_has_its_own_line():
    source = (ROOT / "tests" / "translator" / "traps.py").read_text("utf-8")
    claim = "    @invariant\n    def two(self) -> bool:\n        return (\n  1 < 2\n  and 3 < 4)\n"
    spec = compile_checked(Path("lines.py"), (source + claim).encode())
    (function,) = functions_called([spec.claim("two").body])
    last = (source + claim).count("\n")
    assert [part.location.line for part in function.body.args] == [last - 1, last]
    assert function.body.args[0] == replace(function.body.args[0], location=None)
