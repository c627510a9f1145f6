"""A constant or a class means what CPython makes of it, wherever it is written, or is refused."""

import sys

import pytest

from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from xval.engines.search import labelled_graph
from xval.system.limits import Limits

IMPORTS = """\
import abc, collections
from dataclasses import InitVar, dataclass, field
from enum import Enum, EnumMeta, IntEnum, StrEnum
from xval import Spec, action, initial
"""
TYPES = """
class Mode(Enum):
    idle = 1
    busy = 2
    working = 2

@dataclass(frozen=True)
class Msg:
    mode: Mode
    numbers: tuple[int, ...] = ()
"""
SPEC = """
class Asks(Spec):
    answer: bool

    @initial
    def start(self) -> None:
        self.answer = False

    @action
    def ask(self) -> None:
        self.answer = {}
"""


def asking(write, definitions, question):
    return compile_spec(write(f"{IMPORTS}{TYPES}{definitions}\n{SPEC.format(question)}"))


@pytest.mark.parametrize(
    ("value", "question", "problem"),
    [
        ("[(0, 1), [1, 1]]", "(1, 1) in C", "holds both a list and a tuple"),
        ("[[0, 1], (1, 1)]", "[1, 1] in C", "holds both a list and a tuple"),
        ("[{0}, [1]]", "{1} in C", "holds both a list and a set"),
        ("{0: {0}, 1: [1]}", "C[1] == {1}", "holds both a list and a set"),
        ("{Mode.idle, 'busy'}", "Mode.busy in C", "holds both a Mode and a str"),
        ("{Mode.idle: 0, 'busy': 1}", "Mode.busy in C", "holds both a Mode and a str"),
        ("[(0, Mode.idle), (1, 'busy')]", "(1, Mode.busy) in C", "holds both a Mode and a str"),
        ("[2, True]", "1 in C", "holds both a bool and an int"),
        ("[2, IntEnum('N', 'a').a]", "1 in C", "holds both a N and an int"),
        ("Msg('busy')", "C.mode == Mode.busy", "'busy' is not of type Mode"),
        ("[Msg(Mode.idle, [1])]", "C[0].numbers == (1,)", r"\[1\] is not of type tuple"),
        ("Msg(Mode.idle, (True,))", "C.numbers == (1,)", "True is not of type int"),
        ("[Msg(Mode.idle), (1, 2)]", "len(C) == 2", r"\(1, 2\) is not of type Msg"),
        ("collections.defaultdict(int, {1: 1})", "C[0] == 0", "may not behave as a plain dict"),
        ("collections.Counter([1])", "C[0] == 0", "may not behave as a plain dict"),
        ("[type('Text', (str,), {})('a')]", "'a' in C", "may not behave as a plain str"),
        ("zip([1], [2])", "(1, 2) in C", "is empty after its first use"),
        ("(k for k in [1])", "1 in C", "is empty after its first use"),
    ],
)
def test_constant_that_would_need_converting(value, question, problem, write):
    with pytest.raises(SpecError, match=problem):
        asking(write, f"C = {value}", question)


@pytest.mark.parametrize(
    ("value", "question"),
    [
        ("[(0, 'a'), (1, 'b')]", "(1, 'b') in C"),
        ("[(), (1,), (1, 2)]", "(1,) in C"),
        ("[set(), {1}]", "{1} in C"),
        ("({0, 1}, {1, 2})", "all(1 in quorum for quorum in C)"),
        ("{None, 1}", "1 in C"),
        ("{'a': [], 'b': [1]}", "C['b'] == [1]"),
        ("Msg(Mode.busy, (1, 2))", "C.numbers[1] == 2"),
        ("[Mode.working]", "Mode.busy in C and len(Mode) == 2"),
        ("StrEnum('Word', 'a b')", "C.a != C.b"),
    ],
)
def test_constant_that_is_taken_as_it_is(value, question, write):
    spec = asking(write, f"C = {value}", question)
    for engine in ("python", "explorer"):
        graph = labelled_graph(spec, spec.instances[0], engine=engine, limits=Limits())
        assert list(graph.states) == [(False,), (True,)]


RECORD = "@dataclass(frozen=True)\nclass C{}:\n    n: int{}\n"
ODD_CLASSES = {
    **{
        f"cannot define {name}": RECORD.format("", f"\n    def {name}(self, *_): return 0")
        for name in ("__post_init__", "__eq__", "__hash__", "__bool__", "__len__", "__new__")
    },
    "cannot define __init__": RECORD.format("", "\n    def __init__(self, n): ..."),
    "cannot define __ne__": "class B:\n    def __ne__(*_): ...\n" + RECORD.format("(B)", ""),
    "cannot define __getattribute__": RECORD.format("", "") + "C.__getattribute__ = lambda *_: 0",
    "compared and hashed as usual": RECORD.format("", " = field(compare=False)"),
    "both a field and a property": RECORD.format("", "\n    @property\n    def n(self): ..."),
    "from its fields alone": RECORD.format("", "\n    seed: InitVar[int] = 0"),
    "is abstract": RECORD.format("(abc.ABC)", "\n    @abc.abstractmethod\n    def f(self): ..."),
    "metaclass of C cannot define __call__": "class M(type):\n    def __call__(*_): ...\n"
    + RECORD.format("(metaclass=M)", ""),
}
ODD_ENUMS = {
    "an Enum cannot define __eq__": "class B:\n    def __eq__(*_): return False\n"
    "    __hash__ = object.__hash__\nclass C(B, Enum):\n    a = 1\n",
    "cannot define __iter__": "class M(EnumMeta):\n    def __iter__(cls): return iter(())\n"
    "class C(Enum, metaclass=M):\n    a = 1\n",
}


@pytest.mark.parametrize("is_installed", [False, True], ids=["beside", "installed"])
@pytest.mark.parametrize("problem", [*ODD_CLASSES, *ODD_ENUMS])
def test_class_that_does_more_than_hold_values(problem, is_installed, write, monkeypatch):
    source = IMPORTS + {**ODD_CLASSES, **ODD_ENUMS}[problem]
    module = write(source, "site/odd_types.py" if is_installed else "odd_types.py")
    monkeypatch.syspath_prepend(module.parent)
    question = "C(1).n == 1" if problem in ODD_CLASSES else "C.a in C"
    try:
        with pytest.raises(SpecError, match=problem):
            asking(write, "from odd_types import C", question)
    finally:
        sys.modules.pop("odd_types", None)


@pytest.mark.parametrize(
    "options", ["slots=True", "order=True", "kw_only=True", "unsafe_hash=True"]
)
def test_options_of_dataclass_that_change_nothing(options, write):
    record = RECORD.format("", " = 0\n    def __repr__(self): return 'C'")
    assert asking(write, record.replace("True", f"True, {options}"), "C(n=1).n == 1")
