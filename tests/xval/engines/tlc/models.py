"""Small TLA+ models, and ways to run them."""

import subprocess
import sys
from pathlib import Path

import psutil

from xval.engines.tlc.output import Transcript
from xval.engines.tlc.runner import Request
from xval.engines.tlc.verdict import judge
from xval.system.limits import Limits

CYCLE = "Init == x = 0\nNext == x' = (x + 1) % 3\nSpec == Init /\\ [][Next]_x /\\ WF_x(Next)\n"
ENDLESS = "Init == x = 0\nNext == x' \\in {2 * x % 1000000007, x + 1}\n"
# Its first step never ends, so TLC finds no more states.
STUCK = "Init == x = 0\nNext == (\\A a, b, c \\in 1..9999: a + b + c > x) /\\ x' = x\n"
SAFETY = "INIT Init NEXT Next "


def files_of(body, cfg=SAFETY, variables="x"):
    header = f"---- MODULE M ----\nEXTENDS Integers, Sequences, TLC\nVARIABLES {variables}"
    return {"M.tla": f"{header}\n{body}\n====\n", "M.cfg": cfg}


def check(runner, body, cfg=SAFETY, *, variables="x", limits=None, **options):
    options = {"workers": 2, "temporal": False} | options
    limits = limits or Limits(seconds=300)
    return runner.run(files_of(body, cfg, variables), "M", limits=limits, **options)


def output_of(runner, body, cfg=SAFETY):
    lines = []
    request = Request(files_of(body, cfg), "M", Limits(seconds=300), 1, False, False)
    runner._execute(request, lines.append)
    return lines


def judge_lines(lines, exit_code=0):
    transcript = Transcript()
    for line in lines:
        transcript.feed(line)
    return judge(transcript, exit_code, Limits())


def once_under_way(act):
    """An `on_progress` that calls `act` once, when TLC has found a state."""
    done = []

    def on_progress(states):
        if states and not done:
            done.append(True)
            act()

    return on_progress


def jvms_under(pid=None):
    children = psutil.Process(pid).children(recursive=True)
    return [child for child in children if child.name() == "java"]


def listening_addresses(process):
    listening = (c for c in process.net_connections() if c.status == psutil.CONN_LISTEN)
    return {connection.laddr.ip.removeprefix("::ffff:") for connection in listening}


def start_python(script, *arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-c", script, *map(str, arguments)],
        cwd=Path(__file__).parents[4],
        stdout=subprocess.PIPE,
        text=True,
        **options,
    )
