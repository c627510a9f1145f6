import io
import json
import re
import sys
from contextlib import redirect_stdout

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xval.system.console import defused, guarded, tell_runner


def commands(text):
    """The lines that GitHub's runner would try to obey."""
    lines = re.split(r"[\r\n]", text)
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


PIECES = st.lists(st.text(":#[ \t\n\ra\u00a0\u3000", max_size=4), max_size=8)


@given(PIECES)
def test_no_command_gets_out_however_it_is_cut(pieces):
    out = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with redirect_stdout(out), guarded():
        for piece in pieces:
            sys.stdout.write(piece)
    written = out.buffer.getvalue().decode()
    assert commands(written) == []
    assert written == defused("".join(pieces))


@pytest.mark.parametrize("text", ["x :: xs", "a: :b", "# [x]", "tests/a.py::test"])
def test_other_text_is_left_alone(text):
    assert defused(text) == text


def test_json_keeps_its_meaning():
    value = {"note": "##[error]x\n::error::y"}
    assert json.loads(defused(json.dumps(value, indent=2))) == value


def test_xvals_own_commands_get_a_line_of_their_own(capsys):
    with guarded():
        print("unfinished", end="")
        tell_runner("::error::real\n", err=False)
    assert capsys.readouterr().out == "unfinished\n::error::real\n"


FORGED = r"'\n   ::error::a\r::add-mask::b\n x ##[error]c\x1b[2J'"


@pytest.mark.parametrize(
    "line", [f"raise ValueError({FORGED})", f"print({FORGED})", "  ::error::a"]
)
def test_a_spec_that_does_not_load_commands_nothing(folder, line):
    folder.write("specs/lock.py", f"{line}\n")
    ran = folder.xval("run", expect=2, GITHUB_ACTIONS="true")
    assert "error::a" in ran.err
    assert commands(ran.out + ran.err) == []
