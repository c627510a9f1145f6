import errno

import pytest

from lean_bridge import ToolFailure
from xval.engines.lean import lean_workspace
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
