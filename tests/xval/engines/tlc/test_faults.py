"""Limits and faults, in a local JVM and in a container."""

import io
import os
import resource
import signal
import socket
import tarfile
import tempfile
from datetime import timedelta

import psutil
import pytest

from tests.xval.engines.tlc.models import (
    CYCLE,
    ENDLESS,
    SAFETY,
    STUCK,
    check,
    jvms_under,
    listening_addresses,
    once_under_way,
    start_python,
)
from xval.engines.tlc import Passed, Stopped, Violated, choose_runner, jvm
from xval.system.errors import Incomplete
from xval.system.limits import Limits

HUNGRY = "Init == x = <<>>\nNext == x' = x \\o x \\o <<1>>\n"

INTERRUPTIBLE = """
import sys
from concurrent.futures import ThreadPoolExecutor
from tests.xval.engines.tlc.models import STUCK, check, once_under_way
from xval.system import processes
from xval.system.errors import Incomplete
from xval.engines.tlc import choose_runner

try:
    with processes.handle_signals(), ThreadPoolExecutor() as pool:
        ready = once_under_way(lambda: print("ready", flush=True))
        pool.submit(check, choose_runner(*sys.argv[1:]), STUCK, on_progress=ready).result()
except Incomplete as error:
    print(error)
"""


def test_the_limit_on_states_stops_an_infinite_model(local, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    addresses = set()
    watch = once_under_way(lambda: addresses.update(listening_addresses(jvms_under()[0])))
    outcome = check(local, ENDLESS, limits=Limits(states=1000), on_progress=watch)
    assert outcome.reason == "TLC hit the limit of 1,000 states"
    assert outcome.states > 1000
    assert addresses == {"127.0.0.1"}
    assert jvms_under() == []
    assert list(tmp_path.iterdir()) == []


def test_the_limit_on_states_is_exact(local):
    assert check(local, CYCLE, limits=Limits(states=3)) == Passed(3, 4, 1, [])
    assert check(local, CYCLE, limits=Limits(states=2)).states == 3


@pytest.mark.parametrize("place", ["local", "contained"])
def test_the_time_limit(place, request):
    outcome = check(request.getfixturevalue(place), STUCK, limits=Limits(seconds=1))
    assert outcome.reason == "TLC hit the time limit of 1 s"


def test_out_of_memory(local):
    outcome = check(local, HUNGRY, limits=Limits(memory_mb=160))
    assert outcome.reason == "TLC ran out of memory: the limit is 160 MB"


def test_out_of_memory_during_liveness(local):
    body = CYCLE + "P == (x = 2) ~> (Len([i \\in 1..900000 |-> <<i, x>>] \\o <<1>>) = 0)"
    limits = Limits(memory_mb=160)
    outcome = check(local, body, "SPECIFICATION Spec PROPERTY P", temporal=True, limits=limits)
    assert "ran out of memory" in outcome.reason


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("LET f[k \\in Nat] == IF k = 0 THEN 0 ELSE f[k - 1] + 1 IN f[900000 + n]", "out of stack"),
        ("2147483647 + 1 + n", "32-bit integers"),
        ("CHOOSE k \\in {2 * m : m \\in n..2000000} : TRUE", "a set is too large"),
    ],
    ids=["stack", "integer", "set"],
)
@pytest.mark.parametrize(
    "body",
    [
        "Init == x = Value(0)\nNext == x' = x\nP == TRUE \\/ x = 0",
        "Init == x = 0\nNext == x' = Value(x)\nP == TRUE \\/ x = 0",
        "Init == x = 0\nNext == x' = x\nP == Value(x) > 0",
    ],
    ids=["initial", "step", "invariant"],
)
def test_a_limit_of_tlc_is_not_a_fault_of_the_model(local, value, cause, body):
    outcome = check(local, f"Value(n) == {value}\n{body}", SAFETY + "INVARIANT P")
    assert isinstance(outcome, Stopped)
    assert cause in outcome.reason


def test_killed_midway(local):
    outcome = check(local, STUCK, on_progress=once_under_way(lambda: jvms_under()[0].kill()))
    assert outcome == Stopped(
        "TLC was killed by SIGKILL (the system may have run out of memory)", 1
    )


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_disk_that_takes_no_more(local):
    def fill_disk():
        resource.prlimit(jvms_under()[0].pid, resource.RLIMIT_FSIZE, (1000, 1000))

    outcome = check(local, ENDLESS, on_progress=once_under_way(fill_disk))
    assert "the disk is full" in outcome.reason


