"""Endings that are hard to bring about on purpose, from output in Lake's and the audit's form."""

from pathlib import Path

import pytest

from lean_bridge import Build, Theorem, Toolchain, ToolFailure
from lean_bridge.auditor import run_auditor
from lean_bridge.lake_log import read_build
from lean_bridge.verdict import judge
from xval.system.processes import Finished

FAILED = "Some required targets logged failures:\n- A\nerror: build failed\n"
BUILT = Build(built=("A",), failed=(), problems=(), crashes=())


@pytest.mark.parametrize(
    ("log", "code", "cause"),
    [
        ("info: stderr:\nINTERNAL PANIC: out of memory\n", 1, "out of memory"),
        ("error: A.lean:3:0: (kernel) excessive memory consumption detected\n", 1, "memory"),
        ("error: resource exhausted (error code: 28, no space left on device)\n", 1, "no space"),
        ("info: stderr:\nStack overflow detected. Aborting.\n", 134, "Stack overflow"),
    ],
)
def test_running_out_of_room_is_incomplete(log, code, cause):
    output = f"✖ [2/2] Building A (1.0s)\n{log}error: Lean exited with code {code}\n{FAILED}"
    build = read_build(Finished(1, output), ["A"])
    assert (build.verdict, build.built) == ("incomplete", ())
    assert cause in build.crashes[0]


@pytest.mark.parametrize(
    "output",
    ["", "✔ [2/2] Built A (1.0s)\n", "✔ [2/2] Ran A\nBuild completed successfully (2 jobs).\n"],
)
def test_exit_code_zero_alone_is_no_pass(output):
    assert read_build(Finished(0, output), ["A"]).verdict == "incomplete"


def test_an_error_outranks_a_crash():
    output = (
        "✖ [2/3] Building A\nerror: A.lean:1:0: unsolved goals\nerror: Lean exited with code 1\n"
        f"✖ [3/3] Building B\nerror: Lean exited with code 137\n{FAILED}"
    )
    build = read_build(Finished(1, output), ["A", "B"])
    assert (build.verdict, len(build.problems), len(build.crashes)) == ("fail", 1, 1)


def verdict_of(*records, theorems=()):
    return judge(BUILT, records, theorems, required=["A"], lean_version="4.33.0", replay=True)


def test_no_declarations_is_no_pass():
    assert verdict_of({"kind": "module", "module": "A", "declarations": 1}).verdict == "pass"
    assert verdict_of({"kind": "module", "module": "A", "declarations": 0}).verdict == "fail"
    assert verdict_of().verdict == "fail"


def test_replay_out_of_memory_is_incomplete():
    result = verdict_of(
        {"kind": "module", "module": "A", "declarations": 1},
        {"kind": "refusal", "module": "A", "message": "(kernel) excessive memory consumption"},
        {"kind": "theorem", "module": "A", "index": 0, "axioms": [], "is_theorem": True}
        | {"is_field": False, "mismatch": None, "statement": "True", "hypotheses": []},
        theorems=[Theorem("t")],
    )
    assert (result.verdict, result.replayed) == ("incomplete", False)
    assert result.theorems[0].status == "unavailable"


class FakeLean:
    def __init__(self, answer):
        self.answer = answer
        self.compiled = []

    def __call__(self, command, *, cwd, env):
        if "-o" in command:
            self.compiled.append(Path(command[-1]))
            self.compiled[-1].write_bytes(b"compiled")
        else:
            (cwd / command[-1]).write_text(self.answer)
        return Finished(0, "")


def test_an_answer_cut_short_is_a_tool_failure(tmp_path):
    with pytest.raises(ToolFailure, match="cut short"):
        run_auditor({}, Toolchain(tmp_path, "4.33.0"), FakeLean('[{"kind": "mod'), tmp_path)


def test_the_audit_is_compiled_again_only_when_damaged(tmp_path):
    lean, toolchain = FakeLean("[]"), Toolchain(tmp_path, "4.33.0")
    for _ in range(2):
        run_auditor({}, toolchain, lean, tmp_path)
    [olean] = lean.compiled
    olean.write_bytes(b"damaged")
    run_auditor({}, toolchain, lean, tmp_path)
    assert olean.read_bytes() == b"compiled"
