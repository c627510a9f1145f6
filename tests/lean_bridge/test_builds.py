"""Broken, stale and tampered builds, with real Lake."""

import shutil
from pathlib import Path

import pytest

from lean_bridge import BadRequest, Theorem, ToolFailure, workspace

LIBRARY = Path(".lake/build/lib/lean/P")
LAKEFILE = b'name = "p"\n[[lean_lib]]\nname = "P"\n'
FIRST = {
    "lakefile.toml": LAKEFILE,
    "P/Kept.lean": b"def answer := 42\ntheorem kept : answer = 42 := rfl\n",
    "P/Base.lean": b"theorem base : 1 = 1 := rfl\n",
    "P/User.lean": b"theorem user : 2 = 2 := rfl\n",
}
SECOND = FIRST | {
    "P/Base.lean": b"\ntheorem base : 1 = 2 := by decide\n",
    "P/User.lean": b"import P.Base\ntheorem user : 2 = 2 := rfl\n",
    "P/Unfinished.lean": b"theorem unfinished : False := sorry\n",
}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache with spaces")


@pytest.fixture(scope="module")
def first(package_at, toolchain, cache):
    """A folder where the first version is built."""
    with workspace(FIRST, toolchain, cache) as root:
        build = package_at(root).build(["P.Kept", "P.Base", "P.User"])
    assert (build.verdict, build.built) == ("pass", ("P.Base", "P.Kept", "P.User"))
    return root


@pytest.fixture
def copy(first, tmp_path):
    return shutil.copytree(first, tmp_path / "copy")


def written(root, name):
    return (root / LIBRARY / name).stat().st_mtime_ns


def test_a_broken_proof_hides_no_other_and_leaves_no_stale_one(package_at, toolchain, cache, first):
    with workspace(SECOND, toolchain, cache) as root:
        result = package_at(root).verify(
            ["P.Kept", "P.User", "P.Unfinished"],
            [Theorem(name) for name in ("kept", "base", "user", "unfinished")],
        )
    assert written(root, "Kept.olean") == written(first, "Kept.olean"), "it was built again"
    assert (root / LIBRARY / "User.olean").exists(), "the stale product is there to be ignored"
    assert result.verdict == "fail"
    assert result.modules == ("P.Kept", "P.Unfinished")
    assert result.failed_modules == ("P.Base", "P.Unfinished", "P.User")
    statuses = [theorem.status for theorem in result.theorems]
    assert statuses == ["proved", "unavailable", "unavailable", "forbidden_axioms"]
    error, warning = result.problems
    assert (error.file, error.line) == ("P/Base.lean", 2)
    assert "1 = 2\nis false" in error.message
    assert str(warning) == "P/Unfinished.lean:1:8: declaration uses `sorry`"


def test_a_swapped_product_is_rebuilt_and_others_are_left_alone(package_at, copy):
    genuine = (copy / LIBRARY / "Kept.olean").read_bytes()
    shutil.copyfile(copy / LIBRARY / "Base.olean", copy / LIBRARY / "Kept.olean")
    (copy / LIBRARY / "User.olean").write_bytes(b"damaged")
    package = package_at(copy)
    assert package.build(["P.Kept"]).verdict == "pass"
    assert (copy / LIBRARY / "Kept.olean").read_bytes() == genuine
    assert (copy / LIBRARY / "User.olean").read_bytes() == b"damaged"

    (copy / "Script.lean").write_text(
        'import P.Kept\ndef main (words : List String) := IO.println s!"{answer} {words}"\n'
    )
    finished = package.run_script(Path("Script.lean"), ["a b"])
    assert (finished.returncode, finished.output) == (0, "42 [a b]\n")


def test_a_fresh_build_reuses_nothing(package_at, first, copy):
    assert package_at(copy).build(["P.Kept"], fresh=True).verdict == "pass"
    assert written(copy, "Kept.olean") > written(first, "Kept.olean")


def test_an_import_with_no_source_is_stale(package_at, copy):
    (copy / "lakefile.toml").write_text('name = "p"\n[[lean_lib]]\nname = "Q"\n')
    (copy / "P/Base.lean").unlink()
    (copy / "Q.lean").write_text("import P.Base\ntheorem q : 1 = 1 := base\n")
    result = package_at(copy).verify(["Q"], [Theorem("q")], replay=False)
    assert (result.verdict, result.failed_modules, result.replayed) == ("fail", (), False)
    # On a kernel with holes, a third says that the missing source could not be examined.
    assert result.findings()[:2] == [
        "P.Base: is imported from a stale .olean that Lake did not build",
        "q may rest on a stale module",
    ]


def test_a_killed_lean_is_incomplete(package_at, copy):
    (copy / "P/Base.lean").write_text(
        '#eval do IO.Process.run {cmd := "sh", args := #["-c", "kill -9 $PPID"]}'
    )
    result = package_at(copy).verify(["P.Base"], [Theorem("base")])
    assert (result.verdict, result.theorems[0].status) == ("incomplete", "unavailable")
    assert result.crashes == ("Lean was killed by signal 9 while building P.Base",)


def test_a_build_stopped_at_a_limit_keeps_what_finished(package_at, first):
    real_run = package_at(first).run

    def run(command, **where):
        finished = real_run(command, **where)
        if "build" in command:
            kept = [line for line in finished.output.splitlines() if "P.Kept" in line]
            raise ToolFailure("time is up", "\n".join(kept))
        return finished

    build = package_at(first, run).build(["P.Kept", "P.Base"])
    assert (build.verdict, build.built, build.crashes) == (
        "incomplete",
        ("P.Kept",),
        ("time is up",),
    )


def test_mistakes_in_the_request_are_named(package_at, copy, tmp_path):
    package = package_at(copy)
    with pytest.raises(BadRequest, match="unknown module `Elsewhere`"):
        package.build(["Elsewhere"])
    with pytest.raises(BadRequest, match="not a module name"):
        package.build(["P/Kept.lean"])
    with pytest.raises(BadRequest, match="both a statement and its module"):
        package.verify(["P.Kept"], [Theorem("kept", "Claim.kept")])
    with pytest.raises(BadRequest, match="not a Lake package"):
        package_at(tmp_path).build(["P.Kept"])
    (copy / "lakefile.toml").write_text("name = = 1")
    with pytest.raises(BadRequest, match=r"lakefile\.toml:1"):
        package_at(copy).build(["P.Kept"])
