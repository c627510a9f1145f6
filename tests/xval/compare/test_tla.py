"""A spec against a hand-written TLA+ module, under the real TLC."""

from pathlib import Path

import pytest

from tests.projects import LOCK, replaced
from tests.xval.compare.models import MUTEX
from translator.frontend.compiler import compile_spec
from xval.checks.context import Context, Tlc
from xval.compare.tasks import comparison_task
from xval.project.comparisons import ModelComparison
from xval.project.project import find_project
from xval.system.errors import UsageError

FLAG = r"""---- MODULE Flag ----
VARIABLE busy
Init == busy = FALSE
Next == busy' = ~busy
====
"""
TWO_PHASES = r"""---- MODULE Phases ----
CONSTANTS Node, Nobody
VARIABLES owner, inside
Init == owner = Nobody /\ inside = FALSE
Next == \/ owner = Nobody /\ owner' \in Node /\ UNCHANGED inside
        \/ owner # Nobody /\ ~inside /\ inside' = TRUE /\ UNCHANGED owner
        \/ inside /\ owner' = Nobody /\ inside' = FALSE
====
"""
PHASES_TO_SPEC = {
    "constants": {"Nobody": "Nobody"},
    "mapping": {
        "spec.holders": "IF inside THEN {owner} ELSE {}",
        "spec.count": "IF inside THEN 1 ELSE 0",
    },
}


@pytest.fixture
def task(folder, context):
    def make(module, spec=LOCK, **keys):
        name = module.partition("MODULE ")[2].split()[0]
        folder.write(f"models/{name}.tla", module)
        folder.write("specs/lock.py", spec)
        comparison = ModelComparison("lock", folder.root / f"models/{name}.tla", **keys)
        compiled = compile_spec(folder.root / "specs/lock.py")
        return comparison_task(compiled, comparison, context, fresh=True)

    return make


def difference(result):
    (finding,) = result["findings"]
    assert (result["verdict"], result["held"]) == ("fail", [])
    return finding["message"], finding["trace"]["steps"]


def test_matching_names_need_no_mapping_however_the_file_was_saved(task):
    result = task("\ufeff" + MUTEX.replace("\n", "\r\n")).work()
    assert result["verdict"] == "pass"
    assert result["held"] == ["the spec and the model are the same machine on nodes=2: 3 states"]


@pytest.mark.parametrize(
    ("change", "says", "length"),
    [
        ({r"\in Holders : Give": r"\in Holders \ {1} : Give"}, "the spec can take the last", 3),
        ({"Take(i) == count = 0": r"Take(i) == count < 2"}, "the model can take the last", 3),
        ({r"{} /\ count = 0": r"{} /\ count \in {0, 7}"}, "the model has an initial state", 1),
        ({r"{} /\ count = 0": r"{} /\ count = 7"}, "the spec has an initial state", 1),
    ],
)
def test_planted_difference_has_a_shortest_trace(task, change, says, length):
    message, steps = difference(task(replaced(MUTEX, change)).work())
    assert says in message
    assert len(steps) == length


def test_trace_has_both_sets_of_names(task):
    module = replaced(MUTEX, {r"\in Holders : Give": r"\in Holders \ {1} : Give"})
    _, steps = difference(task(module).work())
    assert [step["label"] for step in steps[1:]] == ["acquire(i=1)", "release(i=1)"]
    assert steps[1]["state"] == {
        **{"holders": "{1}", "count": "1"},
        **{"Lock!Holders": "{1}", "Lock!count": "1"},
    }


def test_refinement_goes_one_way(task):
    smaller = replaced(MUTEX, {r"\in Nodes : Take": r"\in Nodes \ {1} : Take"})
    assert task(smaller, relation="model-refines").work()["verdict"] == "pass"
    message, steps = difference(task(smaller, relation="spec-refines").work())
    assert ("the spec can take" in message, len(steps)) == (True, 2)


def test_refinement_may_stutter_but_the_same_machine_may_not(task):
    refines = task(TWO_PHASES, relation="model-refines", **PHASES_TO_SPEC).work()
    assert refines["held"] == ["the model refines the spec on nodes=2: 5 states"]
    message, steps = difference(task(TWO_PHASES, **PHASES_TO_SPEC).work())
    assert ("the model can take" in message, len(steps)) == (True, 2)


