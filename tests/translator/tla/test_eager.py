"""In the eager form, TLC fails where Python raises, even in a value that is never used."""

import pytest

from translator import tla
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.engines.tlc import EvaluationFailed, Passed, choose_runner
from xval.system.limits import Limits

SPEC = """\
from xval import Spec, action, initial, parameter, reduction, require

class Eager(Spec):
    k: int = parameter()
    x: int
    spare: int
    one: list[int]

    @initial
    def start(self) -> None:
        self.x, self.spare, self.one = 0, 0, [0]

    def first(self, a: int, b: int) -> int:
        return a if a == 0 else b

    @action
    def step(self) -> None:
        self.x = self.first(0, 0)
        STATEMENT

    @reduction(validate=[{"k": 0}])
    def forget(self) -> None:
        self.spare = 0
"""


@pytest.mark.parametrize(
    "statement",
    [
        "unused = self.one[self.k]; self.x = unused if self.x else 0",
        "unused = self.one[self.k]; require(self.x == 1); self.x = unused + unused",
        "self.x = self.first(0, self.one[self.k])",
        "self.x = int(all(self.one[n] > 0 for n in {0, self.k}))",
        "self.x = int(any(self.one[n] == 0 for n in {0, self.k}))",
        "self.spare = self.one[self.k]",
    ],
)
def test_an_unused_value_that_raises(statement, tmp_path):
    path = tmp_path / "eager.py"
    path.write_text(SPEC.replace("STATEMENT", statement))
    spec, runner = compile_spec(path), choose_runner("local")

    def outcome(k):
        instance = bind(spec.parameters, {"k": k}, reduce=True)
        model = tla.model(tla.machine_of(spec, reduced=True, eager=True), instance, [])
        limits = Limits(states=100)
        return runner.run(model.files, model.name, limits=limits, workers=1, temporal=False)

    assert isinstance(outcome(0), Passed)
    assert isinstance(outcome(1), EvaluationFailed)
