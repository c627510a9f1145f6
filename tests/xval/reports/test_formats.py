import json
import re
from html import unescape
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt

from tests.xval.reports.schema import SHIPPED, implied_schema
from tests.xval.reports.support import HOSTILE, row_of, trace_of
from xval.reports import annotations, html, itf, junit, markdown
from xval.reports.terminal import printable


def test_a_run_writes_what_its_json_report_implies(failed_run, report):
    root, done = failed_run
    for name, writer in {"html": html, "junit": junit, "markdown": markdown}.items():
        assert (root / "out" / name).read_bytes().decode() == writer.render(report)
    assert {it.name: it.read_text() for it in (root / "out" / "itf").iterdir()} == itf.files(report)
    assert (root / "out" / "summary").read_text("utf-8") == markdown.render(report)
    assert "::error file=project/specs/dial.py," in done.stderr


def test_the_shipped_schema_follows_the_types():
    shipped = json.loads(SHIPPED.read_text("utf-8"))
    Draft202012Validator.check_schema(shipped)
    assert shipped == implied_schema(), "run python -m tests.xval.reports.schema"


@pytest.mark.parametrize("name", ["report", "full_report"])
def test_the_schema_accepts_reports_and_refuses_a_wrong_one(request, name):
    report = request.getfixturevalue(name)
    validator = Draft202012Validator(json.loads(SHIPPED.read_text("utf-8")))
    validator.validate(report)
    row_of(report, "never_lost")["tlc"]["status"] = "fine"
    assert not validator.is_valid(report)


def cases_of(report):
    root = ElementTree.fromstring(junit.render(report).encode())
    return root, {(it.get("classname"), it.get("name")): it for it in root.iter("testcase")}


def outcome(case):
    return next((it.tag for it in case if it.tag != "system-out"), "passed")


def test_junit_passes_only_what_ran_and_held(full_report):
    root, cases = cases_of(full_report)
    expected = {
        ("xval", "verdict of the stages that ran"): "failure",
        ("xval", "hashes stage"): "skipped",
        ("xval", "cross stage"): "error",
        ("relay", "never_lost (bounded check)"): "passed",
        ("relay", "never_lost (Lean proof)"): "passed",
        ("relay", "never_lost (upstream proof)"): "skipped",
        ("relay", "one_holder (bounded check)"): "failure",
        ("relay", "one_holder (Lean proof)"): "failure",
        ("relay", "handed_over (Lean proof)"): "error",
        ("dial", "below_three (Lean proof)"): "skipped",
    }
    assert {key: outcome(cases[key]) for key in expected} == expected
    found = [outcome(it) for it in cases.values()]
    totals = [len(found), *map(found.count, ("failure", "error", "skipped"))]
    assert [int(root.get(it)) for it in ("tests", "failures", "errors", "skipped")] == totals
    assert "panic()" in cases["relay", "one_holder (bounded check)"].find("failure").text
    assert "Safety.lean:7: unsolved goals" in cases["xval", "lean stage"].find("failure").text


def test_junit_keeps_text_as_text(hostile_report):
    _, cases = cases_of(hostile_report)
    text = printable(HOSTILE)
    case = cases[f"relay{text}", f"handed_over{text} (Lean proof)"]
    assert case.find("error").text == f"incomplete: out of time{text}"


def as_html(report):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser.render(markdown.render(report).encode().decode())


def rows_of(page):
    rows = re.findall(r"<tr>(.*?)</tr>", page, re.DOTALL)
    return [[unescape(it) for it in re.findall(r"<t[hd]>(.*?)</t[hd]>", row)] for row in rows]


def test_markdown_keeps_the_kinds_of_evidence_apart(full_report):
    page = as_html(full_report)
    rows = {
        row[0]: [it.split("<br>")[0].split(" ", 1)[-1] for it in row[1:]] for row in rows_of(page)
    }
    assert rows["never_lost"] == ["checked", "proved", "not checked"]
    assert rows["one_holder"] == ["failed", "proof broken", "not checked"]
    assert rows_of(page)[1] == ["➖ not checked", "❌ fail", "❌ fail", "⚠️ incomplete"]
    assert rows["handed_over"] == ["shown", "incomplete", "not checked"]
    assert ["nodes=3", "Lean", "27", "66", "a sample"] in rows_of(page)
    assert "specs/relay.py:62: one_holder failed" in page
    assert "panic()" in page
    assert "for all sizes; assuming Moving; axioms: propext" in page


def test_markdown_keeps_text_as_text(hostile_report):
    page = as_html(hostile_report)
    own = "h2 h3 p strong table thead tbody tr th td br sub pre code details summary"
    assert set(re.findall(r"<(\w+|!)", page)) == set(own.split())
    assert page.count("<details>") == page.count("</details>")
    assert page.count("<strong>") == len(hostile_report["findings"]) + 4 + 2
    text = " ".join(printable(HOSTILE).split())
    row = next(it for it in rows_of(page) if it[0] == f"handed_over {text}")
    assert row[2] == f"⚠️ incomplete<br><sub>out of time {text}</sub>"


