import errno

import pytest

from lean_bridge import ToolFailure
from xval.engines.lean import builds_at_once, lean_workspace
from xval.system.errors import Incomplete, UsageError
from xval.system.files import cache_dir
from xval.system.limits import Limits

FILES = {"lean-toolchain": b"\xef\xbb\xbfleanprover/lean4:v4.33.1\r\n", "lakefile.toml": b""}


def test_a_workspace_is_in_the_cache_and_mistakes_are_usage_errors():
    with (
        pytest.raises(UsageError, match="at least one"),
        lean_workspace(FILES, Limits()) as package,
    ):
        assert package.root.is_relative_to(cache_dir())
        package.build([])


@pytest.mark.parametrize("fault", [ToolFailure("no space"), OSError(errno.ENOSPC, "no space")])
def test_faults_are_incomplete(fault):
    with pytest.raises(Incomplete, match="no space"), lean_workspace(FILES, Limits()):
        raise fault


def test_the_time_limit_reaches_lake():
    with (
        pytest.raises(Incomplete, match="lake hit the time limit"),
        lean_workspace(FILES, Limits(seconds=0.001)) as package,
    ):
        package.build(["A"])


ALONE = b'#eval do IO.FS.createDir "busy"; IO.sleep 3000; IO.FS.removeDir "busy"\n'


def test_lake_starts_no_more_leans_than_the_memory_limit_holds():
    lakefile = b'name = "p"\n[[lean_lib]]\nname = "A"\n[[lean_lib]]\nname = "B"\n'
    files = FILES | {"lakefile.toml": lakefile, "A.lean": ALONE, "B.lean": ALONE}
    with lean_workspace(files, Limits(memory_mb=2000)) as package:
        assert sorted(package.build(["A", "B"], fresh=True).built) == ["A", "B"]


@pytest.mark.parametrize(
    ("chosen", "memory_mb", "expected"),
    [("", 4096, 4), ("", 100, 1), ("", 99_999, 16), ("2", 4096, 2), ("32", 4096, 4)],
)
def test_on_sixteen_cores(monkeypatch, chosen, memory_mb, expected):
    monkeypatch.setattr("xval.system.processes.cores", lambda: 16)
    monkeypatch.setenv("LEAN_NUM_THREADS", chosen)
    assert builds_at_once(Limits(memory_mb=memory_mb)) == expected