def test_a_dump_that_was_not_written_is_no_pass(local, monkeypatch):
    lay_out = jvm.lay_out

    def lose_dump(folder, files):
        lay_out(folder, files)
        (folder / jvm.DUMP).symlink_to(os.devnull)

    monkeypatch.setattr(jvm, "lay_out", lose_dump)
    assert "dump of states was cut short" in check(local, CYCLE, dump=True).reason


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_jvm_outlives_a_signal(local, tmp_path, number):
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with start_python(INTERRUPTIBLE, "local", env=env) as xval:
        assert xval.stdout.readline() == "ready\n"
        (java,) = jvms_under(xval.pid)
        xval.send_signal(number)
        said = xval.communicate(timeout=60)[0]
    psutil.wait_procs([java], timeout=0 if number == signal.SIGINT else 30)
    assert not java.is_running() or java.status() == psutil.STATUS_ZOMBIE
    if number == signal.SIGINT:
        assert said == "interrupted by SIGINT\n"
        assert list(tmp_path.iterdir()) == []


def test_a_container_gives_the_same_results(contained):
    assert "in a container" in contained.description
    outcome = check(contained, CYCLE + 'ASSUME PrintT("é")', dump=True)
    assert outcome == Passed(3, 4, 1, ['"é"'], [{"x": x} for x in range(3)])
    outcome = check(contained, CYCLE + "P == x < 1", SAFETY + "INVARIANT P")
    assert outcome == Violated("invariant", "P", [{"x": 0}, {"x": 1}])


def test_a_container_is_confined_and_its_death_is_reported(contained):
    seen = {}

    def inspect_and_kill():
        (container,) = contained.client.containers.list()
        seen.update(container.attrs["HostConfig"], mounts=container.attrs["Mounts"])
        container.kill()

    watch = once_under_way(inspect_and_kill)
    outcome = check(contained, STUCK, limits=Limits(memory_mb=512), on_progress=watch)
    assert outcome.reason.startswith("TLC's container was killed by SIGKILL")
    assert (seen["NetworkMode"], seen["ReadonlyRootfs"], seen["CapDrop"]) == ("none", True, ["ALL"])
    assert seen["Memory"] == 512 << 20
    assert [mount["Type"] for mount in seen["mounts"]] == ["volume"]


def test_a_container_out_of_memory(contained, monkeypatch):
    monkeypatch.setattr(jvm, "heap_mb", lambda limits: 2000)  # So that the engine's cap acts.
    outcome = check(contained, HUNGRY, limits=Limits(memory_mb=100))
    assert outcome.reason == "TLC's container ran out of memory: the limit is 100 MB"


def test_sigterm_leaves_no_container(contained):
    with start_python(INTERRUPTIBLE, "container", contained.image) as xval:
        assert xval.stdout.readline() == "ready\n"
        xval.terminate()
        assert xval.communicate(timeout=60)[0] == "interrupted by SIGTERM\n"


def test_the_engine_gone_midway(contained, docker_engine, monkeypatch):
    try:
        outcome = check(contained, STUCK, on_progress=once_under_way(docker_engine.crash))
    finally:
        docker_engine.start()
    assert outcome == Stopped("the Docker engine went away while TLC was running", 1)

    def left_by_the_next_run():
        choose_runner("container", contained.image)
        return docker_engine.client.containers.list(all=True)

    assert len(left_by_the_next_run()) == 1  # It could still be another run's.
    monkeypatch.setattr("xval.engines.tlc.container.ABANDONED_AFTER", timedelta())
    assert left_by_the_next_run() == []


def test_only_auto_falls_back_without_an_engine():
    assert choose_runner("auto").description.endswith("a container: no Docker engine answers")
    with pytest.raises(Incomplete, match="cannot run in a container: no Docker engine answers"):
        choose_runner("container")


def test_only_auto_falls_back_without_an_image(java_image):
    assert "in a container" in choose_runner("auto", java_image).description
    with socket.socket() as closed_registry:
        closed_registry.bind(("127.0.0.1", 0))
        absent = f"127.0.0.1:{closed_registry.getsockname()[1]}/absent"
        assert "local JVM" in choose_runner("auto", absent).description
        with pytest.raises(Incomplete, match="cannot pull the image"):
            choose_runner("container", absent)


def test_only_auto_falls_back_if_no_container_starts(java_image, docker_engine, capsys):
    nothing = io.BytesIO()
    tarfile.open(fileobj=nothing, mode="w").close()
    docker_engine.client.api.import_image_from_data(nothing.getvalue(), "xval-empty", "test")
    runner = choose_runner("auto", "xval-empty:test")
    assert check(runner, CYCLE).states == 3
    assert "not in a container: the Docker engine refused" in runner.description
    assert "Running TLC on a local JVM: the Docker engine refused" in capsys.readouterr().err
    with pytest.raises(Incomplete, match=r"cannot run in a container: .*java"):
        choose_runner("container", "xval-empty:test")
    assert docker_engine.client.containers.list(all=True) == []
