"""A quick, seeded run of the fuzzer. `python -m tools.fuzz` is the long one."""

from pathlib import Path
from random import Random
from typing import get_args

import hypothesis
import pytest

from tests.translator.campaign import Campaign, draw
from tests.translator.generator.careless import Careless, Draft
from tests.translator.generator.specs import RandomSpec, random_specs
from translator import ir
from translator.frontend import iteration
from translator.ir.traversal import all_expressions
from translator.native import operators
from translator.tla import expressions
from xval.engines.tlc import choose_runner

SPECS = 60


def assert_no_failures(campaign):
    assert not campaign.failures, "\n\n".join(
        f"{failure.evaluator}: {failure.message}\n{failure.source}"
        for failure in campaign.failures[:2]
    )


@pytest.fixture(scope="module")
def drawn():
    written = (
        Path(__file__).with_name(it).read_text("utf-8") for it in ("traps.py", "everyday.py")
    )
    return [*(RandomSpec(source, fenced=()) for source in written), *draw(SPECS, seed=0)]


@pytest.fixture(scope="module")
def explored(drawn):
    campaign = Campaign()
    return campaign, [machines for it in drawn if (machines := campaign.prepare(it))]


def test_the_explorer_agrees_and_raises_where_cpython_does(explored):
    campaign, specs = explored
    assert_no_failures(campaign)
    assert campaign.counts["explorer"] == len(specs) > SPECS * 3 // 4
    assert campaign.counts["exceptions"] > 0
    assert [machines[0].spec.name for machines in specs[:2]] == ["Sequences", "Everyday"]


def test_the_specs_use_every_operator(explored):
    used = {
        getattr(expr, "op", "") for each in explored[1] for expr in all_expressions(each[0].spec)
    }
    assert {*get_args(ir.Operator), *get_args(ir.BinderKind)} - used == {"copy"}


def test_tlc_agrees(explored):
    campaign = Campaign()
    campaign.with_tlc(explored[1], choose_runner("local"))
    assert_no_failures(campaign)
    assert campaign.counts["TLC"] > SPECS * 3 // 4


def test_lean_agrees(explored):
    campaign = Campaign()
    traps, _, *others = explored[1]
    shortest = min(others, key=lambda machines: len(list(all_expressions(machines[0].spec))))
    campaign.with_lean([traps, shortest], 2)
    assert_no_failures(campaign)
    assert campaign.counts["Lean"] == 2


@hypothesis.settings(
    max_examples=15,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
@hypothesis.given(random_specs(shrinkable=True))
def test_the_explorer_agrees_on_specs_that_shrink(spec):
    campaign = Campaign()
    campaign.prepare(spec)
    assert_no_failures(campaign)


def test_planted_faults_are_found(drawn, monkeypatch):
    monkeypatch.setitem(operators.RELATIONS, "lt", "sge")
    monkeypatch.setitem(expressions._ARITHMETIC, "mul", expressions._ARITHMETIC["add"])
    campaign = Campaign()
    specs = [machines for it in drawn[:5] if (machines := campaign.prepare(it))]
    campaign.with_tlc(specs, choose_runner("local"))
    assert {"explorer", "TLC"} <= {it.evaluator for it in campaign.failures}


def test_careless_statements_are_refused_or_mean_the_same():
    campaign, careless = Campaign(), Careless(Random(0))
    for _ in range(600):
        campaign.try_draft(careless.draft())
    assert_no_failures(campaign)
    assert campaign.counts["drafts accepted"] > 10


def test_code_that_only_cpython_refuses_is_found(monkeypatch):
    monkeypatch.setattr(iteration, "is_iterator", lambda *_: False)
    campaign = Campaign()
    campaign.try_draft(Draft("", "self.n = len(reversed(self.items))"))
    assert "CPython gives an exception" in campaign.failures[0].message
