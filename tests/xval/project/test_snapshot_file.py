"""Reading and writing validation_snapshot.json."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from xval.project.project import SNAPSHOT, find_project
from xval.project.snapshot import read_snapshot, write_snapshot
from xval.system.errors import UsageError

STORED = (Path(__file__).parents[1] / "pipeline/snapshot-format-1.json").read_bytes()
MISSING = object()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_format_1_opens_whole_and_is_written_as_format_2(folder, encoding, line_end):
    folder.write(SNAPSHOT, STORED.decode().replace("\n", line_end).encode(encoding))
    project = find_project(folder.root)
    migrated = read_snapshot(project)
    write_snapshot(project, migrated)
    expected = json.loads(STORED) | {"format": 2}
    expected["upstream"]["files"] = {}
    for module in expected["upstream"]["modules"]:
        module["theorems"] = {claim: [name] for claim, name in module["theorems"].items()}
    assert project.snapshot.read_text() == json.dumps(expected, indent=2) + "\n"
    assert read_snapshot(project) == migrated


def test_the_bundled_record_names_only_claims_that_exist():
    project = find_project(Path(__file__).parent)
    claims = {spec.key: [it.name for it in spec.all_claims] for spec in project.load_specs()}
    for module in read_snapshot(project).upstream.modules:
        assert set(module.theorems) <= set(claims[module.spec])


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["format"], "1", "Expected `int`, got `str` at $.format"),
        (["sources", "specs/raymond.py"], 1, 'got `int` at $.sources["specs/raymond.py"]'),
        (["results", "raymond", "cross"], MISSING, 'field `cross` at $.results["raymond"]'),
        (
            ["results", "raymond", "claims", "mutual_exclusion_safety", "lean"],
            "prooved",
            '\'prooved\' at $.results["raymond"].claims["mutual_exclusion_safety"].lean',
        ),
        (["upstream", "commit"], 1, "got `int` at $.upstream.commit"),
        (["upstream", "modules"], [], "length >= 1 at $.upstream.modules"),
        (["upstream", "modules", 1, "spec"], MISSING, "field `spec` at $.upstream.modules[1]"),
        (
            ["upstream", "modules", 1, "theorems", "a.b"],
            None,
            'got `null` at $.upstream.modules[1].theorems["a.b"]',
        ),
    ],
)
def test_an_error_names_its_place(folder, path, value, message):
    data = json.loads(STORED)
    holder = reduce(getitem, path[:-1], data)
    if value is MISSING:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    folder.write(SNAPSHOT, json.dumps(data))
    with pytest.raises(UsageError) as raised:
        read_snapshot(find_project(folder.root))
    assert f"{message}. " in str(raised.value)


def test_a_merge_conflict_is_named_by_its_line(folder):
    folder.write(SNAPSHOT, STORED.replace(b'  "sources"', b'<<<<<<< HEAD\n  "sources"'))
    with pytest.raises(UsageError, match="line 3 column 1"):
        read_snapshot(find_project(folder.root))
