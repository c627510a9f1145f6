from functools import partial

import pytest

from lean_bridge import Package
from xval.system import processes
from xval.system.files import cache_dir
from xval.system.limits import Limits
from xval.system.toolchains.lean import find_lean


@pytest.fixture(scope="session")
def toolchain():
    return find_lean("leanprover/lean4:v4.33.1")


@pytest.fixture(scope="session")
def package_at(toolchain):
    """Shares the user's cache, so that the audit is compiled once."""
    real_run = partial(processes.run, limits=Limits())
    return lambda root, run=real_run: Package(root, toolchain, run, cache_dir() / "lean-builds")
