import os
import signal
import sys
import time

import psutil
import pytest

from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.limits import Limits

SLEEP = "import time; time.sleep(600)"


def python(script, limits=None, **options):
    command = [sys.executable, "-u", "-c", script]
    return processes.run(command, limits=limits or Limits(seconds=120), name="it", **options)


def starting(script, then=SLEEP, options=""):
    """A script that starts a child of its own and prints the child's id."""
    child = f"subprocess.Popen([sys.executable, '-c', {script!r}]{options})"
    return f"import subprocess, sys; print({child}.pid)\n{then}"


def has_ended(pid):
    for _ in range(100):
        try:
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.1)
    return False


def test_output_exit_code_folder_and_environment(tmp_path):
    script = "import os, sys; print(os.getcwd()); print(os.environ['A'], file=sys.stderr); exit(7)"
    lines = []
    finished = python(script, cwd=tmp_path, env=os.environ | {"A": "b"}, on_line=lines.append)
    assert finished == processes.Finished(7, f"{tmp_path}\nb\n")
    assert lines == [str(tmp_path), "b"]


def test_a_missing_program():
    with pytest.raises(Incomplete, match=r"cannot start no-such-program: .* No such file"):
        processes.run(["no-such-program"], limits=Limits())


def test_a_silent_child_hits_the_time_limit():
    with pytest.raises(Incomplete, match=r"it hit the time limit of 0\.2 s"):
        python(SLEEP, Limits(seconds=0.2))


def test_the_memory_limit_covers_a_grandchild_in_another_group():
    lines = []
    script = starting(f"a = b'x' * (200 << 20); {SLEEP}", options=", start_new_session=True")
    with pytest.raises(Incomplete, match="it ran out of memory: the limit is 100 MB"):
        python(script, Limits(memory_mb=100, seconds=120), on_line=lines.append)
    assert has_ended(lines[0])


def test_death_by_signal():
    with pytest.raises(Incomplete, match="it was killed by SIGTERM"):
        python("import signal; signal.raise_signal(signal.SIGTERM)")


def test_what_a_child_leaves_behind_is_killed():
    assert has_ended(python(starting(SLEEP, then="")).output)


def test_on_line_stops_the_child_by_raising():
    def stop(line):
        raise LookupError(line)

    with pytest.raises(LookupError) as stopped:
        python(starting(SLEEP), on_line=stop)
    assert has_ended(stopped.value.args[0])


def test_stop_all_ends_live_children_and_refuses_new_ones():
    with processes.handle_signals():
        with pytest.raises(Incomplete, match="interrupted"):
            python(starting(SLEEP), on_line=lambda line: processes.stop_all())
        with pytest.raises(Incomplete, match="interrupted"):
            python("")
    assert python("").returncode == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cleans_up_after_every_thread(tmp_path, number):
    script = f"""
import sys, threading, time
from xval.system import processes
from xval.system.limits import Limits

def hold_scratch():
    with processes.scratch():
        held.set()
        time.sleep(600)

with processes.handle_signals():
    held = threading.Event()
    threading.Thread(target=hold_scratch, daemon=True).start()
    held.wait()
    with processes.scratch():
        command = [sys.executable, "-u", "-c", {starting(SLEEP)!r}]
        processes.run(command, limits=Limits(), on_line=print)
"""
    lines = []

    def interrupt(line):
        if not lines:
            assert len(list(tmp_path.iterdir())) == 2
            psutil.Process(int(line)).parent().parent().send_signal(number)
        lines.append(line)

    python(script, env=os.environ | {"TMPDIR": str(tmp_path)}, on_line=interrupt)
    assert lines[-1].endswith(f"Incomplete: interrupted by {number.name}")
    assert has_ended(lines[0])
    assert list(tmp_path.iterdir()) == []
