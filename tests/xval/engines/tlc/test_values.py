import pytest

from xval.engines.tlc import Function, ModelValue, parse_value
from xval.engines.tlc.values import parse_state
from xval.system.errors import Incomplete


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-12", -12),
        ("TRUE", True),
        ("TRUEST", ModelValue("TRUEST")),
        ("1st", ModelValue("1st")),
        (r'"a\"\\n\n>>"', 'a"\\n\n>>'),
        ("<< >>", ()),
        ("<<<<1>>, <<>>>>", ((1,), ())),
        ("-1..1", frozenset({-1, 0, 1})),
        ("1..0", frozenset()),
        ("{[a |-> {}]}", frozenset({Function({"a": frozenset()})})),
        ("( <<0>> :> n1 @@\n  <<2>> :> 3 )", Function({(0,): ModelValue("n1"), (2,): 3})),
    ],
)
def test_reads_each_kind_of_value(text, value):
    assert parse_value(text) == value
    assert type(parse_value(text)) is type(value)


def test_functions_are_equal_whatever_their_order():
    assert len({parse_value("[a |-> 1, b |-> 2]"), parse_value('("b" :> 2 @@ "a" :> 1)')}) == 1


@pytest.mark.parametrize("text", ["", "<<1, 2", '"open', "1 2", "[a |-> ]"])
def test_a_value_cut_short_is_refused(text):
    with pytest.raises(Incomplete, match="cannot read this value from TLC"):
        parse_value(text)


def test_a_state_leaves_out_unset_variables():
    assert parse_state('2: <Next>\n/\\ x = << "y = 1",\n   2 >>\n/\\ y = null') == {
        "x": ("y = 1", 2)
    }
