from functools import cache
from itertools import pairwise
from pathlib import Path

from translator import ir
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.engines.cpython import Machine

HERE = Path(__file__).parent
SPECS = HERE.parents[3] / "specs"


@cache
def load(name):
    own = HERE / "specs" / f"{name}.py"
    return compile_spec(own if own.exists() else SPECS / f"{name}.py")


def model(name, reduce=False, **values):
    spec = load(name)
    return spec, bind(spec.parameters, values, reduce=reduce)


def changed(folder, name, old, new):
    """A bundled spec with one piece of text replaced."""
    text = (SPECS / f"{name}.py").read_text(encoding="utf-8")
    assert text.count(old) == 1
    (folder / f"{name}.py").write_text(text.replace(old, new), encoding="utf-8")
    return compile_spec(folder / f"{name}.py")


def every_claim(spec):
    kinds = ir.Invariant | ir.StepProperty | ir.Progress | ir.Witness | ir.Needs
    own = [
        it for it in spec.claims if isinstance(it, kinds) and not getattr(it, "restrictions", ())
    ]
    return [*(it.name for it in own), ir.NoStuckState.name, ir.ContractsCanBeMet.name]


def assert_is_run(spec, instance, trace):
    machine = Machine(spec, instance)
    assert trace.states[0] in machine.initial_states()
    for step, (before, after) in zip(trace.steps, pairwise(trace.states), strict=True):
        assert machine.take(before, step) == after
    assert trace.loop is None or trace.states[trace.loop] == trace.states[-1]
