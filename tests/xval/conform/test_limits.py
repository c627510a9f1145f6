"""Long logs take no more memory than short ones, and every limit ends in "incomplete"."""

import io
import tracemalloc
from pathlib import Path

import pytest

from translator.frontend.compiler import compile_spec
from xval.conform import check_logs, events, files, tracker
from xval.project.log_settings import LogSettings
from xval.system.limits import Limits

MAILBOX = Path(__file__).parent / "mailbox.py"
SPEC = compile_spec(MAILBOX)


def counting(lines):
    text = "".join(f'{{"action": "count", "state": {{"clock": {k + 1}}}}}\n' for k in range(lines))
    return text.encode()


def check(log, **limits):
    file = files.LogFile("log", io.BytesIO(log))
    return check_logs(SPEC, [file], LogSettings(), Limits(**limits))


def test_memory_is_flat_though_no_state_repeats(monkeypatch):
    monkeypatch.setattr(tracker, "TRIAL", 100)
    monkeypatch.setattr(events, "MOST_REMEMBERED_BYTES", 5_000)

    def peak(lines):
        log = counting(lines) + b'{"state": {"clock": 0}}'
        tracemalloc.start()
        try:
            result = check(log)
            assert (result["verdict"], result["line"]) == ("fail", lines + 1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(10_000) < 1.5 * peak(500)


def test_endless_internal_steps_are_named_as_the_cause(conform):
    result = conform([{"action": "count"}], "--set", "ticks=1000000", "--max-states", "50")
    assert result.exit_code == 3
    assert "jsonl:1: hit the limit of 50 states" in result.stdout
    assert "internal steps seem to repeat for ever: tick" in result.stdout
    assert "still changing clock" in result.stdout


def test_internal_steps_that_end_are_not_called_endless(conform):
    result = conform([{"action": "count"}], "--set", "ticks=100", "--max-states", "50")
    assert result.exit_code == 3
    assert "internal steps that are not logged" in result.stdout
    assert "for ever" not in result.stdout


def variant(tmp_path, old, new):
    text = MAILBOX.read_text(encoding="utf-8").replace(
        "from xval import ", "from xval import constraint, "
    )
    assert old in text
    (tmp_path / "variant.py").write_text(text.replace(old, new), encoding="utf-8")
    return tmp_path / "variant.py"


def test_internal_steps_that_cycle_are_no_trouble(conform, tmp_path):
    tick = "require(self.clock < self.ticks)\n        self.clock += 1"
    spec = variant(tmp_path, tick, "self.clock = (self.clock + 1) % 3")
    assert [conform([{"action": "count", "clock": it}], spec=spec).exit_code for it in (3, 4)] == [
        0,
        1,
    ]


def test_no_initial_state_is_named_as_the_cause(conform, tmp_path):
    spec = variant(tmp_path, "self.clock = 0", "require(self.ticks > 0)\n        self.clock = 0")
    data = conform([{"action": "count"}], "--json", spec=spec).data
    assert (data["verdict"], data["reasons"][0]["kind"]) == ("fail", "initial")
    assert "no initial state with nodes=2 ticks=0" in data["message"]
    assert "line" not in data


def test_the_constraint_is_no_limit(conform, tmp_path):
    bound = "    @constraint\n    def early(self) -> bool:\n        return self.clock < 2\n\n"
    spec = variant(tmp_path, "    @initial\n", bound + "    @initial\n")
    assert conform(counting(5), spec=spec).exit_code == 0


@pytest.mark.parametrize(
    ("limit", "message"),
    [({"seconds": 0}, "time limit"), ({"memory_mb": 1}, "memory limit of 1 MB")],
)
def test_time_and_memory_limits(limit, message):
    result = check(counting(10), **limit)
    assert result["verdict"] == "incomplete"
    assert message in result["message"]


def test_a_large_domain_is_a_burden_only_if_the_argument_is_left_out(conform, tmp_path):
    spec = variant(tmp_path, "range(1, 3)", "range(1, 5000)")
    assert (
        conform(
            [{"action": "post", "i": 0, "size": 4999}], "--max-states", "99", spec=spec
        ).exit_code
        == 0
    )
    wrong = conform([{"action": "post", "i": 0, "size": 0}], spec=spec)
    assert "the domain of post has no arguments with i=0, size=0" in wrong.stdout
    assert conform([{"action": "post", "i": 0}], "--max-states", "99", spec=spec).exit_code == 3


def test_overlong_line(monkeypatch):
    monkeypatch.setattr(files, "LONGEST_LINE", 100)
    result = check(counting(2) + b" " * 200)
    assert (result["verdict"], result["line"], result["events"]) == ("incomplete", 3, 2)
