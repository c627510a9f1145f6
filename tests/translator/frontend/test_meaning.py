"""What the front end accepts means what it means in CPython."""

from collections import defaultdict
from pathlib import Path

import pytest

from translator.frontend.compiler import compile_spec
from xval.engines.search import labelled_graph
from xval.system.limits import Limits

SPEC = compile_spec(Path(__file__).parent / "specs" / "constructs.py")


def steps_by_action(engine):
    graph = labelled_graph(SPEC, SPEC.instances[0], engine=engine, limits=Limits())
    assert graph.survey.complete
    names = [variable.name for variable in SPEC.variables]
    found = defaultdict(list)
    for source, step, target in graph.transitions:
        before, after = (dict(zip(names, graph.states[k], strict=True)) for k in (source, target))
        found[step.action].append((before, step.args, after))
    return found


@pytest.fixture(scope="module")
def run():
    return steps_by_action("python")


@pytest.fixture(scope="module")
def translated():
    return steps_by_action("explorer")


@pytest.mark.parametrize("action", [it.name for it in SPEC.actions])
def test_action_is_translated_as_it_runs(action, run, translated):
    assert run[action]
    assert len(translated[action]) == len(run[action])
    assert [it for it in translated[action] if it not in run[action]] == []


def test_domain_follows_an_override(run):
    assert {args for _, args, _ in run["inherited_domain"]} == {(7,), (8,)}


@pytest.mark.parametrize(
    ("action", "classes"), [("member_of_a_union", {"Pong"}), ("members_among", {"Ping", "Quiet"})]
)
def test_annotation_picks_members_from_the_domain(action, classes, run):
    assert {type(args[0]).__name__ for _, args, _ in run[action]} == classes


def test_require_in_a_loop_refuses_some_steps(run):
    assert 0 < len(run["loop_with_require"]) < len(run["swap"])
