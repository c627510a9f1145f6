"""Reading logs, and the verdict on them."""

import codecs
import json
from pathlib import Path

import pytest

from translator.frontend.compiler import compile_spec
from translator.ir.values import from_json, to_json
from xval.engines.cpython import Machine

MAILBOX = Path(__file__).parent / "mailbox.py"
POST = {"action": "post", "args": {"i": 1, "size": 2}}
COLLECT = {"action": "collect"}
LETTER = {"type": "Letter", "sender": 1, "size": 2}


def line_of(text):
    lines = MAILBOX.read_text(encoding="utf-8").splitlines()
    return next(k for k, it in enumerate(lines, start=1) if text in it)


def test_from_json_undoes_to_json():
    spec = compile_spec(MAILBOX.parents[2] / "translator/frontend" / "specs" / "constructs.py")
    machine = Machine(spec, spec.instances[0])
    states = [after for it in machine.initial_states() for _, after in machine.successors(it)]
    assert len(states) > 100
    for state in states:
        for variable, value in zip(spec.variables, state, strict=True):
            data = json.loads(json.dumps(to_json(value, variable.type)))
            assert from_json(data, variable.type, {"nodes": 2}) == value


@pytest.mark.parametrize(
    ("variable", "right", "wrong"),
    [
        ("clock", 0, 1),
        ("clock", "0", "-1"),
        ("clock", 0.0, 2.0),
        ("light", ["off", "on"], ["on", "on"]),
        ("light", {"1": "Light.on"}, {"1": "Light.off"}),
        ("light", {"0": "OFF"}, {"0": "ON"}),
        ("last", LETTER, {**LETTER, "size": 1}),
        ("last", {"sender": 1}, {"sender": 0}),
        ("last", "Letter", "Card"),
        ("last", {"type": "Letter"}, None),
        ("box", [{"type": "Card"}], []),
        ("box", ["Card"], [{"sender": 1, "size": 2}]),
        ("sizes", [[2, True]], [[2, False]]),
        ("sizes", {"2": True}, {}),
        ("route", [[1, 0], [1, 0]], [[0, 1]]),
    ],
    ids=str,
)
def test_observed_value_is_compared(variable, right, wrong, conform):
    assert conform([POST, {**COLLECT, "state": {variable: right}}]).exit_code == 0
    result = conform([POST, {**COLLECT, "state": {variable: wrong}}], "--json")
    assert (result.exit_code, result.data["line"]) == (1, 2)
    assert result.data["reasons"][0]["kind"] == "observation"
    assert variable in result.data["reasons"][0]["message"]


def test_failed_guard_is_quoted_with_its_place(conform):
    result = conform([POST, COLLECT, POST, COLLECT])
    assert result.exit_code == 1
    assert "my trace.jsonl:3: no behaviour of the spec explains this line" in result.stdout
    assert "post(i=1, size=2) is not enabled" in result.stdout
    guard = "require(self.light[i] == Light.off and len(self.box) < 4)"
    assert f"mailbox.py:{line_of(guard)}: {guard}" in result.stdout
    assert "2 lines explained" in result.stdout


def test_argument_outside_its_domain(conform):
    (reason,) = conform([{"action": "post", "args": [1, 3]}], "--json").data["reasons"]
    assert reason["message"] == "the domain of post has no arguments with i=1, size=3"
    assert reason["source"] == "@action(size=lambda self: range(1, 3))"


def test_argument_left_out_is_settled_by_a_later_line(conform):
    def log(*sizes):
        return [{"action": "post"}, COLLECT, *({"state": {"last": {"size": it}}} for it in sizes)]

    assert [conform(log(*it)).exit_code for it in ([1], [2], [1, 2])] == [0, 0, 1]


def test_first_line_may_pick_the_initial_state(conform):
    assert conform([{"state": {"light": ["on", "on"]}}]).exit_code == 0
    assert conform([{"state": {"light": ["on", "on"]}}, POST]).exit_code == 1


@pytest.mark.parametrize(
    ("log", "code"),
    [
        ([{"state": {"clock": 2}}], 0),
        ([{"state": {"clock": 3}}], 1),
        ([{"action": "tick"}, {"state": {"clock": 2}}], 0),
        ([{"action": "tick"}] * 3, 1),
        ([{"state": {"clock": 2}}, {"state": {"clock": 1}}], 1),
        ([{"state": {"light": ["off", "on"]}}], 1),
    ],
    ids=str,
)
def test_only_internal_steps_may_be_missing(log, code, conform):
    assert conform(log, "--set", "ticks=2").exit_code == code


