"""Logs as programs write them. In each, node 0 takes the lock and node `i` releases it."""

import gzip
import io
import json
import logging

import pytest

ACQUIRE, RELEASE = {"action": "acquire", "i": 0}, {"action": "release", "i": 0}
SKIP = "--skip-other-lines"

FORMATS = [
    ('{"action": "ACT", "i": I}', []),
    ('{"ts": 1.5, "level": "info", "stats": {"n": 1}, "stage": "a", "action": "ACT", "i": I}', []),
    ('{"Action": "ACT", "Args": {"I": I}, "took": NaN}', []),
    ("{'action': 'ACT', 'args': {'i': I}, 'state': None}", []),
    ('time=2026-01-05T10:00:01Z level=INFO msg="a step" action=ACT i=I', []),
    ('node0-1  | {"action": "ACT", "args": {"i": I}}', ["--prefixed"]),
    ('\x1b[36mnode0 |\x1b[0m {"action": "ACT", "i": I}', ["--prefixed"]),
    ('10:00:01.120 [pool-{1}] INFO  c.e.Lock - {"action": "ACT", "i": I} []', ["--prefixed"]),
    ('2026/01/05 10:00:01 lock.go:17: [i=I] {"action": "ACT"}', ["--prefixed"]),
    ("2026-01-05 10:00:01 [info ] step  action=ACT args={'i': I}", ["--prefixed"]),
    ("2026/01/05 10:00:01 INFO ACT i=I", ["--action-in-prefix"]),
    ('1767607201.5\tinfo\tlock.go:17\tACT\t{"i": I}', ["--action-in-prefix"]),
    ('{"event": "ACT", "i": I}', ["--key", "action=event"]),
    ('{"action": "ACT", "params": [I]}', ["--key", "args=params"]),
    ('{"action": "ACT", "fields": {"i": I}}', ["--within", "fields"]),
    ('{"level": "INFO", "fields": {"action": "ACT", "i": I}}', ["--within", "fields"]),
    ('{"log": "INFO {\\"action\\": \\"ACT\\", \\"i\\": I}\\n"}', ["--within", "log"]),
    ('{"action": "ACT", "args.i": I}', ["--key", "i=args.i"]),
    ('{"action": "ACT", "args": {"node": I}}', ["--key", "i=node"]),
    ('{"action": "ACT", "args": {"i": I, "host": "a"}}', ["--ignore", "host"]),
    ('{"action": "ACT", "i": I, "holder": "Ltd"}', ["--ignore", "holder"]),
    ('{"action": "ACT", "i": "nI"}', ["--nodes", "n0,n1"]),
]


def written(form, releaser):
    steps = (("acquire", 0), ("release", releaser))
    return "".join(
        form.replace("ACT", action).replace(": I", f": {i}").replace("=I]", f"={i}]")
        .replace("i=I", f"i={i}").replace("[I]", f"[{i}]").replace("nI", f"n{i}") + "\n"
        for action, i in steps
    )  # fmt: skip


@pytest.mark.parametrize(("form", "flags"), FORMATS, ids=range(len(FORMATS)))
def test_the_argument_is_read(form, flags, lock):
    assert [lock(written(form, i), *flags).exit_code for i in (0, 1)] == [0, 1]
    if flags:
        for others in ([], [SKIP]):
            without = lock(written(form, 1), *others)
            assert without.exit_code == 2
            assert flags[0] in without.stderr or form.startswith('{"action": "ACT", "args": {"node')


def test_a_variable_at_the_top_level_is_observed(lock):
    assert [lock([{**ACQUIRE, "holder": it}]).exit_code for it in (0, 1)] == [0, 1]
    assert lock([ACQUIRE, {"msg": "tick", "holder": 1}], SKIP).exit_code == 1


