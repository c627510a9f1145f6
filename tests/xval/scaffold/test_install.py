"""`xval init` from a wheel and from a git URL."""

import json
import zipfile

from tests.installing import Installed, copy_of_checkout, git
from xval.scaffold.workflow import source_of
from xval.system.files import cache_dir


def test_the_wheel_holds_every_file_of_the_packages_and_specs(from_wheel):
    checkout = from_wheel.source.parent / "checkout"
    wanted = set()
    for path in (it for it in checkout.rglob("*") if it.is_file() and ".lake" not in it.parts):
        name = path.relative_to(checkout).as_posix()
        if name.startswith(("specs/", "validation_snapshot")):
            wanted.add(f"xval/scaffold/mutexes/{name}")
        elif "/" in name:
            wanted.add(name)
    with zipfile.ZipFile(from_wheel.source) as wheel:
        held = {it for it in wheel.namelist() if ".dist-info/" not in it}
    assert held == {it for it in wanted if not it.endswith("lake-manifest.json")}
    assert {"xval/py.typed", "xval/engines/tlc/java/Launcher.class"} <= held


def test_the_installed_copy_is_the_one_that_runs(from_wheel, tmp_path):
    found = from_wheel.run(
        tmp_path, "python", "-c", "import translator; print(translator.__file__)"
    )
    assert found.startswith(str(from_wheel.packages))
    assert str(from_wheel.home) in (from_wheel.home / "bin" / "xval").read_text()


def test_the_mutexes_come_whole_from_a_wheel(from_wheel, tmp_path):
    from_wheel.run(tmp_path, "xval", "init", "my mutexes", "--mutexes")
    from_wheel.run(tmp_path / "my mutexes", "xval", "generate", "--check")
    from_wheel.run(tmp_path / "my mutexes", "xval", "audit")


def test_from_a_git_url_the_starter_passes_without_lean(tmp_path):
    checkout = copy_of_checkout(tmp_path / "checkout")
    for words in (["init"], ["add", "."], ["commit", "-m", "All"]):
        git(checkout, *words)
    installed = Installed(f"git+{checkout.as_uri()}", tmp_path / "venv")
    cache = tmp_path / "cache"
    (cache / "toolchains").mkdir(parents=True)
    for tool in (cache_dir() / "toolchains").glob("*"):
        if tool.is_dir() and not tool.name.startswith("lean"):
            (cache / "toolchains" / tool.name).symlink_to(tool)
    installed.run(tmp_path, "xval", "init", "new", XVAL_CACHE_DIR=str(cache))
    output = installed.run(
        tmp_path / "new/specs", "xval", "run", "--json", XVAL_CACHE_DIR=str(cache)
    )
    stages = json.loads(output)["stages"]
    assert stages == {"hashes": "pass", "tlc": "pass", "lean": "not checked", "cross": "pass"}
    assert not [*cache.glob("lean*"), *cache.glob("toolchains/lean*")]

    origin = next(installed.packages.glob("xval-*/direct_url.json")).read_text()
    hosted = origin.replace(checkout.as_uri(), "https://example.invalid/xval")
    commit = git(checkout, "rev-parse", "HEAD").strip()
    assert source_of(hosted) == f"git+https://example.invalid/xval@{commit}"
