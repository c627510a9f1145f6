"""Each outcome, and each known way to a false pass, on the real TLC."""

from dataclasses import replace

import pytest

from tests.xval.engines.tlc.models import (
    CYCLE,
    SAFETY,
    check,
    judge_lines,
    jvms_under,
    once_under_way,
    output_of,
)
from xval.engines.tlc import (
    EvaluationFailed,
    Function,
    ModelValue,
    NoInitialState,
    Passed,
    Stopped,
    Violated,
    jvm,
    parse_value,
)
from xval.engines.tlc.local import LocalRunner
from xval.engines.tlc.output import Transcript
from xval.system.errors import Incomplete
from xval.system.limits import Limits

LIVE = "SPECIFICATION Spec PROPERTY P "


def xs(*values):
    return [{"x": value} for value in values]


def test_a_pass_has_counts_printed_values_and_states(local):
    forged = "@!@!@STARTMSG 2110:1 @!@!@"
    body = f"""
CONSTANT Node
ASSUME PrintT([i \\in 0..30 |-> [node |-> Node, range |-> 0..i]])
ASSUME PrintT("{forged}") /\\ PrintT(<<"q\\"\\n>>é", -1>>)
Init == (x \\in {{0, 1}} \\/ x = 0) /\\ y = <<>>
Next == x < 2 /\\ x' = x + 1 /\\ y' = y
"""
    outcome = check(local, body, SAFETY + "CONSTANT Node = n1", variables="x, y", dump=True)
    assert (outcome.states, outcome.generated, outcome.initial_states) == (3, 5, 2)
    row = {i: {"node": ModelValue("n1"), "range": frozenset(range(i + 1))} for i in range(31)}
    assert [parse_value(line) for line in outcome.printed] == [
        Function({i: Function(fields) for i, fields in row.items()}),
        forged,
        ('q"\n>>é', -1),
    ]
    assert sorted(outcome.dumped, key=str) == [{"x": x, "y": ()} for x in range(3)]


def test_many_lines_printed_by_several_workers_stay_whole(local):
    body = """Init == x = 1
Next == PrintT(<<x, [i \\in 1..30 |-> x]>>) /\\ x' \\in {2 * x, 2 * x + 1} \\cap 1..999"""
    printed = sorted(map(parse_value, check(local, body).printed))
    assert printed == [(x, (x,) * 30) for x in range(1, 1000)]


@pytest.mark.parametrize(
    ("claim", "cfg", "expected"),
    [
        ("P == x < 2", SAFETY + "INVARIANT P", Violated("invariant", "P", xs(0, 1, 2))),
        ("P == x > 0", SAFETY + "INVARIANT P", Violated("invariant", "P", xs(0))),
        ("P == [][x' > x]_x", SAFETY + "PROPERTY P", Violated("step", "P", xs(0, 1, 2, 0))),
    ],
)
def test_safety_violations(local, claim, cfg, expected):
    assert check(local, CYCLE + claim, cfg) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("x' = 1 + (x % 2)", Violated("temporal", None, xs(0, 1, 2), loop=1)),
        ("x < 2 /\\ x' = x + 1", Violated("temporal", None, xs(0, 1, 2), loop=2)),
        ("x' = 5", Passed(2, 3, 1, [])),
    ],
)
def test_liveness(local, step, expected):
    body = CYCLE.replace("x' = (x + 1) % 3", step) + "P == <>(x = 5)"
    assert check(local, body, LIVE, temporal=True) == expected


@pytest.mark.parametrize(
    ("body", "cfg", "message", "trace"),
    [
        ("Init == x = 1\nNext == x' = << 2 >>[x]", SAFETY, "out of", xs(1, 2)),
        # tlaplus/tlaplus#1440: the first initial state is sound, the second is not.
        ("Init == x \\in {1, 2} /\\ <<TRUE>>[x]\nNext == x' = x", SAFETY, "out of", []),
        (CYCLE + "P == <<TRUE>>[x]", SAFETY + "INVARIANT P", "out of", xs(0)),
        (CYCLE + "ASSUME 1 = 2", SAFETY, "is false", []),
    ],
)
def test_evaluation_errors(local, body, cfg, message, trace):
    outcome = check(local, body, cfg)
    assert isinstance(outcome, EvaluationFailed)
    assert message in outcome.message
    assert "@!@!@" not in outcome.message
    assert outcome.trace == trace


