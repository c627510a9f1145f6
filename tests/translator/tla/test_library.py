from pathlib import Path

import pytest

from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.cross.ask_tlc import ask_tlc
from xval.cross.baseline import Baseline
from xval.cross.compare import find_disagreement
from xval.engines.graph.allowance import Allowance
from xval.engines.tlc import choose_runner
from xval.system.limits import Limits


# At 32 items the library begins to take a list by halves.
@pytest.mark.parametrize("size", [0, 31, 32, 5_000])
def test_tlc_computes_what_cpython_does(size):
    spec = compile_spec(Path(__file__).with_name("long_loops.py"))
    baseline = Baseline(spec, bind(spec.parameters, {"size": size}))
    baseline.explore(100, Allowance(Limits()))
    observed = ask_tlc(baseline, choose_runner("local"), Limits(states=100))
    assert find_disagreement(baseline, observed) is None
    assert len(observed.rows[0].steps) == len(spec.actions)
