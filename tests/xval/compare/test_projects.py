"""Hand-written models in a project, through the real command."""

import pytest

from tests.xval.compare.models import MUTEX, MUTEX_CONFIG
from xval.project.project import find_project
from xval.system.errors import UsageError

DECLARATION = 'spec = "lock"\nmodel = "Top.tla"\n[mapping]\nspec.count = "count"\n'
TOP = "---- MODULE Top ----\nEXTENDS Lock\n====\n"


@pytest.fixture
def declared(folder):
    folder.settings('lean = false\ncompare = ["models/lock.toml"]')
    folder.write("models/lock.toml", DECLARATION)
    folder.write("models/Top.tla", TOP)
    folder.write("models/Lock.tla", MUTEX)
    return folder


def test_declared_comparison_is_run_hashed_and_cached_by_all_that_it_reads(declared):
    first = declared.xval("run", "--only", "cross", "--json", expect=0).json
    assert {"models/lock.toml", "models/Top.tla", "models/Lock.tla"} <= first["sources"].keys()
    assert [(it["model"], it["verdict"]) for it in first["models"]] == [("models/Top.tla", "pass")]
    again = declared.xval("compare", "specs/lock.py", "models/lock.toml", "--json", expect=0)
    assert again.json["cached"]
    declared.edit("models/Lock.tla", {"count' = 1": "count' = 2"})
    changed = declared.xval("run", "--only", "cross", "--json", expect=1).json
    assert changed["stages"]["cross"] == "fail"


def test_command_takes_constants_a_mapping_and_an_instance(folder):
    folder.write("Lock.tla", MUTEX.replace("Nodes", "Clients").replace("Holders", "inside"))
    flags = ["--const", "Clients=spec.Node", "--map", "inside=spec.holders", "--set", "nodes=3"]
    ran = folder.xval("compare", "specs/lock.py", "Lock.tla", *flags, expect=0)
    assert "nodes=3: 4 states" in ran.out


def test_check_takes_a_module_but_no_option_that_is_for_a_spec(folder):
    folder.write("Lock.tla", MUTEX)
    assert "needs Lock.cfg beside it" in folder.xval("check", "Lock.tla", expect=2).err
    folder.write("Lock.cfg", MUTEX_CONFIG)
    assert "no deadlock: 3 states" in folder.xval("check", "Lock.tla", expect=0).out
    ran = folder.xval("check", "Lock.tla", "--set", "nodes=3", expect=2)
    assert "--set is for a Python spec" in ran.err


def test_module_with_a_config_is_checked_in_the_tlc_stage(folder):
    folder.write("specs/mine/Top.tla", TOP)
    folder.write("specs/mine/Lock.tla", MUTEX)
    folder.write("specs/mine/Top.cfg", MUTEX_CONFIG.replace("Small", "Free"))
    ran = folder.xval("snapshot", expect=1)
    assert "specs/mine/Top.tla: Free is violated" in ran.out


@pytest.mark.parametrize(
    ("declaration", "says"),
    [
        ('spec = "lock"', "the key model is missing"),
        ('spec = "lock"\nmodel = "Gone.tla"', "there is no file"),
        ('spec = "lock"\nmodel = "lock.toml"', "a .tla or a .lean file"),
        ('relation = "equal"\n' + DECLARATION, "relation must be one of same"),
        ("instances = []\n" + DECLARATION, "instances must be a list of tables"),
        ("maping = 1\n" + DECLARATION, "there is no key maping"),
        ('spec = "lock"\nmodel = "../../Outside.tla"', "outside the project"),
        ("spec = ", "cannot read"),
    ],
)
def test_bad_declaration_is_refused(declared, declaration, says):
    declared.write("../Outside.tla", MUTEX)
    declared.write("models/lock.toml", declaration)
    with pytest.raises(UsageError, match=says):
        find_project(declared.root).source_files()


def test_declaration_for_no_spec_is_refused(declared):
    declared.edit("models/lock.toml", {'"lock"': '"lok"'})
    assert "no spec lok. Did you mean lock?" in declared.xval("run", expect=2).err
