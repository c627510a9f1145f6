"""What the explorer does to save time and memory changes no graph."""

import pytest

from tests.xval.engines.graph.support import load, model
from tests.xval.engines.graph.test_agreement import meaning
from translator.native.layout import Layout
from xval.engines.explorer import session
from xval.engines.search import labelled_graph, survey
from xval.system.limits import Limits

STATE_CLAIMS = ["notes_are_saved", "all_is_archived"]


def assert_same_graph(spec, instance, claims, threads):
    python, explorer = (
        labelled_graph(spec, instance, claims, engine=engine, limits=Limits(), threads=threads)
        for engine in ("python", "explorer")
    )
    assert python.survey.complete
    assert list(explorer.states) == list(python.states)
    assert meaning(explorer) == meaning(python)
    assert explorer.survey.tallies == python.survey.tallies
    assert all(explorer.survey.tallies[claim] > 0 for claim in claims)
    return explorer


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_fields_widen_while_other_threads_are_busy(threads):
    found = assert_same_graph(*model("magnitudes"), ["is_unseen"], threads)
    assert found.survey.states == 63 * 32 * 5
    assert (2**62, -(2**62), 2**48, False) in {state[:4] for state in found.states}


@pytest.mark.parametrize("nodes", [2, 16, 17], ids="{} nodes".format)
@pytest.mark.parametrize("claims", [STATE_CLAIMS, [*STATE_CLAIMS, "notes_stay"]], ids=len)
def test_tables_of_compound_values(nodes, claims):
    assert_same_graph(*model("tables", nodes=nodes), claims, 2)


@pytest.mark.parametrize("nodes", [2, 16, 17], ids="{} nodes".format)
@pytest.mark.parametrize("claims", [["few_are_lit", "is_dark_and_deep"], ["lights_stay"]], ids=len)
def test_tables_of_plain_values(nodes, claims):
    assert_same_graph(*model("amendments", nodes=nodes), claims, 2)


def test_a_table_of_plain_values_is_spread_unless_a_step_uses_it_whole():
    assert Layout(load("amendments")).spread == {"level", "light", "friend"}


@pytest.mark.parametrize("threads", [1, 3, 7])
def test_threads_double_a_large_table_together(threads):
    spec, instance = model("raymond", toward=[0, 0, 1, 2], budget=2)
    found = survey(spec, instance, [], engine="explorer", limits=Limits(), threads=threads)
    assert (found.states, found.transitions) == (884_318, 2_464_795)


@pytest.mark.parametrize("room", [64, 256])
def test_a_step_may_make_more_tables_than_there_is_room_for(monkeypatch, room):
    monkeypatch.setattr(session, "SCRATCH_BYTES", room)
    assert_same_graph(*model("tables", nodes=3, rounds=4), STATE_CLAIMS, 2)


def test_what_is_remembered_of_one_instance_is_not_used_for_another():
    """These claims build collections from parameters and a few variables, in one compilation."""
    claims = ["edge_locality", "holder_graph_acyclicity", "request_balance"]
    for toward in ([0, 0, 1], [0, 0, 0], [1, 1, 1]):
        python, explorer = (
            survey(*model("raymond", toward=toward, budget=1), claims, engine=it, limits=Limits())
            for it in ("python", "explorer")
        )
        assert (explorer.states, explorer.tallies) == (python.states, python.tallies)