def test_refined_model_may_have_endless_states(task):
    endless = replaced(MUTEX, {"Take(i) == count = 0": "Take(i) == TRUE", "' = 1": "' = count + 1"})
    assert task(endless, relation="spec-refines").work()["verdict"] == "pass"


def test_constraint_of_the_model_bounds_the_search(task, folder):
    counting = replaced(
        MUTEX,
        {
            "   count\n": "   count, turns\n",
            "Start == ": r"Start == turns = 0 /\ ",
            "Step == (": r"Step == turns' = turns + 1 /\ ((",
            "Give(i))": "Give(i)))",
            "Small ==": "Few == turns < 4\nSmall ==",
        },
    )
    folder.write("models/Lock.cfg", "CONSTANT Nodes = {a}\nSPECIFICATION Spec CONSTRAINT Few")
    result = task(counting).work()
    assert result["held"] == ["the spec and the model are the same machine on nodes=2: 6 states"]
    assert "The search went on only within Few." in result["notes"]


def test_mapping_that_never_changes_is_no_refinement(task):
    def verdict(busy):
        return task(FLAG, relation="spec-refines", mapping={"busy": busy}).work()["verdict"]

    assert (verdict("spec.count > 0"), verdict("spec.count > 1")) == ("pass", "fail")


def test_value_of_the_wrong_type_is_shown_as_it_is(task):
    mapping = {"spec.holders": "{}", "spec.count": "IF busy THEN spec.None ELSE 0"}
    _, steps = difference(task(FLAG, relation="model-refines", mapping=mapping).work())
    assert steps[-1]["state"] == {"holders": "{}", "count": "None", "Flag!busy": "TRUE"}


def test_spec_that_raises_does_not_pass(task):
    raising = replaced(LOCK, {"self.count -= 1": "self.count -= 1 // (self.count - 1)"})
    result = task(MUTEX, spec=raising).work()
    assert result["verdict"] == "fail"
    assert "TLC cannot evaluate" in result["findings"][0]["message"]


def test_module_that_does_not_parse_is_incomplete(task):
    result = task(replaced(MUTEX, {"count <= 1": "count <= limit"})).work()
    assert (result["verdict"], result["held"]) == ("incomplete", [])
    assert "limit" in result["findings"][0]["message"]


@pytest.mark.parametrize(
    ("module", "keys", "says"),
    [
        (FLAG, {}, "variables of the model have no match: busy"),
        (FLAG, {"mapping": {"bsy": "TRUE"}}, "no variable bsy. Did you mean busy"),
        (FLAG, {"mapping": {"busy": "spec.cuont > 0"}}, "no cuont. Did you mean count"),
        (MUTEX, {"mapping": {"count": "count"}}, "cannot use the variable count"),
        (MUTEX, {"mapping": {"count": "vars[2]"}}, "cannot use the variable Holders"),
        (MUTEX, {"constants": {"Nodes": "spec.holders"}}, "cannot use the variable spec.holders"),
        (MUTEX, {"constants": {"Nods": "{}"}}, "no constant Nods"),
        (MUTEX, {"instances": ({"node": 2},)}, "no parameter node"),
        (TWO_PHASES, {}, "have no value: Nobody"),
        (TWO_PHASES, {"relation": "spec-refines", **PHASES_TO_SPEC}, "must give the model's"),
        (FLAG.replace("Next", "Flip"), {}, "Name them with init and next"),
    ],
)
def test_mistake_is_named_before_tlc_runs(task, module, keys, says):
    with pytest.raises(UsageError, match=says):
        task(module, **keys)


def test_renaming_serves_either_direction(task):
    module = MUTEX.replace("Holders", "inside")
    result = task(module, relation="model-refines", mapping={"inside": "spec.holders"}).work()
    assert result["verdict"] == "pass"


@pytest.mark.parametrize(("spec", "states"), [("raymond", "1,534"), ("ricart_agrawala", "391")])
def test_baselines_are_the_bundled_machines(spec, states):
    project = find_project(Path(__file__).parent)
    (comparison,) = (it for it in project.comparisons() if it.spec == spec)
    compiled = compile_spec(project.specs / f"{spec}.py")
    result = comparison_task(
        compiled, comparison, Context(project, Tlc(project)), fresh=True
    ).work()
    assert result["verdict"] == "pass"
    assert result["held"][0].endswith(f": {states} states")