def test_a_key_may_be_both_argument_and_variable(conform, tmp_path):
    (tmp_path / "dial.py").write_text(
        "from xval import Spec, action, initial\n"
        "class Dial(Spec):\n"
        "    state: int\n"
        "    @initial\n"
        "    def start(self) -> None:\n"
        "        self.state = 0\n"
        "    @action(state=lambda self: range(3))\n"
        "    def turn(self, state: int) -> None:\n"
        "        self.state = state + 1\n"
    )
    for line, code in [
        ({"action": "turn", "state": 0}, 0),
        ({"action": "turn", "state": 3}, 1),
        ({"action": "turn", "args": [0], "state": 1}, 0),
        ({"action": "turn", "args": [0], "state": 2}, 1),
        ({"action": "turn", "args": [0], "state": {"state": 2}}, 1),
        ({"action": "turn", "state": {"state": 3}}, 0),
    ]:
        assert conform([line], spec=tmp_path / "dial.py").exit_code == code, line


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"action": "release", "i": 1, "args": {"i": 0}}', "i is given twice"),
        ('{"action": "release", "state": {"owner": 1}}', "no key 'state.owner'"),
        ('{"action": "release", "holders": 1}', "Did you mean holder?"),
        ('{"action": "release", "turns[0]": 2}', "names turns"),
        ('{"action": "relase"}', "Did you mean release?"),
        ('{"actoin": "release"}', "Did you mean action?"),
        ('{"action": "steal"}', "--skip-action steal"),
        ('{"args": {"i": 1}}', 'needs an "action"'),
        ('{"action": "release", "args": {"i": 1}', "not closed"),
        ('{"action": "release"}{"action": "release"}', "there are several"),
        ("{ action: 'release', i: 1 }", "seems to report a step"),
        ('INFO\trelease\t{"i": 1}', "seems to report a step"),
    ],
)
def test_what_might_be_a_step_is_never_skipped(line, message, lock):
    result = lock(f"{json.dumps(ACQUIRE)}\n{line}\n{json.dumps(RELEASE)}\n", SKIP, "--prefixed")
    assert result.exit_code == 2
    assert "jsonl:2: " in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    "other",
    [
        b'{"level": "debug", "msg": "heartbeat", "i": 1}',
        b"WARN slow disk",
        b"listening port=7001 peers=[a, b",
        b'  File "lock.py", line 3, in {release}',
        b"caf\xe9",
    ],
)
def test_other_lines_are_skipped_and_counted_if_asked(other, lock):
    log = b"\n".join([other, json.dumps(ACQUIRE).encode(), other, json.dumps(RELEASE).encode()])
    assert SKIP in lock(log).stderr
    result = lock(log, SKIP)
    assert (result.exit_code, "2 lines skipped" in result.stdout) == (0, True)


def test_a_sentence_that_ends_in_an_action_is_no_step(lock):
    log = "INFO acquire i=0\nINFO about to release\nINFO release\n"
    data = lock(log, "--action-in-prefix", SKIP, "--json").data
    assert (data["verdict"], data["events"], data["skipped"]) == ("pass", 2, 1)


def test_other_events_under_the_action_key(lock):
    log = [{"event": "listening"}, {"event": "acquire", "i": 0}, {"event": "release", "i": 1}]
    assert lock(log, SKIP, "--key", "action=event").exit_code == 1
    assert lock([*log[:2], {"event": "relase"}], SKIP, "--key", "action=event").exit_code == 2
    assert lock([{"action": "boot"}, ACQUIRE], SKIP, "--skip-action", "boot").exit_code == 0


@pytest.mark.parametrize("log", ["starting\n", [{"msg": "up"}], [{"state": {}}]], ids=str)
def test_a_log_of_which_nothing_is_understood_is_no_pass(log, lock):
    result = lock(log, SKIP)
    assert result.exit_code == 3
    assert "nothing was checked" in result.stdout


def test_an_argument_that_is_not_logged_is_listed(lock):
    log = [ACQUIRE, {"action": "release", "node": 1}]
    data = lock(log, "--json").data
    assert (data["left_out"], data["ignored"]) == (["release.i"], ["node"])
    assert lock(log, "--key", "release.i=node").exit_code == 1


@pytest.mark.parametrize("text", [json.dumps, str])
def test_pythons_logging(text, lock):
    def log(releaser):
        stream, logger = io.StringIO(), logging.Logger("lock")
        logger.addHandler(handler := logging.StreamHandler(stream))
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        logger.info(text(ACQUIRE))
        logger.error("lost a peer", exc_info=ConnectionError("reset"))
        logger.info(text({**RELEASE, "i": releaser}))
        return stream.getvalue()

    assert [lock(log(i), SKIP, "--prefixed").exit_code for i in (0, 1)] == [0, 1]


