"""What everyday Python means where it fails. `tests/translator/everyday.py` has what succeeds."""

import pytest

import xval
from tests.translator.frontend.demo import DEMO, appended
from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from translator.ir.datatypes import TableType
from xval.engines.search import labelled_graph
from xval.system.limits import Limits


def faults(path):
    spec = compile_spec(path)
    return [
        labelled_graph(spec, spec.instances[0], engine=engine, limits=Limits()).survey.fault
        for engine in ("python", "explorer")
    ]


def checked(write, source):
    names = {"__name__": "demo"}
    exec(compile(source, str(write(source)), "exec"), names)
    return xval.check(names["Demo"]), names


def test_every_mistake_is_reported_once_with_a_caret(write):
    source = DEMO.replace("    log: list[int]\n", "    log: list[float]\n") + (
        "        total = self.cuont + 1\n"
        "        self.count = total + len(self.log)\n"
        "        if self.leader > 'x':\n"
        "            self.ready.append(i)\n"
        "    @invariant\n"
        "    def safe(self, j) -> bool:\n"
        "        return self.mode[j] == Mode.bsy or lmit\n"
        "    @action(k=[1, 2])\n"
        "    def other(self, k: int) -> None:\n"
        "        self.count = k / 2\n"
        "    def forgotten(self) -> bool:\n"
        "        return False\n"
    )
    with pytest.raises(SpecError) as caught:
        compile_spec(write(source))
    errors = [caught.value, *caught.value.others]
    marked = [
        line[carets.index("^") : len(carets)] for line, carets in (it.excerpt for it in errors)
    ]
    assert marked == [
        *("log: list[float]", "self.cuont", "self.leader", "self.ready.append(i)", "j", "k / 2"),
        "def forgotten(self) -> bool:",
    ]
    assert all(it.advice and it.problem in str(caught.value) for it in errors)


@pytest.mark.parametrize("header", ["", "from __future__ import annotations\n"])
@pytest.mark.parametrize(
    "line",
    [
        "    count: int",
        "    value: int",
        "    def step(self, i: Node) -> None:",
        "    def is_idle(self, i: Node) -> bool:",
    ],
)
def test_a_misspelt_annotation(header, line, write):
    """Python 3.14 evaluates annotations late, as the import from __future__ makes any do."""
    wrong = line.replace("int", "Itn").replace("None", "Itn").replace("bool", "Itn")
    source = header + DEMO.replace(f"{line}\n", f"{wrong}\n")
    with pytest.raises(SpecError, match="name 'Itn' is not defined") as caught:
        compile_spec(write(source))
    assert source.splitlines()[caught.value.location.line - 1] == wrong
    assert not caught.value.others


@pytest.mark.parametrize(
    "code",
    [
        "self.leader = i + 1",
        "self.leader = i - 1; require(i > 0)",
        "self.sent.add(Msg(2, 0))",
        "self.count = max({Msg(i, 1), Msg(i, 2)}, key=lambda m: m.sender).value",
        "self.count = next(k for k in {1, 2, 3} if k > 1)",
    ],
)
def test_every_engine_makes_the_checks_that_python_lacks(code, write):
    python, explorer = faults(write(appended(code, 2)))
    assert python and explorer
    assert len(python.steps) == len(explorer.steps)


def test_a_failed_check_is_explained(write):
    source = appended("self.leader = i + 1", 2)
    result, _ = checked(write, source)
    assert result.verdict == "fail"
    said = f":{len(source.splitlines())}: step fails a check: an int stands for a Node here"
    assert said in str(result)


def test_a_tie_does_not_matter_in_fields_that_are_not_read(write):
    code = "self.sent.add(Msg(i, 1))\nbest = max(self.sent, key=lambda m: m.value)\n"
    code += "self.count = best.value"
    assert faults(write(appended(code, 2))) == [None, None]


def test_a_failed_assert_makes_its_claim_false(write):
    claim = "@invariant\ndef few(self):\n    assert len(self.ready) < 2, f'{self.ready} are ready'"
    result, _ = checked(write, appended(claim, 1))
    assert len(result.claims["few"].trace.steps) == 2
    assert "len(self.ready) < 2 is False" in str(result)
    assert result.claims["no_step_raises"].verdict != "fail"


def test_print_is_quiet_in_a_check_but_not_elsewhere(write, capsys):
    source = appended("print('stepping', i)\nassert len(self.ready) < 2", 2)
    result, names = checked(write, source + "def _greet():\n    print('hello')\n")
    names["_greet"]()
    assert result.verdict == "fail"
    assert capsys.readouterr().out == "hello\n"


def test_a_partial_local_leaves_other_dicts_whole(write):
    code = "some: dict[Node, Mode] = {}\nsome[i] = Mode.busy\nself.mode.update(some)"
    variables = {it.name: it.type for it in compile_spec(write(appended(code, 2))).variables}
    assert isinstance(variables["mode"], TableType)
