from pathlib import Path

import pytest

from translator import tla
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.cross.ask_tlc import ask_tlc
from xval.cross.baseline import Baseline
from xval.cross.compare import find_disagreement
from xval.engines.graph.allowance import Allowance
from xval.engines.tlc import choose_runner
from xval.system.limits import Limits


def rows_that_agree(spec, **values):
    baseline = Baseline(spec, bind(spec.parameters, values))
    baseline.explore(1000, Allowance(Limits()))
    observed = ask_tlc(baseline, choose_runner("local"), Limits(states=1000))
    assert baseline.whole
    assert find_disagreement(baseline, observed) is None
    return observed.rows


# At 32 items the library begins to take a list by halves.
@pytest.mark.parametrize("size", [0, 31, 32, 5_000])
def test_tlc_computes_what_cpython_does(size):
    spec = compile_spec(Path(__file__).with_name("long_loops.py"))
    assert len(rows_that_agree(spec, size=size)[0].steps) == len(spec.actions)


def test_nested_stores_and_dropped_items_in_their_short_forms():
    spec = compile_spec(Path(__file__).with_name("channels.py"))
    files = tla.model(tla.machine_of(spec), bind(spec.parameters, {"nodes": 2}), []).files
    assert "[queue EXCEPT ![i][j] = SubSeq(@, 2, Len(@))]" in files["Channels.tla"]
    assert len(rows_that_agree(spec, nodes=2)) > 50
