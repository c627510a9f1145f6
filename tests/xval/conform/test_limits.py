"""Long logs take no more memory than short ones, and every limit ends in "incomplete"."""

import io
import tracemalloc
from pathlib import Path

import pytest

import xval.conform
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.conform import check_log, events, tracker
from xval.system.limits import Limits

SPEC = compile_spec(Path(__file__).parent / "mailbox.py")
ENDLESS = bind(SPEC.parameters, {"ticks": 2**31 - 1})


def counting(lines):
    text = "".join(f'{{"action": "count", "state": {{"clock": {k + 1}}}}}\n' for k in range(lines))
    return text.encode()


def check(log, instance=SPEC.instances[0], **limits):
    return check_log(SPEC, instance, io.BytesIO(log), "log", Limits(**limits))


def test_memory_is_flat_though_no_state_repeats(monkeypatch):
    monkeypatch.setattr(tracker, "MOST_REMEMBERED", 20_000)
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

    assert peak(5000) < 1.5 * peak(500)


def test_endless_internal_steps_hit_the_state_limit(conform):
    result = conform([{"action": "count"}], "--set", "ticks=1000000", "--max-states", "50")
    assert result.exit_code == 3
    assert "jsonl:1: hit the limit of 50 states" in result.stdout


@pytest.mark.parametrize(
    ("limit", "message"),
    [({"seconds": 0}, "time limit"), ({"memory_mb": 1}, "memory limit of 1 MB")],
)
def test_time_and_memory_limits(limit, message):
    for result in (check(counting(1000), **limit), check(counting(1), ENDLESS, **limit)):
        assert result["verdict"] == "incomplete"
        assert message in result["message"]


def test_overlong_line(monkeypatch):
    monkeypatch.setattr(xval.conform, "LONGEST_LINE", 100)
    result = check(counting(2) + b" " * 200)
    assert (result["verdict"], result["line"], result["events"]) == ("incomplete", 3, 2)
