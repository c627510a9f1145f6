"""The short report says no more than what ran."""

import pytest
from click import unstyle

from tests.projects import SPECS
from tests.xval.reports.support import row_of
from translator.frontend.compiler import compile_spec
from xval.pipeline.basis import basis_of
from xval.reports import bounds, run_text, summary

EXAMPLES = SPECS.parent / "examples"


def in_words(path):
    basis = basis_of(compile_spec(path), deep=False)
    names = [it for it in basis["shapes"] if it not in basis["left_out"]]
    return [bounds.headline(names, basis["shapes"]), *bounds.families(names, basis["shapes"])]


def test_the_bound_gives_the_largest_size_and_what_was_reduced():
    assert in_words(SPECS / "raymond.py") == [
        "13 instances of up to 4 nodes",
        "nodes=1..4 budget=None reduced, for 8 values of toward",
        "nodes=1..3 budget=1, for 4 values of toward",
        "nodes=2 toward=[1,1] budget=2",
    ]


def test_the_largest_of_one_parameter_is_not_joined_to_that_of_another():
    assert in_words(SPECS / "ricart_agrawala.py") == [
        "5 instances of up to 3 nodes",
        "nodes=2,3 budget=1",
        "nodes=1,2 budget=2",
        "nodes=2 budget=None reduced",
    ]


def shapes_of(*sizes, **values):
    return {
        " ".join(f"{name}={it}" for name, it in (counts | values).items()): {
            "counts": counts,
            "tables": [],
            "values": values,
            "reduced": False,
        }
        for counts in sizes
    }


@pytest.mark.parametrize(
    ("shapes", "words"),
    [
        (shapes_of({"n": 1}, {"n": 2}, {"n": 5}), ["3 instances of up to n=5", "n=1,2,5"]),
        (
            shapes_of({"users": 4, "disks": 1}, {"users": 1, "disks": 3}),
            ["2 instances of up to 4 users and disks=1", "users=4 disks=1", "users=1 disks=3"],
        ),
        (
            shapes_of({}, seats="1") | shapes_of({}, seats="3"),
            ["2 instances", "seats=1", "seats=3"],
        ),
        (shapes_of({}, seats="2"), ["seats=2"]),
    ],
)
def test_no_instance_is_suggested_that_did_not_run(shapes, words):
    assert [bounds.headline([*shapes], shapes), *bounds.families([*shapes], shapes)] == words


def entries_of(report):
    found = summary.entries(report, report["specs"][1])
    return [(it.label, it.text) for it in found]


def test_each_kind_of_evidence_has_its_own_entry(upstream_report):
    assert entries_of(upstream_report) == [
        ("failed", "one_holder, last_is_served"),
        ("proof broken", "in Lean: one_holder"),
        ("incomplete", "in Lean: handed_over"),
        ("proved", "never_lost for all sizes"),
        ("proved", "upstream: 1 claim, each as upstream states it"),
        ("checked", "4 claims on nodes=3"),
        ("shown", "1 claim that some run exists, by finding one"),
        ("sampled", "1 claim on nodes=9, which was not searched"),
        ("compared", "CPython with TLC on 1 whole graph; with Lean on 1 sample"),
        (
            "assumes",
            "Moving, for progress: for each token, if receive(token) stays enabled, it is taken",
        ),
        ("not checked", "in Lean: last_is_served, no_stuck_state and 2 more (Lean is off)"),
    ]


def test_evaluators_that_were_compared_alike_are_named_together(full_report):
    cross = full_report["specs"][1]["cross"]
    whole = cross["comparisons"][0]
    cross["comparisons"] = [whole | {"evaluator": it} for it in ("tlc", "lean", "explorer")]
    entry = ("compared", "CPython with TLC, Lean and the explorer on 1 whole graph")
    assert entry in entries_of(full_report)


def test_a_claim_that_fewer_instances_judged_does_not_borrow_the_others_bound(full_report):
    for row in full_report["specs"][1]["claims"]:
        if row["kind"] == "built in":
            row["tlc"]["instances"].append("nodes=9")
    assert [text for label, text in entries_of(full_report) if label == "checked"] == [
        "3 claims on 2 instances of up to 9 nodes",
        "never_lost on nodes=3",
    ]


def test_a_proof_of_one_run_is_not_one_for_all_sizes_and_no_hypothesis_is_lost(full_report):
    proof = row_of(full_report, "never_lost")["lean"]
    row_of(full_report, "handed_over")["lean"] = proof | {"single_run": "example"}
    proof |= {"assumes": ["len(nodes) > 0"], "assumes_in_lean": ["g.Connected"]}
    assert {
        ("proved", "never_lost for all sizes; 1 claim by an example"),
        ("assumes", "len(nodes) > 0, in proofs"),
        ("assumes", "more, as stated by hand in Lean, for never_lost"),
    } <= set(entries_of(full_report))
    assert "assuming len(nodes) > 0, g.Connected" in run_text.render(full_report, full=True)


def test_a_constraint_a_reduction_and_a_claim_with_no_evidence_are_named(full_report):
    basis = full_report["specs"][1]["basis"]
    basis["constraint"] = basis_of(compile_spec(EXAMPLES / "raft.py"), deep=False)["constraint"]
    basis["reduction"] = {"name": "forget", "doc": "Drop the\npast."}
    full_report["specs"][1]["claims"][-1]["tlc"] = {"status": "not checked", "detail": "why"}
    assert {
        ("checked", "3 claims on nodes=3, within is_small"),
        ("bounded", "a search goes on only from states that meet is_small"),
        ("reduced", "by forget: Drop the past."),
        ("not checked", "in any way: contracts_can_be_met"),
    } <= set(entries_of(full_report))


@pytest.mark.parametrize("full", [False, True])
def test_the_terminal_gets_no_control_character_or_command(hostile_report, full):
    text = unstyle(run_text.render(hostile_report, full=full))
    assert not {"\x00", "\r", "\ud800"} & set(text)
    assert not [line for line in text.splitlines() if line.lstrip().startswith("::")]
