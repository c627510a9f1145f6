"""A string that is compared with the state, and that the state can never hold."""

from textwrap import indent

import pytest

from translator.errors import SpecError
from translator.frontend.compiler import compile_spec

POST = """\
from dataclasses import dataclass
from xval import *

AFTER = {"idle": "waiting", "waiting": "idle"}
CAREFUL = True

@dataclass(frozen=True)
class Msg:
    kind: str
    text: str

class Post(Spec):
    nodes: Nodes[Node] = parameter(2)
    greeting: str = parameter("hello")
    phase: dict[Node, str]
    role: str | None
    sent: set[Msg]
    log: list[tuple[str, int]]
    counts: dict[str, int]
    flags: set[str]

    def at(self, i: Node, phase: str) -> bool:
        return self.phase[i] == phase

    @initial
    def start(self) -> None:
        self.phase = {i: "idle" for i in self.nodes}
        self.role, self.sent, self.log, self.counts, self.flags = None, set(), [], {}, set()

    @action(kind=lambda self: ["ping", "pong"])
    def send(self, i: Node, kind: str) -> None:
        require(self.at(i, "idle"))
        self.phase[i] = AFTER[self.phase[i]]
        self.sent.add(Msg(kind, self.greeting))
        self.role = "leader" if CAREFUL else "rogue"

    @action(m=lambda self: self.sent)
    def receive(self, m: Msg) -> None:
        for k in range(1):
            self.log = [(m.kind, k)]
        self.counts[m.kind] = 1

    @invariant
    def claim(self, i: Node) -> bool:
"""


def claiming(write, body):
    return compile_spec(write(POST + indent(body, " " * 8) + "\n"))


@pytest.mark.parametrize(
    ("body", "string"),
    [
        ('return self.phase[i] != "wating"', "wating"),
        ('return "Waiting" not in self.phase.values()', "Waiting"),
        ('return self.phase[i] not in ("idle", "wating")', "wating"),
        ('return set(self.phase.values()).isdisjoint({"wating"})', "wating"),
        ('return not self.at(i, "wating")', "wating"),
        ('return self.phase[i] != "leader"', "leader"),
        ('return self.role != "leeder"', "leeder"),
        ('return all(m.kind != "pang" for m in self.sent)', "pang"),
        ('return Msg("pang", "hi") not in self.sent', "pang"),
        ('return self.log.count(("pang", 0)) == 0', "pang"),
        ('return self.counts.get("pang", 0) == 0', "pang"),
        ('return "crashed" not in self.flags', "crashed"),
        ('wanted = "wating"\nreturn self.phase[i] != wanted', "wating"),
        ('match self.phase[i]:\n case "wating":\n  return False\nreturn True', "wating"),
    ],
)
def test_is_refused_at_its_line(body, string, write):
    with pytest.raises(SpecError, match=f"'{string}' is compared with") as caught:
        claiming(write, body)
    lines = (POST + body).splitlines()
    assert caught.value.location.line > POST.count("\n")
    assert string in lines[caught.value.location.line - 1]


def test_in_a_guard(write):
    source = POST.replace('self.at(i, "idle")', 'self.at(i, "idel")') + "        return True\n"
    with pytest.raises(
        SpecError, match=r"'idel' is compared with.*\n.*\n.*\n  Did you mean idle\?"
    ):
        compile_spec(write(source))


@pytest.mark.parametrize(
    "body",
    [
        'return self.phase[i] in ("idle", "waiting")',
        'return self.role != "rogue"',
        'return all(m.text != "goodbye" for m in self.sent)',
        'return self.greeting != "goodbye"',
        'return ("pong", 0) not in self.log and "ping" in self.counts',
        "return bool(self.phase[i])",
        'return "a" != "b"',
    ],
)
def test_string_that_may_be_stored(body, write):
    assert claiming(write, body)


def test_subclass_that_no_longer_stores_it(write):
    mended = """
class Mended(Post):
    @action
    def send(self, i: Node) -> None:
        require(self.at(i, "idle"))
"""
    assert compile_spec(write(f'{POST}        return self.role != "leader"\n{mended}'))


def test_code_that_a_program_wrote_is_taken_as_it_is(write):
    source = f'{POST}        return self.role != "leeder"\n'
    assert compile_spec(write(source), check_slips=False)
