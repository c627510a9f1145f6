import re
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.xval.engines.tlc.models import (
    CYCLE,
    ENDLESS,
    SAFETY,
    check,
    judge_lines,
    jvms_under,
    listening_addresses,
    output_of,
    start_python,
)
from xval.cli.worker import command
from xval.engines.tlc import EvaluationFailed, Passed, Violated
from xval.engines.tlc.distributed import DistributedRunner
from xval.engines.tlc.jvm import LAUNCHER
from xval.engines.tlc.output import Code
from xval.system.errors import Incomplete, UsageError

GRID = """Init == x = <<0, 0>>
Next == \\E i \\in 1..2: x[i] < 99 /\\ x' = [x EXCEPT ![i] = @ + 1]
"""
WORKER = """
from xval.system import processes
from xval.cli.worker import command
with processes.handle_signals():
    command()
"""


@pytest.fixture
def server():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    return DistributedRunner(port=port)


@pytest.fixture
def workers(server):
    with ExitStack() as stack:
        started = []
        for _ in range(2):
            arguments = ("127.0.0.1", "--port", server.port, "--threads", 1)
            started.append(start_python(WORKER, *arguments, stderr=subprocess.STDOUT))
            stack.enter_context(started[-1])
            stack.callback(started[-1].terminate)
        yield started


def test_two_workers_find_as_many_states_as_a_local_run(local, server, workers):
    def hold_one_until_both_have_joined(states):
        if len(joined) < 2:
            jvms = (java for worker in workers for java in jvms_under(worker.pid))
            joined[:] = filter(listening_addresses, jvms)
            for java in joined:
                java.send_signal(signal.SIGCONT if len(joined) == 2 else signal.SIGSTOP)

    joined = []
    # The first steps are slow, so that a lone worker is seen before it has finished.
    delay = "IF x[1] + x[2] < 20 THEN \\A a, b \\in 1..200: a + b > -x[1] ELSE TRUE"
    body = GRID.replace("Next ==", f"Next == (({delay}) = TRUE) /\\")
    assert check(server, body, on_progress=hold_one_until_both_have_joined) == Passed(
        100 * 100, None, 1, []
    )
    assert check(local, GRID).states == 100 * 100
    for worker in workers:
        assert "The check has ended" in worker.communicate(timeout=60)[0]


def test_a_violation_has_its_name_and_trace(server, workers):
    outcome = check(server, CYCLE + "Fine == x < 9\nP == x < 2", SAFETY + "INVARIANTS Fine P")
    assert outcome == Violated("invariant", "P", [{"x": x} for x in range(3)])


def test_an_evaluation_error_is_not_called_a_violation(server, workers):
    outcome = check(server, "Init == x = 1\nNext == x' = << 2 >>[x]")
    assert isinstance(outcome, EvaluationFailed)
    assert "out of" in outcome.message
    assert outcome.trace == [{"x": 1}, {"x": 2}]


def crashed_after(lines, code):
    crash = ["@!@!@STARTMSG 1000:1 @!@!@", "java.lang.NullPointerException"]
    return [
        *lines[: lines.index(f"@!@!@ENDMSG {code} @!@!@") + 1],
        *crash,
        "@!@!@ENDMSG 1000 @!@!@",
    ]


def test_a_violation_outlives_a_crash_only_once_its_trace_is_out(server, workers):
    lines = output_of(server, CYCLE + "P == x < 2", SAFETY + "INVARIANT P")
    outcome = judge_lines(crashed_after(lines, Code.WORKER_SUMMARY), None)
    assert outcome == Violated("invariant", "P", [{"x": x} for x in range(3)])
    with pytest.raises(Incomplete, match="TLC crashed"):
        judge_lines(crashed_after(lines, Code.TRACE_STATE), None)


def test_a_crash_while_summing_up_is_no_pass(server, workers):
    lines = output_of(server, CYCLE, SAFETY)
    with pytest.raises(Incomplete, match="TLC crashed"):
        judge_lines(crashed_after(lines, Code.WORKER_SUMMARY), None)


def test_the_server_unpacks_no_module_that_a_worker_could_read_half_written(server):
    def look(_states):
        (java,) = jvms_under()
        if listening_addresses(java):
            unpacked = list(Path(java.cwd()).glob("*/**/*.tla"))
            raise Incomplete(f"unpacked: {unpacked}")

    assert check(server, CYCLE, on_progress=look).reason == "unpacked: []"


def test_a_violation_in_an_initial_state_needs_no_worker(server):
    outcome = check(server, CYCLE + "P == x > 0", SAFETY + "INVARIANT P")
    assert outcome == Violated("invariant", "P", [{"x": 0}])


def test_all_listen_on_loopback_and_a_killed_worker_stops_the_check(server, workers):
    addresses = []

    def kill_one_once_both_work(states):
        if addresses or states < 1000:
            return
        listening = [listening_addresses(java) for java in jvms_under()]
        if len(listening) == 3 and all(listening):
            addresses.extend(listening)
            jvms_under(workers[0].pid)[0].kill()

    outcome = check(server, ENDLESS, on_progress=kill_one_once_both_work)
    assert outcome.reason == "a TLC worker was lost before the check ended"
    assert addresses == [{"127.0.0.1"}] * 3
    assert "the worker stopped early" in workers[1].communicate(timeout=60)[0]


def test_a_port_in_use(server):
    with socket.create_server(("127.0.0.1", server.port)):
        assert f"cannot listen on 127.0.0.1:{server.port}" in check(server, CYCLE).reason


@pytest.mark.parametrize(("cfg", "temporal"), [(SAFETY, True), (SAFETY + "PROPERTY P", False)])
def test_claims_that_it_would_skip_are_refused(server, cfg, temporal):
    with pytest.raises(UsageError, match="checks only invariants"):
        check(server, CYCLE + "P == [][x' > x]_x", cfg, temporal=temporal)


def test_listening_on_every_interface_is_refused():
    with pytest.raises(UsageError, match="give the one address"):
        DistributedRunner("0.0.0.0")


def test_a_worker_gives_up_on_an_absent_server(server):
    result = CliRunner().invoke(command, ["127.0.0.1", "--port", str(server.port), "--wait", "0"])
    assert "no TLC server answered" in str(result.exception)


def test_the_committed_launcher_is_built_from_its_source(tmp_path):
    if not shutil.which("javac"):
        pytest.skip("needs a JDK")
    source = LAUNCHER.with_suffix(".java")
    subprocess.run(["javac", "--release", "11", "-g:none", "-d", tmp_path, source], check=True)

    def listing(file):
        text = subprocess.check_output(["javap", "-c", "-p", "-constants", file], text=True)
        # Compilers order the constant pool differently, and choose their own jumps around it.
        return re.findall(r"//\s*(.*)|push +(\d+)|const_(\w+)", text)

    assert listing(tmp_path / LAUNCHER.name) == listing(LAUNCHER)
