"""When Mathlib's build cache is asked for. Lake is a mock here, as Mathlib is a large download."""

import json
from pathlib import Path

import pytest

from lean_bridge import Package, Toolchain, ToolFailure
from xval.system.processes import Finished

MATHLIB = ".lake/packages/mathlib"


def lake_commands(root, dependency, cache_exit):
    (root / MATHLIB).mkdir(parents=True, exist_ok=True)
    for folder in (root, root / MATHLIB):
        (folder / "lakefile.toml").touch()
    manifest = {"packages": [{"name": dependency, "type": "git", "rev": "abc"}]}
    (root / "lake-manifest.json").write_text(json.dumps(manifest))
    answers = {
        "env": Finished(0, f"LEAN_PATH={root / MATHLIB}/lib:{root}/lib"),
        "exe": Finished(cache_exit, "no network"),
        "build": Finished(0, "✔ [1/1] Built P\nBuild completed successfully"),
    }
    commands = []

    def run(command, cwd, env):
        commands.append(" ".join(command[3:]))
        return answers[command[3]]

    package = Package(root, Toolchain(Path("/lean/bin"), "4.33.1"), run, root / ".cache")
    assert package.build(["P"]).verdict == "pass"
    return commands


def test_the_cache_is_got_before_the_build_of_a_package_that_needs_it(tmp_path):
    build = "build --wfail --verbose +P"
    assert lake_commands(tmp_path, "mathlib", 0) == ["env", "exe cache get", build]
    assert lake_commands(tmp_path, "batteries", 0) == ["env", build]


def test_without_the_cache_only_a_mathlib_that_is_built_will_do(tmp_path):
    with pytest.raises(ToolFailure, match="no network"):
        lake_commands(tmp_path, "mathlib", 1)
    (tmp_path / MATHLIB / "lib/Mathlib").mkdir(parents=True)
    assert lake_commands(tmp_path, "mathlib", 1)[-1].startswith("build")
