import json
import multiprocessing
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from xval.cli.main import main

SWITCH = """\
from xval import Spec, action, initial, proper_end, require, scenario

class Switch(Spec):
    n: int

    @initial
    def start(self) -> None:
        self.n = 0

    @action
    def press(self) -> None:
        {step}

    @proper_end
    def done(self) -> bool:
        return True

    @scenario
    def pressed(self) -> None:
        self.expect(n=0)
        self.press()
        self.expect(n=1)
"""


@pytest.fixture
def specs(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text("[tool.xval]\nmax-states = 300\n")
    (tmp_path / "specs").mkdir()
    monkeypatch.chdir(tmp_path)
    yield tmp_path / "specs"
    assert multiprocessing.active_children() == []


def mutate(*args):
    return CliRunner().invoke(main, ["mutate", "--jobs", "2", *args])


def test_each_fate_with_its_file_and_line(specs):
    shutil.copytree(Path(__file__).parent / "specs", specs, dirs_exist_ok=True)
    before = {it: it.read_bytes() for it in specs.glob("*.py")}
    done = mutate("--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["verdict"]) == (1, "fail")
    found = {
        (it["file"], it["line"], it["change"]): f"{it['fate']}: {it['detail']}"
        for it in report["specs"][0]["mutants"]
    }
    for (file, line, change), expected in {
        ("tank", 16, "`False` → `True`"): "caught: starts_dry fails",
        ("tank", 17, "`5` → `4`"): "caught: tick is never taken",
        ("tank", 22, "drop `self.level += 1`"): "caught: can_fill is shown on no instance",
        ("tank", 23, "drop `self.wet = True`"): "survived: on the only instance, it has another",
        ("tank", 27, "drop `self.is_full()`"): "survived: on the only instance, it has 5 states",
        (
            "tank",
            27,
            "drop `self.spare > 4`",
        ): "limit: on the only instance, it hit the limit of 300",
        ("tank", 27, "drop `self.level > 0`"): "unchanged",
        # The invariant uses this helper too, and would move with it.
        ("tank_rules", 2, "`2` → `3`"): "caught: never_overflows fails",
        ("tank_rules", 2, "`level <= 2` → `level >= 2`"): "caught: no_stuck_state fails",
    }.items():
        assert found[f"specs/{file}.py", line, change].startswith(expected)
    assert sum(report["specs"][0]["counts"].values()) == len(found)
    assert {it: it.read_bytes() for it in specs.glob("*.py")} == before


@pytest.mark.parametrize(
    ("step", "code", "lines"),
    [
        ("self.n = 1", 0, ["pass: switch, 5 mutants: 5 caught, 0 survived"]),
        (
            "require(self.n == 0); self.n += 1",
            3,
            ["Undecided", "  specs/switch.py:12: in press, drop `require(self.n == 0)`\n"],
        ),
        ("self.n = len([True] + [])", 0, ["Not a valid spec", "Unchanged"]),
        ("self.n = 2", 2, ["mutate needs a spec that passes, but pressed fails"]),
    ],
)
def test_exit_codes_and_text(specs, step, code, lines):
    (specs / "switch.py").write_text(SWITCH.format(step=step))
    done = mutate("specs/switch.py")
    assert done.exit_code == code, done.output
    assert all(line in done.output for line in lines), done.output


def test_steps_of_a_base_class_in_another_file(specs):
    base = SWITCH.format(step="self.n = self.target()")
    (specs / "switch.py").write_text(f"{base}\n    def target(self) -> int:\n        return 7\n")
    (specs / "child.py").write_bytes(
        b"\xef\xbb\xbffrom switch import Switch\r\n"
        b"class Child(Switch):\r\n    def target(self) -> int:\r\n        return 1\r\n"
    )
    done = mutate("specs/child.py", "--json")
    assert done.exit_code == 0, done.output
    mutants = json.loads(done.stdout)["specs"][0]["mutants"]
    assert {(it["file"], it["function"], it["fate"]) for it in mutants} == {
        ("specs/child.py", "target", "caught"),
        ("specs/switch.py", "target", "unchanged"),
        ("specs/switch.py", "start", "caught"),
        ("specs/switch.py", "press", "caught"),
    }
