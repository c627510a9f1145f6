import json

import pytest
from click.testing import CliRunner

from xval.cli.lean import command
from xval.system.errors import UsageError


def invoke(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_a_package_is_built_with_its_own_options(tmp_path):
    (tmp_path / "lean-toolchain").write_text("leanprover/lean4:v4.33.1\n")
    (tmp_path / "lakefile.lean").write_text(
        "import Lake\nopen Lake DSL\n"
        'package p where\n  buildDir := "out"\n  leanOptions := #[⟨`autoImplicit, false⟩]\n'
        'lean_lib P where\n  srcDir := "src"\n',
        "utf-8",
    )
    (tmp_path / "src/P").mkdir(parents=True)
    (tmp_path / "src/P/Good.lean").write_text("theorem good (p : Prop) (h : p) : p := h\n")
    (tmp_path / "src/P/Loose.lean").write_text("theorem loose (a : T) : a = a := rfl\n")

    passed = invoke(tmp_path, "--module", "P.Good", "--theorem", "good")
    assert passed.exit_code == 0
    assert passed.stdout.startswith(
        "proved good (P.Good)\n  ∀ (p : Prop), p → p\n  assumes: p\n  axioms: none\n"
        "not audited: 1 source of the package\n  src/P/Loose.lean\npass: Lean"
    )
    assert "Built P.Good" in passed.stderr

    failed = invoke(tmp_path, "--library", "P", "--json")
    report = json.loads(failed.stdout)
    assert (failed.exit_code, report["verdict"]) == (1, "fail")
    assert (report["problems"][0]["file"], report["problems"][0]["line"]) == ("src/P/Loose.lean", 1)
    assert (report["modules"], report["left_out"]) == (["P.Good"], ["src/P/Loose.lean"])


def test_a_folder_that_is_no_package_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="not a Lake package"):
        invoke(tmp_path, "--module", "P")