@pytest.mark.parametrize("end", ['{"action": "acq', '{"action": "acq\r\n', "{", '{"ts": 1, "lev'])
@pytest.mark.parametrize("flags", [[], [SKIP]])
def test_a_last_line_cut_short(end, flags, lock):
    def log(releaser):
        return f"{json.dumps(ACQUIRE)}\n{json.dumps({**RELEASE, 'i': releaser})}\n{end}"

    result = lock(log(0), *flags)
    assert result.exit_code == 3
    assert "jsonl:3: the last line is cut short" in result.stdout
    assert "2 lines explained" in result.stdout
    assert lock(log(1), *flags).exit_code == 1


def test_gzip(lock):
    whole = gzip.compress(written(FORMATS[0][0], 0).encode() * 500)
    assert lock(whole, "--json").data["events"] == 1000
    assert lock(gzip.compress(written(FORMATS[0][0], 1).encode())).exit_code == 1
    cut = lock(whole[:-12])
    assert (cut.exit_code, "compressed file is cut short" in cut.stdout) == (3, True)
    assert "damaged" in lock(whole[:-8] + bytes(8)).stderr


def test_nodes_numbered_from_one(lock):
    log = [{"action": "acquire", "i": 2, "state": {"holder": 2, "turns": {"1": 0, "2": 1}}}]
    assert "--first-node 1" in lock(log).stderr
    assert lock([*log, {"turns": [0, 1]}], "--first-node", "1").exit_code == 0
    result = lock([*log, {"action": "release", "i": 1}], "--first-node", "1")
    assert (result.exit_code, "node 0 is the log's 1" in result.stdout) == (1, True)
    assert lock([ACQUIRE], "--first-node", "1").exit_code == 2


def test_names_of_nodes_at_any_depth(conform):
    def log(sender):
        state = {
            "light": {"b": "on"},
            "route": [["b", "a"]],
            "box": [{"sender": sender, "size": 2}, "Card"],
        }
        return [{"action": "post", "args": ["b", 2], "state": state}]

    assert [conform(log(it), "--nodes", "Node=a,b").exit_code for it in "bac"] == [0, 1, 2]
    assert "3 names, but nodes is 2" in conform(log("b"), "--nodes", "a,b,c").stderr


def states(*pairs):
    return [{"state": {"holder": holder, "turns": turns}} for holder, turns in pairs]


def test_a_log_of_states_alone(lock):
    run = states((None, [0, 0]), (0, [1, 0]), (0, [1, 0]), (None, [1, 0]), (1, [1, 1]))
    assert lock(run).exit_code == 0
    assert lock([it["state"] for it in run]).exit_code == 0
    assert lock([*run[:3], run[4]], "--json").data["line"] == 4
    assert lock(run, "--no-states-only").exit_code == 1
    assert lock([*run, {"action": "release"}]).exit_code == 1
    assert lock([*run, {"action": "release"}], "--states-only").exit_code == 0


def test_a_log_of_states_that_starts_late(lock):
    late = states((0, [1, 0]), (None, [1, 0]))
    result = lock(late)
    assert (result.exit_code, "--late-start" in result.stdout) == (1, True)
    assert [lock(it, "--late-start").exit_code for it in (late, late[1:])] == [0, 1]


def test_settings_stand_for_flags(lock, conform, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = tmp_path / "pyproject.toml"
    settings.write_text(
        "[tool.xval.conform]\nskip-other-lines = true\nkeys = { action = 'event' }\n"
        "[tool.xval.conform.spec.lock]\nnodes = ['a', 'b', 'c']\nset = { nodes = 3 }\n"
    )
    log = [{"event": "up"}, {"event": "acquire", "i": "c"}]
    assert lock(log, "--json").data["instance"] == "nodes=3"
    assert lock(log, "--set", "nodes=4", "--json").data["instance"] == "nodes=4"
    assert lock(log, "--no-skip-other-lines").exit_code == 2
    assert conform([{"event": "post", "i": 1}]).exit_code == 0
    for line, message in [("prefix = true", "Did you mean prefixed?"), ("ignore = 'a'", "ignore")]:
        settings.write_text(f"[tool.xval.conform]\n{line}\n")
        assert message in lock(log).stderr
