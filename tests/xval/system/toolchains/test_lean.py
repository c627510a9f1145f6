import hashlib
import io
import json
import tarfile
import zipfile
from pathlib import Path

import pytest
import zstandard
from click.testing import CliRunner

from xval.cli import doctor
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.toolchains import conda_lean, lean, lean_releases
from xval.system.toolchains.lean import DEFAULT_TOOLCHAIN, find_lean, install_lean, installed_lean


def packed(top, says):
    """A toolchain as a .tar.zst file. Its `lake` is a link to its `lean`."""
    script = f"#!/bin/sh\necho {says}\n".encode()
    program, link = tarfile.TarInfo(f"{top}bin/lean"), tarfile.TarInfo(f"{top}bin/lake")
    program.size, program.mode = len(script), 0o555
    link.type, link.linkname = tarfile.SYMTYPE, "lean"
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as contents:
        contents.addfile(program, io.BytesIO(script))
        contents.addfile(link)
    return zstandard.compress(archive.getvalue())


def publish(mirror, version, digest=None):
    """A release, and what GitHub's API says of it."""
    name = f"lean-{version}-linux"
    file = mirror.offer(f"v{version}/{name}.tar.zst", packed(f"{name}/", "released"))
    asset = {"name": file.filename, "digest": f"sha256:{digest or file.sha256}"}
    mirror.offer(f"api/v{version}", json.dumps({"assets": [asset]}).encode())
    return file


