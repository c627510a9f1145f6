import textwrap

import pytest

from tests.projects import replaced
from tests.xval.prove.specs import DOOR, KEY_LEMMA, compiled
from xval.prove.induction import check_induction
from xval.system.errors import UsageError
from xval.system.limits import Limits

WITH_LEMMA = f"{DOOR}\n{textwrap.indent(KEY_LEMMA, '    ')}\n"


@pytest.fixture
def tested(tmp_path):
    def tested(text, *wanted):
        spec = compiled(tmp_path / "door.py", text)
        return check_induction(spec, spec.instances[0], wanted, Limits())

    return tested


def test_a_true_claim_need_not_be_inductive(tested):
    result = tested(DOOR)
    escape = result["claims"]["one_inside"]
    assert result["verdict"] == "fail"
    assert escape["state"]["key_is_free"] == "True"
    assert escape["state"]["inside"] in ("{0}", "{1}")
    assert escape["step"].startswith("enter(")


def test_a_claim_may_rest_on_an_invariant_that_was_not_asked_about(tested):
    result = tested(WITH_LEMMA, "one_inside")
    assert (result["verdict"], result["claims"]) == ("pass", {"one_inside": None})


def test_the_initial_state_counts(tested):
    result = tested(replaced(WITH_LEMMA, {"self.inside = set()": "self.inside = set(self.people)"}))
    assert result["claims"]["one_inside"]["state"] is None


def test_a_claim_that_is_not_about_steps_is_refused(tested):
    with pytest.raises(UsageError, match="no_stuck_state"):
        tested(DOOR, "no_stuck_state")