def test_a_huge_summary_is_cut_to_what_github_takes(report):
    finding = {"verdict": "fail", "message": "long\n" + "x" * 100_000, "stage": "lean"}
    report["findings"] = [finding] * 200
    text = markdown.render(report)
    assert len(text.encode()) < 2**20
    assert "And 179 more" in text


def test_a_shard_says_that_it_is_one(report):
    report["shard"] = {"index": 2, "count": 3}
    assert all("shard 2/3 only" in it.render(report) for it in (html, junit, markdown))


@pytest.mark.parametrize(("prefix", "folder"), [("", ""), (".", ""), ("a/b/", "a/b/")])
def test_annotations_are_on_the_line_of_the_claim(failed_run, full_report, prefix, folder):
    lines = annotations.render(full_report, prefix).splitlines()
    first = re.match(
        rf"::error file={folder}specs/dial.py,line=(\d+),title=xval tlc fail::", lines[0]
    )
    source = (failed_run[0] / "specs" / "dial.py").read_text().splitlines()
    assert "below_three" in "".join(source[int(first[1]) - 1 :][:2])
    assert "below_three failed" in lines[0]
    assert lines[0].count("turn()") == 3
    assert lines[4:] == [
        f"::error file={folder}specs/lean/Relay/Safety.lean,line=7,title=xval lean fail"
        "::unsolved goals%0A⊢ False",
        "::warning title=xval cross incomplete::Lean hit the time limit",
    ]


def test_annotations_keep_text_as_text(hostile_report):
    lines = annotations.render(hostile_report, "").encode().decode().splitlines()
    assert len(lines) == 6
    _, command, message = lines[4].split("::", 2)
    properties = dict(it.split("=", 1) for it in command.removeprefix("error ").split(","))
    assert list(properties) == ["file", "line", "title"]
    assert unquote(properties["file"]).endswith(printable(HOSTILE))
    assert unquote(message).startswith(f"unsolved goals\n⊢ False{printable(HOSTILE)}")


def from_itf(value):
    """Reads the expressions of ADR-015, and nothing else."""
    match value:
        case bool() | str():
            return value
        case list():
            return [from_itf(it) for it in value]
        case {"#bigint": str(digits), **rest} if not rest and re.fullmatch(r"-?[0-9]+", digits):
            return int(digits)
        case {"#tup": list(items), **rest} if not rest:
            return tuple(map(from_itf, items))
        case {"#set": list(items), **rest} if not rest:
            return sorted(map(from_itf, items), key=repr)
        case {"#map": list(pairs), **rest} if not rest:
            return {from_itf(key): from_itf(it) for key, it in pairs}
        case dict() if not any(key.startswith("#") for key in value):
            return {key: from_itf(it) for key, it in value.items()}
    raise AssertionError(f"{value!r} is not ITF")


def read_itf(text):
    trace = json.loads(text)
    assert {"vars", "states"} <= set(trace) <= {"#meta", "params", "vars", "states", "loop"}
    for index, state in enumerate(trace["states"]):
        assert state.pop("#meta")["index"] == index
        assert list(state) == trace["vars"]
    return list(map(from_itf, trace["states"])), trace.get("loop")


def test_itf_has_each_trace_with_its_values_and_loop(report):
    traces = {name: read_itf(text) for name, text in itf.files(report).items()}
    assert len(traces) == 5
    states, loop = traces["relay-one_holder.itf.json"]
    assert loop is None
    assert states[0] == {
        "holds": {0: True, 1: False, 2: False},
        "wire": [],
        "alarm": {"tag": "None", "value": ()},
    }
    assert states[2]["alarm"] == {"tag": "Some", "value": 0}
    assert {"to": 0} in states[2]["wire"]
    states, loop = traces["dial-returns_to_zero.itf.json"]
    assert [it["position"] for it in states] == [0, 1, 2, 3, 1]
    assert loop == 1


def test_itf_names_are_plain_and_never_collide(report):
    names = {"one_holder": "../Same", "last_is_served": "..\\same", "handed_over": "é" * 300}
    other = trace_of(report, "below_three") | {"instance": "another"}
    report["findings"] = [{"verdict": "fail", "message": HOSTILE, "trace": other}]
    for old, new in names.items():
        row_of(report, old)["name"] = new
    files = itf.files(report)
    assert len({name.casefold() for name in files}) == 6
    for name, text in files.items():
        assert re.fullmatch(r"\w[\w-]*\.itf\.json", name)
        assert len(name.encode()) < 255
        assert text.isascii()
