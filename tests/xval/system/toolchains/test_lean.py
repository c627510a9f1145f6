import io
import json
import stat
import zipfile
from pathlib import Path

import pytest

from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.toolchains import conda_lean, find_lean, lean, store


@pytest.fixture
def no_lean(mirror, cold_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("ELAN_HOME", str(tmp_path))
    monkeypatch.setattr(store, "this_platform", lambda: "linux-x86_64")
    monkeypatch.setattr(lean, "RELEASES", mirror.url)
    monkeypatch.setattr(conda_lean, "CHANNEL", f"{mirror.url}/conda")


def publish(mirror, version, digest=None):
    """A release in the shape of the official ones, whose `lake` is a link to its `lean`."""
    name = f"lean-{version}-linux"
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as contents:
        for program, mode, text in [
            ("lean", stat.S_IFREG, "#!/bin/sh\necho released\n"),
            ("lake", stat.S_IFLNK, "lean"),
        ]:
            member = zipfile.ZipInfo(f"{name}/bin/{program}")
            member.external_attr = (mode | 0o755) << 16
            contents.writestr(member, text)
    file = mirror.offer(f"{name}.zip", archive.getvalue())
    asset = {
        "name": file.filename,
        "browser_download_url": file.url,
        "digest": f"sha256:{digest or file.sha256}",
    }
    mirror.offer(f"v{version}", json.dumps({"assets": [asset]}).encode())


def test_the_installed_lean_runs():
    toolchain = find_lean(f"{lean.DEFAULT_TOOLCHAIN}\n")
    finished = processes.run([toolchain.program("lean"), "--version"], limits=Limits())
    assert f"version {toolchain.version}," in finished.output


def test_the_installed_lean_can_fork_while_its_threads_open_files():
    script = Path(__file__).with_name("Fork.lean")
    command = [find_lean(lean.DEFAULT_TOOLCHAIN).program("lean"), "--run", script]
    assert processes.run(command, limits=Limits(seconds=180)).output == "spawned\n"


def test_an_official_release_is_installed_once(no_lean, mirror):
    publish(mirror, "4.33.1")
    assert lean.installed_lean(lean.DEFAULT_TOOLCHAIN) is None
    toolchain = find_lean(lean.DEFAULT_TOOLCHAIN)
    assert toolchain.version == "4.33.1"
    assert processes.run([toolchain.program("lake")], limits=Limits()).output == "released\n"
    assert find_lean(lean.DEFAULT_TOOLCHAIN) == toolchain
    assert len(mirror.requests) == 2


def test_a_release_with_the_wrong_hash_never_falls_back(no_lean, mirror):
    publish(mirror, "4.33.1", digest="0" * 64)
    with pytest.raises(Incomplete, match="not the expected 000"):
        find_lean(lean.DEFAULT_TOOLCHAIN)
    assert not any("conda" in path for path in mirror.requests)


@pytest.mark.parametrize(
    ("wanted", "tries_conda"),
    [("v4.33.1", True), ("v4.9.0", False), ("nightly-2026-01-01", False), ("../../x", False)],
)
def test_conda_stands_in_only_for_its_own_series(no_lean, mirror, wanted, tries_conda):
    with pytest.raises(Incomplete, match="elan toolchain install"):
        find_lean(f"leanprover/lean4:{wanted}")
    assert any("conda" in path for path in mirror.requests) == tries_conda