@pytest.fixture
def no_lean(mirror, cold_cache, tmp_path, monkeypatch):
    """A bare machine. The mirror has the default release, and conda-forge's build."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("ELAN_HOME", str(tmp_path))
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    for module in (lean, lean_releases, conda_lean):
        monkeypatch.setattr(module, "this_platform", lambda: "linux-x86_64")
    monkeypatch.setattr(lean_releases, "DOWNLOADS", mirror.url)
    monkeypatch.setattr(lean_releases, "API", f"{mirror.url}/api")
    monkeypatch.setitem(lean_releases.HASHES, "lean-4.33.1-linux", publish(mirror, "4.33.1").sha256)
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as contents:
        contents.writestr("pkg-lean4.tar.zst", packed("", "conda"))
    mirror.offer("conda/lean4.conda", package.getvalue())
    monkeypatch.setattr(conda_lean, "CHANNEL", f"{mirror.url}/conda")
    sha256 = hashlib.sha256(package.getvalue()).hexdigest()
    monkeypatch.setattr(conda_lean, "PACKAGES", {"lean4": sha256})


def says(toolchain):
    return processes.run([toolchain.program("lake")], limits=Limits()).output.strip()


def asked_conda(mirror):
    return any("conda" in path for path in mirror.requests)


def test_the_installed_lean_runs():
    toolchain = find_lean(f"{DEFAULT_TOOLCHAIN}\n")
    finished = processes.run([toolchain.program("lean"), "--version"], limits=Limits())
    assert f"version {toolchain.version}," in finished.output


def test_the_installed_lean_can_fork_while_its_threads_open_files():
    script = Path(__file__).with_name("Fork.lean")
    command = [find_lean(DEFAULT_TOOLCHAIN).program("lean"), "--run", script]
    assert processes.run(command, limits=Limits(seconds=180)).output == "spawned\n"


def test_the_default_release_is_pinned_for_every_platform():
    version = DEFAULT_TOOLCHAIN.rpartition("v")[2]
    names = {f"lean-{version}-{platform}" for platform in lean_releases.PLATFORMS.values()}
    assert set(lean_releases.HASHES) == names


def test_the_default_release_is_installed_once_and_without_the_api(no_lean, mirror):
    assert installed_lean(DEFAULT_TOOLCHAIN) is None
    toolchain = find_lean(DEFAULT_TOOLCHAIN)
    assert (toolchain.version, says(toolchain)) == ("4.33.1", "released")
    assert find_lean(DEFAULT_TOOLCHAIN) == toolchain
    assert mirror.requests == ["/v4.33.1/lean-4.33.1-linux.tar.zst"]


def test_only_the_api_is_given_the_token(no_lean, mirror, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "made-up\n")
    publish(mirror, "4.34.0")
    assert says(find_lean("v4.34.0")) == "released"
    assert [it.get("Authorization") for it in mirror.headers] == ["Bearer made-up", None]
    mirror.faults = [401]
    with pytest.raises(Incomplete, match="does not accept GITHUB_TOKEN"):
        find_lean("v4.33.2")


def test_the_apis_limit_never_falls_back(no_lean, mirror):
    mirror.faults, mirror.fault_headers = [403], {"x-ratelimit-remaining": 0}
    with pytest.raises(Incomplete, match="or set GITHUB_TOKEN"):
        find_lean("v4.33.2")
    assert mirror.requests == ["/api/v4.33.2"]


def test_a_busy_server_never_falls_back(no_lean, mirror):
    mirror.faults = [503] * 3
    with pytest.raises(Incomplete, match="Try again later"):
        find_lean(DEFAULT_TOOLCHAIN)
    assert says(find_lean(DEFAULT_TOOLCHAIN)) == "released"
    assert not asked_conda(mirror)


def test_a_release_with_the_wrong_hash_never_falls_back(no_lean, mirror):
    publish(mirror, "4.33.2", digest="0" * 64)
    with pytest.raises(Incomplete, match="not the expected 000"):
        find_lean("v4.33.2")
    assert not asked_conda(mirror)


def test_an_older_release_in_the_cache_is_no_fallback(no_lean, mirror):
    publish(mirror, "4.33.0")
    assert says(find_lean("v4.33.0")) == "released"
    assert find_lean(DEFAULT_TOOLCHAIN).version == "4.33.1"


def test_the_fallback_serves_until_doctor_can_replace_it(no_lean, mirror, closed_port, monkeypatch):
    monkeypatch.setattr(doctor, "_describe_java", lambda install: "")
    monkeypatch.setattr(doctor, "_describe_tlc", lambda install: "")
    monkeypatch.setattr(lean_releases, "DOWNLOADS", closed_port)
    fallback = find_lean(DEFAULT_TOOLCHAIN)
    assert (fallback.version, says(fallback)) == ("4.33.0", "conda")
    assert install_lean(DEFAULT_TOOLCHAIN) == fallback

    monkeypatch.setattr(lean_releases, "DOWNLOADS", mirror.url)
    assert "a fallback" in CliRunner().invoke(doctor.command).stdout
    assert find_lean(DEFAULT_TOOLCHAIN) == fallback
    assert "a fallback" not in CliRunner().invoke(doctor.command, ["--install"]).stdout
    assert says(find_lean(DEFAULT_TOOLCHAIN)) == "released"
    assert not fallback.bin_dir.exists()


@pytest.mark.parametrize("wanted", ["v4.9.0", "nightly-2026-01-01", "../../x"])
def test_conda_stands_in_only_for_its_own_series(no_lean, mirror, wanted):
    with pytest.raises(Incomplete, match="elan toolchain install"):
        find_lean(f"leanprover/lean4:{wanted}")
    assert not asked_conda(mirror)


def test_elan_installs_only_when_that_is_asked_and_said(no_lean, mirror, elan, capsys):
    assert installed_lean(DEFAULT_TOOLCHAIN) is None
    assert elan.installed() == []
    assert find_lean(DEFAULT_TOOLCHAIN) == installed_lean(DEFAULT_TOOLCHAIN)
    assert (elan.installed(), mirror.requests) == ([DEFAULT_TOOLCHAIN], [])
    assert capsys.readouterr().err.count("with elan") == 1


def test_if_elan_fails_the_release_is_downloaded(no_lean, elan, capsys):
    elan.go_offline()
    assert says(find_lean(DEFAULT_TOOLCHAIN)) == "released"
    assert "elan could not install it" in capsys.readouterr().err