def test_exception_in_the_spec_is_a_failure(conform):
    result = conform([COLLECT], "--json")
    (reason,) = result.data["reasons"]
    assert (result.exit_code, reason["kind"], reason["line"]) == (1, "exception", line_of("pop(0)"))


@pytest.mark.parametrize("last", [COLLECT, POST], ids=["conforming", "not conforming"])
def test_untidy_logs_read_as_clean_ones(last, conform):
    ignore = ("--ignore", "host", "--ignore", "load")

    def outcome(log):
        data = conform(log, "--json", *ignore).data
        return data["verdict"], data["events"], data["reasons"]

    clean = f"{json.dumps(POST)}\n{json.dumps(last)}\n".encode()
    extra = {"time": 1.5, **POST, "args": {**POST["args"], "host": "a"}, "state": {"load": 3}}
    untidy = [
        clean.replace(b"\n", b"\r\n"),
        codecs.BOM_UTF8 + clean,
        codecs.BOM_UTF8 + b"\r\n" + clean.replace(b"\n", b"\n \t\n\n"),
        clean.rstrip(),
        [extra, last],
    ]
    assert [outcome(it) for it in untidy] == [outcome(clean)] * len(untidy)
    assert "keys ignored: args.host, state.load, time" in conform([extra], *ignore).stdout


def test_a_word_beside_the_nodes_is_ignored_only_if_listed(conform):
    def observing(light):
        return conform([{**POST, "state": {"light": light}}], "--ignore", "note")

    assert "keys ignored: light.note" in observing({"1": "on", "note": "x"}).stdout
    assert observing({"1": "off", "note": "x"}).exit_code == 1
    assert observing({"second": "on"}).exit_code == 2
    assert observing({"1": "on", "node0": "off"}).exit_code == 2


def test_blank_lines_count_in_line_numbers(conform):
    assert conform(b'\n\n{"state": {"clock": 1}}\n', "--json").data["line"] == 3


@pytest.mark.parametrize("log", [b"", b"\n \r\n", codecs.BOM_UTF8])
def test_empty_log_is_no_pass(log, conform):
    result = conform(log)
    assert result.exit_code == 3
    assert "the log is empty" in result.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"action" "collect"}', "not one JSON object"),
        (b"[" * 100_000, "not one JSON object"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (b"[", "starts an array"),
        (b'{"action": "count"}\r{"action": "count"}', "must end in LF or CRLF"),
        (b"[1]", "must be an object"),
        (b'{"event": "tock"}', 'needs an "action"'),
        (b'{"action": "colect"}', "no action 'colect'. Did you mean collect?"),
        (b'{"action": "collect", "states": {}}', "no key 'states'. Did you mean state?"),
        (b'{"state": {"box": [{"type": "Card", "size": 1}]}}', "no key 'Mail.size'"),
        (b'{"action": "post", "state": {"last": {"note": 1}}}', "no key 'last.note'"),
        (b'{"state": {"clocks": 5}}', "no key 'state.clocks'. Did you mean clock?"),
        (b'{"state": {"last": {"sizes": 5}}}', "no key 'last.sizes'. Did you mean size?"),
        (b'{"action": "post", "args": [1]}', "arguments of post(i, size)"),
        (b'{"action": "post", "args": {"i": 2}}', "there is no Node 2 when nodes is 2"),
        (b'{"state": {"clock": false}}', "clock: False is not of type int"),
        (b'{"state": {"clock": 0.5}}', "clock: 0.5 is not of type int"),
        (b'{"state": {"light": ["on"]}}', "needs one entry for each of the 2 Nodes"),
        (b'{"state": {"light": {"0": "dim"}}}', "light[0]: 'dim' is not one of off, on"),
        (b'{"state": {"box": [{"size": 1}]}}', 'needs a "type"'),
        (b'{"state": {"box": ["Letter"]}}', "Letter needs sender, size"),
        (b'{"state": {"sizes": [[1, true], [1, false]]}}', "repeats a key"),
    ],
    ids=lambda it: str(it)[:40],
)
def test_unreadable_line_is_a_mistake_with_its_place(line, message, conform):
    result = conform(b'{"action": "count"}\n' + line + b"\n")
    assert result.exit_code == 2
    assert "my trace.jsonl:2: " in result.stderr
    assert message in result.stderr


def test_log_cannot_drive_the_terminal(conform):
    result = conform('{"state": {"clock": 1}, "note": "\u009b2J"}\n'.encode())
    assert r'"note": "\x9b2J"' in result.stdout
