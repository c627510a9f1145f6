"""One back end is made to write + for *, and no other."""

import pytest

from translator.lean import expressions as lean_expressions
from translator.tla import expressions as tla_expressions
from translator.tla.machine import MachineModule

ONLY_PART_1 = (b"range(4)", b"[1]")


def labels(finding):
    return [step["label"] for step in finding["trace"]["steps"][1:]]


@pytest.mark.parametrize(
    ("evaluator", "title", "operators"),
    [("tlc", "TLC", tla_expressions._ARITHMETIC), ("lean", "Lean", lean_expressions._INFIX)],
    ids=["tla", "lean"],
)
def test_a_fault_in_one_back_end(validate, monkeypatch, evaluator, title, operators):
    monkeypatch.setitem(operators, "mul", ("+", operators["add"][1]))
    result = validate("dial", lean=evaluator == "lean")
    assert result["verdict"] == "fail"
    more_states, same_states, predicate = result["findings"]
    heading = f"{title} and CPython disagree on"
    assert more_states["message"] == (
        f"{heading} part=0: tick() gives hand = 2 in CPython, "
        f"but gives hand = 2, memo = 1 in {title}"
    )
    assert labels(more_states) == ["tick()"]
    # Both sides have the same five states, with two steps from each.
    assert same_states["message"] == (
        f"{heading} part=1: jump() gives the same state in CPython, but gives hand = 3 in {title}"
    )
    assert labels(same_states) == []
    assert predicate["message"] == f"{heading} part=2: low is False in CPython, but True in {title}"
    assert labels(predicate) == ["tick()"] * 3
    agreed = [(it["evaluator"], it["instance"]) for it in result["comparisons"]]
    assert [instance for who, instance in agreed if who == evaluator] == ["part=3"]
    assert len(agreed) == (9 if evaluator == "lean" else 5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\/ Jump", "\\/ Tick", "is 1 in CPython, but 0 by TLC's Next"),
        (
            "/\\ hand = 0",
            "/\\ hand = 1",
            "initial in CPython, but not in TLC, which starts in hand=1",
        ),
        ("(hand + 1) % 5", "<<1, 2, 3>>[hand + 1]", "CPython goes on, but TLC fails"),
    ],
)
def test_a_fault_in_the_frame_of_the_module(validate, monkeypatch, old, new, message):
    render = MachineModule._render
    monkeypatch.setattr(MachineModule, "_render", lambda self: render(self).replace(old, new))
    (finding,) = validate("dial", change=ONLY_PART_1)["findings"]
    assert finding["verdict"] == "fail"
    assert message in finding["message"]
    assert finding["trace"]["instance"] == "part=1"