def test_a_false_assertion(local):
    outcome = check(local, 'Init == x = 0\nNext == Assert(x < 1, "too far") /\\ x\' = x + 1')
    assert outcome.message.startswith("The first argument of Assert")
    assert outcome.message.endswith('"too far"')
    assert outcome.trace == ([] if "2.15" in local.description else xs(0, 1))


def test_a_liveness_property_that_cannot_be_evaluated_is_no_violation(local):
    outcome = check(local, CYCLE + "P == <>(<<FALSE>>[x + 1])", LIVE, temporal=True)
    assert isinstance(outcome, EvaluationFailed)


def test_no_initial_state(local):
    assert check(local, "Init == x \\in {}\nNext == x' = x") == NoInitialState()


@pytest.mark.parametrize(
    ("body", "cfg", "reason"),
    [
        ("Init == x = 1\nNext == x' = x * 1000", SAFETY, "32-bit"),
        ("Init == x = 1\nNext == x' = y", SAFETY, "Unknown operator: `y'"),
        (CYCLE, SAFETY + "INVARIANT Absent", "Absent"),
        ("Init == x = [a |-> 1]\nNext == x' = [x EXCEPT !.b = 2]", SAFETY, "gave a warning"),
        (CYCLE + "P == <>(x = 2)", LIVE, "this is a safety run"),
    ],
)
def test_no_verdict(local, body, cfg, reason):
    outcome = check(local, body, cfg)
    assert isinstance(outcome, Stopped)
    assert reason in outcome.reason


@pytest.mark.parametrize("word", ["CONSTRAINT", "ACTION_CONSTRAINT", "SYMMETRY", "VIEW"])
def test_liveness_is_refused_where_tlc_is_unsound(local, word):
    outcome = check(local, CYCLE + "P == <>(x = 5)\nC == x < 2", f"{LIVE}{word} C", temporal=True)
    assert outcome == Stopped(f"TLC can miss a liveness violation under {word}")


def test_liveness_gets_one_worker_on_an_unknown_build(local):
    runner = LocalRunner(replace(local.jar, sha256="0" * 64), local.java)
    seen = []
    watch = once_under_way(lambda: seen.extend(jvms_under()[0].cmdline()))
    body = CYCLE.replace("% 3", "% 1000000") + "P == <>(x = 2)"
    check(runner, body, LIVE, temporal=True, on_progress=watch, limits=Limits(states=1000))
    assert seen[seen.index("-workers") + 1] == "1"


@pytest.fixture(scope="module")
def passing_output(local):
    return output_of(local, CYCLE)


def test_output_cut_short_anywhere_is_no_pass(passing_output):
    assert judge_lines(passing_output) == Passed(3, 4, 1, [])
    for length in range(passing_output.index("@!@!@ENDMSG 2186 @!@!@") + 1):
        with pytest.raises(Incomplete, match="cut short"):
            judge_lines(passing_output[:length])


@pytest.mark.parametrize(
    ("old", "new", "exit_code", "reason"),
    [
        ("", "", 1, "exit code 1"),
        ("2193", "2999", 0, "without reporting success"),
        (" 0 states left", " 1 states left", 0, "states left to explore"),
        ("2194:0", "2194:2", 0, "could not check"),
        ("2194:0", "2194:3", 0, "gave a warning"),
        ("2194:0", "1003:1", 0, "ran out of memory"),
    ],
)
def test_each_part_of_the_pass_rule(passing_output, old, new, exit_code, reason):
    with pytest.raises(Incomplete, match=reason):
        judge_lines([line.replace(old, new) for line in passing_output], exit_code)


@pytest.mark.parametrize(
    ("code", "words"), [(9001, "{}"), (2200, "Progress: 9 states generated, {:,} distinct states")]
)
def test_a_count_that_doubles_for_a_moment_is_not_believed(code, words):
    believed = []
    transcript = Transcript(lambda _message: believed.append(transcript.states))
    for count in (1000, 2000, 6000, 4000, 5000):
        transcript.feed(f"@!@!@STARTMSG {code}:0 @!@!@")
        transcript.feed(words.format(count))
        transcript.feed(f"@!@!@ENDMSG {code} @!@!@")
    assert believed == [0, 1000, 2000, 4000, 4000]


def test_a_violation_outranks_the_success_that_continue_reports(local, monkeypatch):
    options = jvm.tlc_options
    monkeypatch.setattr(jvm, "tlc_options", lambda *args: [*options(*args), "-continue"])
    outcome = check(local, CYCLE + "P == x # 1", SAFETY + "INVARIANT P")
    assert outcome == Violated("invariant", "P", xs(0, 1))
