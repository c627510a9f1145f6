import gc
import inspect
import linecache
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from enum import Enum

import mypy.api
import pytest
from click.testing import CliRunner

import xval
from tests.xval.api import lock
from tests.xval.api.lock import Lock, Look
from xval import Spec, action, initial, instance, invariant, parameter
from xval.cli.main import main


class Endless(Spec):
    top: int = parameter(-1)
    n: int

    @initial
    def start(self) -> None:
        self.n = 0

    @action
    def up(self) -> None:
        assert self.n != self.top
        self.n += 1


@pytest.mark.parametrize("engine", ["explorer", "python", "tlc"])
def test_a_failure_has_a_trace_in_the_callers_classes(engine):
    result = xval.check(Lock, instance(nodes=2), engine=engine)
    assert (bool(result), result.verdict, result.states) == (False, "fail", 9)
    assert [name for name, claim in result.claims.items() if not claim] == ["one_inside"]
    trace = result.claims["one_inside"].trace
    assert [step.action for step in trace.steps] == ["look", "look", "enter", "enter"]
    assert trace.steps[-1].args == {"look": Look(1)}
    assert isinstance(trace.states[2], Lock) and trace.states[2].saw_free == {Look(0), Look(1)}
    assert not trace.states[-1].one_inside()
    assert "4  enter(look=Look(by=1))\n         saw_free -= {Look(by=1)}" in str(trace)


def test_the_first_instance_is_the_default_and_the_rest_are_named():
    result = xval.check(Lock)
    result.assert_passed()
    assert result and result.notes == ["Instances left to `xval run`: nodes=2."]
    assert len(result.claims["somebody_enters"].trace.steps) == 2


def test_a_spec_inside_a_function():
    class Side(Enum):
        heads = 0
        tails = 1

    class Coin(Spec):
        side: Side

        @initial
        def start(self) -> None:
            self.side = Side.heads

        @action
        def toss(self, side: Side) -> None:
            self.side = side

        @invariant
        def lucky(self) -> bool:
            return self.side == Side.heads

    assert xval.check(Coin).claims["lucky"].trace.states[-1].side is Side.tails


def test_what_is_not_judged_is_no_pass():
    result = xval.check(Endless, max_states=100)
    assert (bool(result), result.verdict) == (False, "incomplete")
    assert "hit the limit of 100 states" in repr(result)
    assert xval.check(Lock, instance(nodes=0), claims=["somebody_enters"]).verdict == "incomplete"


def test_a_step_that_raises():
    result = xval.check(Endless, instance(top=3))
    assert result.claims["no_step_raises"].trace.states[-1].n == 3
    (problem,) = result.problems
    assert problem.message.startswith("up raises AssertionError") and "assert" in linecache.getline(
        __file__, problem.line
    )


@pytest.mark.parametrize(
    ("arguments", "options", "error", "said"),
    [
        (
            (Lock, instance(node=2)),
            {},
            xval.SpecError,
            r"test_checking.py:\d+: .*Did you mean nodes",
        ),
        ((Lock, instance(nodes=2, reduce=True)), {}, xval.SpecError, "@reduction"),
        ((Lock, {"nodes": 2}), {}, TypeError, "xval.instance"),
        ((Look,), {}, TypeError, "inherits from xval.Spec"),
        ((Lock,), {"claims": ["one_insid"]}, ValueError, "Did you mean one_inside"),
        ((Lock,), {"claims": []}, ValueError, "nothing would be checked"),
        ((Lock,), {"engine": "spin"}, ValueError, "engine must be"),
        ((Lock,), {"max_states": 0}, ValueError, "max_states"),
    ],
)
def test_mistakes(arguments, options, error, said):
    with pytest.raises(error, match=said):
        xval.check(*arguments, **options)


def test_pytest_shows_the_counterexample(tmp_path):
    (tmp_path / "lock.py").write_text(inspect.getsource(lock))
    (tmp_path / "test_it.py").write_text(
        "import xval\nfrom lock import Lock\n\n"
        "def test_short():\n    assert xval.check(Lock, xval.instance(nodes=2))\n\n"
        "def test_long():\n    xval.check(Lock, xval.instance(nodes=3)).assert_passed()\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "test_it.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "<fail on nodes=2: one_inside fails after look(i=0), look(i=1), enter(" in said
    assert "failed one_inside on nodes=3" in said and "inside += {1}" in said
    assert "2 failed" in said and "results.py" not in said


@pytest.fixture
def press_ctrl_c_soon():
    def press():
        # Python drops an interrupt that comes within a finalizer, and other tests leave many.
        gc.collect()
        threading.Timer(1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()

    # A shell starts its background jobs with Ctrl-C ignored, and Python keeps it so.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield press
    signal.signal(signal.SIGINT, inherited)


def surroundings():
    handlers = [signal.getsignal(it) for it in (signal.SIGINT, signal.SIGTERM)]
    return handlers, sys.getrecursionlimit(), dict(sys.modules), list(sys.meta_path), sys.stdout


def test_it_leaves_the_process_as_it_found_it():
    xval.check(Lock, instance(nodes=2))  # Loads xval's own modules.
    before = surroundings()
    with ThreadPoolExecutor(2) as pool:
        counts = pool.map(lambda n: xval.check(Lock, instance(nodes=n)).states, [2, 3, 2, 3])
        assert list(counts) == [9, 27, 9, 27]
    assert surroundings() == before


@pytest.mark.parametrize("engine", ["explorer", "python"])
def test_it_works_after_an_interrupt(engine, press_ctrl_c_soon):
    press_ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        xval.check(Endless, engine=engine, max_states=10**9)
    assert xval.check(Lock, engine=engine)


def test_it_works_after_a_command_that_was_interrupted(tmp_path, press_ctrl_c_soon):
    path = tmp_path / "endless.py"
    path.write_text(f"from xval import *\n{inspect.getsource(Endless)}")
    press_ctrl_c_soon()
    arguments = ["run", str(path), "--only", "tlc", "--max-states", str(10**9)]
    assert "interrupted" in CliRunner().invoke(main, arguments).output
    assert xval.check(Lock, engine="tlc")


def test_a_type_checker_sees_the_callers_class(tmp_path):
    script = tmp_path / "typed.py"
    script.write_text(
        "import xval\nfrom tests.xval.api.lock import Lock\nfrom xval import Machine\n"
        "trace = xval.check(Lock).claims['x'].trace\n"
        "assert trace\nreveal_type(trace.states[0].inside)\n"
        "reveal_type(Machine(Lock).initial_states())\n"
    )
    said, _, status = mypy.api.run([str(script), "--explicit-package-bases"])
    assert status == 0 and "set[" in said and "list[tests.xval.api.lock.Lock]" in said
