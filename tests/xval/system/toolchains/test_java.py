import pytest

from tests.xval.engines.tlc.models import CYCLE, check
from xval.engines.tlc import Passed, choose_runner
from xval.system.errors import Incomplete
from xval.system.files import cache_dir
from xval.system.toolchains import find_java, store


@pytest.fixture
def only_old_java(tmp_path, monkeypatch):
    (tmp_path / "java").write_text("#!/bin/sh\necho 'openjdk version \"1.8.0_402\"'\n")
    (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)


def test_tlc_runs_on_the_java_that_xval_installs(only_old_java):
    assert find_java().path.is_relative_to(cache_dir())
    assert check(choose_runner("local"), CYCLE) == Passed(3, 4, 1, [])


def test_an_unknown_platform_gives_the_remedy(only_old_java, cold_cache, monkeypatch):
    monkeypatch.setattr(store, "this_platform", lambda: "linux-riscv64")
    with pytest.raises(Incomplete, match=r"no build for linux-riscv64\. Install Java 11 or later"):
        find_java()
