from textwrap import dedent

import pytest

from tests.xval.engines.graph.support import load
from translator.frontend.compiler import compile_spec
from xval.engines.cpython import Machine
from xval.mutation.mutants import mutants_of

HEAD = """\
from dataclasses import dataclass
from enum import Enum
from xval import Spec, action, initial, invariant, require, transient, contract

class Light(Enum):
    ready = 1
    done = 2

@dataclass(frozen=True)
class Job:
    size: int

    @property
    def is_big(self) -> bool:
        return self.size > 7

class Machine(Spec):
    n: int
    light: Light
    word: str
    seen: set[int]

    @initial
    def start(self) -> None:
        self.n = 0
        self.light = Light.ready
        self.word = "a"
        self.seen = set()

"""


@pytest.fixture
def spec_with(tmp_path):
    def compile_with(members):
        body = "".join(f"    {line}\n" for line in dedent(members).splitlines())
        (tmp_path / "machine.py").write_text(HEAD + body)
        return compile_spec(tmp_path / "machine.py")

    return compile_with


def changes_in(spec, function):
    return {it.change for it in mutants_of(spec)[1] if it.function == function}


def compiled(spec, texts):
    return compile_spec(spec.location.path, texts[spec.location.path].encode())


def test_each_kind_of_change(spec_with):
    spec = spec_with('''
        @action(internal=True, k=lambda self: {x for x in self.seen if x})
        def step(self, k: int) -> None:
            """Left alone, as is the assert."""
            assert self.n < 100
            require(not self.seen or k < self.n)
            if self.light == Light.ready:
                self.n += max(k, self.n - 5)
            self.word = "b"
    ''')
    assert changes_in(spec, "step") == {
        "drop `x`",
        "drop `require(not self.seen or k < self.n)`",
        "drop `not self.seen`",
        "drop `k < self.n`",
        "`k < self.n` → `k <= self.n`",
        "`k < self.n` → `k > self.n`",
        "`not self.seen` → `self.seen`",
        "take `self.light == Light.ready` as True",
        "take `self.light == Light.ready` as False",
        "`self.light == Light.ready` → `self.light != Light.ready`",
        "`Light.ready` → `Light.done`",
        "drop `self.n += max(k, self.n - 5)`",
        "`self.n += max(k, self.n - 5)` → `self.n -= max(k, self.n - 5)`",
        "`max(k, self.n - 5)` → `min(k, self.n - 5)`",
        "`self.n - 5` → `self.n`",
        "`5` → `6`",
        "`5` → `4`",
        "drop `self.word = 'b'`",
        "`'b'` → `'a'`",
    }
    assert changes_in(spec, "start") == {
        "`0` → `1`",
        "`0` → `-1`",
        "`Light.ready` → `Light.done`",
        "`'a'` → `'b'`",
    }


@pytest.mark.parametrize(
    ("helper", "use"),
    [
        ("def ready(self) -> bool:\n    return self.n > 7", "self.ready()"),
        ("@property\ndef big(self) -> bool:\n    return self.n > 7", "self.big"),
        ("@invariant\ndef big(self):\n    return self.n > 7", "self.big()"),
        ("", "Job(self.n).is_big"),
    ],
)
def test_a_shared_helper_changes_for_steps_and_not_for_claims(spec_with, helper, use):
    spec = spec_with(
        f"{helper}\n"
        "@action\n"
        "def step(self) -> None:\n"
        f"    require({use})\n"
        "    self.light = Light.ready\n"
        "@invariant\n"
        "def claim(self) -> bool:\n"
        f"    return {use}\n"
    )
    (flipped,) = [it for it in mutants_of(spec)[1] if it.change.endswith("< 7`")]
    mutant = compiled(spec, flipped.texts)
    machine = Machine(mutant, mutant.instances[0])
    (start,) = machine.initial_states()
    assert len(machine.successors(start)) == 1
    assert not any(machine.holds(claim, start) for claim in mutant.claims)


@pytest.mark.parametrize(
    ("name", "helpers"),
    [
        ("raymond", {"may_request", "begin_event"}),
        ("ricart_agrawala", {"may_request", "active", "has_every_reply"}),
    ],
)
def test_only_steps_and_their_helpers_are_mutated(name, helpers):
    spec = load(name)
    unmutated, mutants = mutants_of(spec)
    steps = {it.name for it in (spec.initial, *spec.actions)}
    assert {it.function for it in mutants} == steps | helpers
    assert [it.name for it in compiled(spec, unmutated).claims] == [it.name for it in spec.claims]


def test_dropping_the_only_use_of_a_local_leaves_a_valid_spec():
    spec = load("ricart_agrawala")
    (dropped,) = [
        it for it in mutants_of(spec)[1] if it.function == "reply" and "drop `require" in it.change
    ]
    assert compiled(spec, dropped.texts).name == spec.name
