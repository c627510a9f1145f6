import pytest

from tests.xval.engines.graph.support import model
from tests.xval.reports.support import trace_of
from xval.engines.cpython import Machine
from xval.engines.trace_view import view
from xval.engines.traces import Trace
from xval.reports.diagram import ROW_HEIGHT, lay_out


def played(name, actions, **values):
    """The run that takes the last enabled step of each action in turn."""
    spec, instance = model(name, **values)
    machine = Machine(spec, instance)
    states, steps = machine.initial_states(), []
    for action in actions.split():
        enabled = [it for it in machine.successors(states[-1]) if it[0].action == action]
        steps.append(enabled[-1][0])
        states.append(enabled[-1][1])
    return view(spec, instance, Trace(tuple(states), tuple(steps)))


def read(diagram, lines):
    def at(point):
        lane = min(diagram.lanes, key=lambda it: abs(diagram.lanes[it] - point.x))
        return lane, int(point.y // ROW_HEIGHT)

    return [(*at(it.start), *at(it.end)) for it in lines]


def test_arrows_go_from_a_send_to_its_receipt():
    steps = "request assign make_request receive assign make_request deliver"
    diagram = lay_out(played("raymond", steps, toward=[0, 0]))
    assert read(diagram, diagram.arrows) == [("Node 1", 3, "Node 0", 4), ("Node 0", 5, "Node 1", 7)]
    assert (list(diagram.lanes), diagram.ties) == (["Node 0", "Node 1"], [])


def test_a_reply_goes_from_the_node_whose_state_it_reads_to_the_other():
    diagram = lay_out(played("ricart_agrawala", "request receive reply deliver", nodes=2))
    assert read(diagram, diagram.arrows) == [("Node 1", 1, "Node 0", 2), ("Node 0", 3, "Node 1", 4)]
    assert diagram.ties == []


def test_a_step_that_concerns_two_nodes_alike_gets_no_direction():
    trace = played("ricart_agrawala", "request receive reply", nodes=2)
    trace["steps"][3]["consulted"] = ["Node 0", "Node 1"]
    diagram = lay_out(trace)
    assert read(diagram, diagram.arrows) == [("Node 1", 1, "Node 0", 2)]
    assert read(diagram, diagram.ties) == [("Node 0", 3, "Node 1", 3)]


def test_a_read_is_followed_through_fields_and_calls():
    steps = played("raymond", "request assign make_request receive", toward=[0, 0])["steps"]
    assert (steps[4]["nodes"], steps[4]["consulted"]) == (["Node 1", "Node 0"], ["Node 0"])


def test_a_write_to_another_node_is_a_level_arrow():
    trace = played("raymond", "request", toward=[0, 0])
    trace["steps"][1]["touched"] = ["Node 0", "Node 1"]
    diagram = lay_out(trace)
    assert read(diagram, diagram.arrows) == [("Node 1", 1, "Node 0", 1)]


def test_a_step_of_no_node_has_a_lane_of_its_own(report):
    diagram = lay_out(trace_of(report, "one_holder"))
    assert ("shared", 2, "Node 0") in [it[:3] for it in read(diagram, diagram.arrows)]


@pytest.mark.parametrize("claim", ["below_three", "returns_to_zero"])
def test_a_spec_without_nodes_has_no_diagram(report, claim):
    assert lay_out(trace_of(report, claim)) is None
