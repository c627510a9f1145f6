"""What a correct checker says of seven changes to the two algorithms. TLC gives each verdict."""

EXCLUSION = "mutual_exclusion_safety"
NO_STARVATION = "starvation_freedom_under_liveness"
TAKE_HEAD = "j = self.queue[i].pop(0)"


def steps(result, claim):
    assert result["verdict"] == "fail" and not result["findings"]
    assert result["claims"][claim]["verdict"] == "fail"
    return len(result["claims"][claim]["trace"]["steps"]) - 1


def test_entering_on_any_one_reply_needs_three_nodes_to_show(check):
    change = {"return all((r, j) in self.delivered": "return any((r, j) in self.delivered"}
    assert (
        check("ricart_agrawala", change, claims=[EXCLUSION], nodes=2, budget=2)["verdict"] == "pass"
    )
    result = check("ricart_agrawala", change, claims=[EXCLUSION], nodes=3, budget=1)
    assert steps(result, EXCLUSION) == 10


def test_a_receive_that_leaves_the_clock_alone_hides_no_other_verdict(check):
    change = {"self.clock[j] = max(self.clock[j], r.timestamp) + 1": "pass"}
    claims = [EXCLUSION, "lamport_clock_condition", "permission_order", "historical_request_clock"]
    result = check("ricart_agrawala", change, claims=claims, nodes=2, budget=1)
    assert steps(result, EXCLUSION) == 10
    assert [result["claims"][it]["verdict"] for it in claims] == ["fail", "fail", "fail", "pass"]
    last = result["claims"][EXCLUSION]["trace"]["steps"][-1]
    assert last["state"]["mode"] == "{0: Held(timestamp=1), 1: Held(timestamp=1)}"
    assert last["label"].startswith("enter(i=") and len(last["changes"]) == 1


def test_both_deferring_on_a_tie_is_safe_but_never_enters(check):
    change = {"r < Request(mode.timestamp, j)": "r.timestamp < mode.timestamp"}
    claims = [EXCLUSION, "request_eventually_enters"]
    result = check("ricart_agrawala", change, claims=claims, nodes=2, budget=1)
    assert result["claims"][EXCLUSION]["verdict"] == "pass"
    assert steps(result, "request_eventually_enters") == 4
    assert result["claims"]["request_eventually_enters"]["trace"]["loop"] == 4


def test_an_assign_that_ignores_the_critical_section(check):
    change = {" and self.mode[i] != Mode.in_cs and": " and"}
    assert (
        steps(check("raymond", change, claims=[EXCLUSION], toward=[0, 0], budget=1), EXCLUSION)
        == 10
    )


def test_a_last_in_first_out_queue_starves_and_with_a_budget_never_ends(check):
    change = {TAKE_HEAD: "j = self.queue[i].pop()"}
    result = check("raymond", change, claims=[NO_STARVATION], toward=[0, 0], reduce=True)
    assert steps(result, NO_STARVATION) > result["claims"][NO_STARVATION]["trace"]["loop"]
    claims = [EXCLUSION, NO_STARVATION]
    result = check("raymond", change, claims=claims, toward=[0, 0], budget=1, limit=5000)
    assert [it["verdict"] for it in (result, *result["claims"].values())] == ["incomplete"] * 3
    assert "5,000 states" in result["findings"][0]["message"]
    assert "growing" in result["findings"][0]["message"]


def test_a_request_that_is_never_received_fails_as_a_contract_that_cannot_be_met(check):
    begin = "self.begin_event(r.destination)"
    change = {begin: f"require(not (r.destination == 0 and r.sender == 2))\n        {begin}"}
    claims = [NO_STARVATION, "contracts_can_be_met"]
    result = check("raymond", change, claims=claims, toward=[0, 0, 0], reduce=True)
    assert result["claims"][NO_STARVATION]["verdict"] == "pass"
    assert steps(result, "contracts_can_be_met") == 1


def test_an_unfair_queue_passes_with_a_budget_and_is_caught_without(check):
    unfair = (
        "j = i if i in self.queue[i] else min(self.queue[i])\n            self.queue[i].remove(j)"
    )
    change = {TAKE_HEAD: unfair}
    for budget in (2, 3):
        result = check("raymond", change, claims=[NO_STARVATION], toward=[0, 0, 0], budget=budget)
        assert result["verdict"] == "pass"
    result = check("raymond", change, claims=[NO_STARVATION], toward=[0, 0, 0], reduce=True)
    assert steps(result, NO_STARVATION) > result["claims"][NO_STARVATION]["trace"]["loop"]
