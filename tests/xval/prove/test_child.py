"""The tasks are built from the standard library, which a child process can import."""

from functools import partial
from operator import methodcaller

import pytest

from xval.prove.child import call_in_child
from xval.system.errors import Incomplete
from xval.system.limits import Limits


def running(code):
    """A task that runs the code and ignores its argument."""
    return partial(next, map(exec, [code]))


def test_progress_reaches_the_parent():
    told = []
    call_in_child("the task", methodcaller("__call__", "halfway"), Limits(), told.append)
    assert told == ["halfway"]


@pytest.mark.parametrize(
    ("code", "limits", "message"),
    [
        ("while True: pass", Limits(seconds=1), "hit the time limit"),
        ("x = b'x' * (300 << 20); __import__('time').sleep(60)", Limits(memory_mb=200), "memory"),
        ("1 / 0", Limits(), "(?s)crashed.*ZeroDivisionError"),
    ],
)
def test_a_task_that_gives_no_answer_is_incomplete(code, limits, message):
    with pytest.raises(Incomplete, match=message):
        call_in_child("the task", running(code), limits, print)
