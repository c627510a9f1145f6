"""The stored TLA+ files stand alone: the real TLC runs them as they are."""

import pytest

from tests.projects import SPECS
from translator import ir, tla
from translator.frontend.compiler import compile_spec
from xval.engines.tlc import Passed, Violated, choose_runner
from xval.project.stored_models import tla_files
from xval.system.limits import Limits

SHAPES = """\
from dataclasses import dataclass
from xval import Node, Nodes, Spec, action, initial, instance, parameter

@dataclass(frozen=True)
class Ping:
    count: int

@dataclass(frozen=True)
class Quiet:
    pass

Message = Ping | Quiet

@dataclass
class Ledger:
    owed: dict[int, bool]

class Shapes(Spec):
    nodes: Nodes[Node] = parameter()
    inbox: dict[Node, list[Message]]
    votes: dict[Node, dict[int, set[Node]]]
    ledger: Ledger
    last: tuple[int, str] | None
    instances = (instance(nodes=2),)

    @initial
    def start(self) -> None:
        self.inbox = {i: [] for i in self.nodes}
        self.votes = {i: {} for i in self.nodes}
        self.ledger = Ledger({1: True})
        self.last = None

    @action
    def fill(self, i: Node) -> None:
        self.inbox[i] = [Ping(-1), Quiet()]
        self.votes[i][7] = {i}
        self.last = (3, "full")
"""


def run(files, name):
    temporal = "FairSpec" in files[f"{name}.cfg"]
    runner = choose_runner("local")
    return runner.run(files, name, limits=Limits(20_000), workers=1, temporal=temporal)


@pytest.mark.parametrize("name", ["raymond", "ricart_agrawala"])
def test_every_claim_that_tlc_checks_has_a_model(name):
    spec = compile_spec(SPECS / f"{name}.py")
    files, machine = tla_files(spec), tla.machine_of(spec)
    listed = {word for file, text in files.items() if ".cfg" in file for word in text.split()}
    for claim in spec.claims:
        operators = {machine.invariant(claim.name), machine.step_property(claim.name)}
        has_model = f"{spec.name}_claim_{claim.name}.cfg" in files or operators & listed
        assert has_model or isinstance(claim, ir.Scenario | ir.LeanClaim), claim.name


def test_searched_progress_claim_holds_and_a_need_is_shown():
    files = tla_files(compile_spec(SPECS / "ricart_agrawala.py"))
    assert isinstance(run(files, "RicartAgrawala_claim_request_eventually_enters"), Passed)
    assert run(files, "RicartAgrawala_claim_withheld_run").kind == "temporal"


def test_type_invariant_holds_and_sees_inside_dicts(tmp_path):
    (tmp_path / "shapes.py").write_text(SHAPES)
    files = tla_files(compile_spec(tmp_path / "shapes.py"))
    assert run(files, "Shapes_nodes_2").states == 4
    files["Shapes.tla"] = files["Shapes.tla"].replace("{i}", "{i + 1}")
    outcome = run(files, "Shapes_nodes_2")
    assert isinstance(outcome, Violated) and outcome.name == "TypeOK"
