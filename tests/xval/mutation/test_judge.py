"""Faults that only one kind of check notices."""

from dataclasses import replace

import pytest

from tests.xval.engines.graph.support import changed, load
from translator import ir
from translator.ir.instances import bind
from xval.mutation.judge import judge, measure
from xval.system.errors import Incomplete, UsageError
from xval.system.limits import Limits


def narrowed(spec, claims, reduce=False, **values):
    kept = tuple(it for it in spec.claims if it.name in claims)
    return replace(spec, claims=kept, instances=(bind(spec.parameters, values, reduce=reduce),))


RECEIVE = "self.begin_event(r.destination)"
STARVATION = "starvation_freedom_under_liveness"


@pytest.mark.parametrize(
    ("old", "new", "claim", "values", "detail"),
    [
        (".pop(0)", ".pop()", STARVATION, {"reduce": True}, f"{STARVATION} fails"),
        (".pop(0)", ".pop(1)", "", {"budget": 1}, "the spec raises an exception"),
        (
            RECEIVE,
            f"require(self.asked[r.destination]); {RECEIVE}",
            "",
            {"reduce": True},
            "contracts_can_be_met fails",
        ),
        (
            "self.request_sends += 1",
            "pass",
            "isolated_request_message_bound",
            {"budget": 1},
            "isolated_request_message_bound fails",
        ),
        (
            "self.mode[i] = Mode.requesting",
            "pass",
            STARVATION,
            {"budget": 1},
            f"the premise of {STARVATION} is never reached",
        ),
        (
            "self.holder = self.toward.copy()",
            "require(len(self.nodes) > 2); self.holder = self.toward.copy()",
            "",
            {"budget": 1},
            "there is no initial state",
        ),
    ],
)
def test_what_catches_a_fault(tmp_path, old, new, claim, values, detail):
    original, mutant = (
        narrowed(it, [claim], toward=[0, 0], **values)
        for it in (load("raymond"), changed(tmp_path, "raymond", old, new))
    )
    judgement = judge(mutant, original, measure(original, Limits()))
    assert (judgement.fate, judgement.detail[: len(detail)]) == ("caught", detail)


def test_searches_are_ordered_by_size_and_limited_by_it():
    spec = load("ricart_agrawala")
    instances = tuple(bind(spec.parameters, {"nodes": n, "budget": 1}) for n in (3, 1))
    deep = ir.Instance((("nodes", 9), ("budget", 9)), deep=True)
    small, large = measure(replace(spec, instances=(*instances, deep)), Limits()).trials
    assert (small.instance, small.limits.states) == (1, 2000)
    assert (large.instance, large.limits.states) == (0, 10 * large.size[0])


def test_the_original_must_pass(tmp_path):
    broken = changed(tmp_path, "raymond", ".pop(0)", ".pop()")
    with pytest.raises(UsageError, match=f"needs a spec that passes, but {STARVATION} fails"):
        measure(narrowed(broken, [STARVATION], True, toward=[0, 0]), Limits())
    with pytest.raises(Incomplete, match="hit the limit of 50 states"):
        measure(narrowed(load("raymond"), [], toward=[0, 0]), Limits(states=50))
