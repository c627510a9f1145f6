"""On a kernel with holes, what can run a metaprogram does not count. These ones are harmless."""

from dataclasses import replace
from pathlib import Path

import pytest

from lean_bridge import Theorem, workspace
from lean_bridge.kernel import has_published_holes, note_on_pin
from lean_bridge.metaprograms import Metaprograms, in_lakefile, in_source
from xval.system.files import cache_dir

ROOT = Path(__file__).parents[2]
CAN_RUN_CODE = [
    '#eval IO.println "hello"',
    "#eval! 1",
    "run_cmd pure ()",
    "theorem t : True := by run_tac pure ()",
    "initialize pure ()",
    "unsafe def one : Nat := 1",
    "def one : Nat := unsafe 1",
    "@[implemented_by other] def one : Nat := 1",
    '@[simp, extern "lean_nat_add"] def plus (a b : Nat) := a + b',
    "attribute [«init» start] counter",
    "@[command_parser] def parser := other",
    "@[macro kind] def expand := other",
    'syntax (name := Lean.Parser.Command.check) "look" term : command',
    "namespace Lean.Elab",
    'macro "hello" : command => `(#eval 1)',
    'macro "done" : tactic => pure ⟨.missing⟩',
    'macro "done" : tactic => `(tactic| skip)\n>>= pure',
    'macro "done" : tactic => `(tactic| $(computed):tactic)',
    "macro_rules\n  | `(a) => `(b)\n  | `(c) => do return made",
    'macro "more" : command => `(macro "x" : term => made)',
    'notation "a--" => 1',
    '/- /- nested -/ " -/ #eval 1 -- "',
    "def quote := '\"'\n#eval 1 -- \"",
    'def text := s!"{"a" ++ unsafe b}"',
    'def text := r"\\"\n#eval 1 -- "',
    "def f := do let x <--unsafe 1",
]
CANNOT = [
    "/-- An unsafe state; see #eval. -/\ndef is_unsafe := 1 -- initialize\ndef unsafe' := 2",
    "def word := \"unsafe\"\ndef letter := 'a'\n/- a macro -/",
    "theorem t : True := by simp [init, extern]\n@[simp] def init := 1",
    'macro "close" h:ident : tactic => `(tactic| (simp [$h:ident]; omega))\n\ntheorem t : True',
    'syntax "go" : tactic\nmacro_rules\n  | `(tactic| go) => `(tactic| rfl)\nend A',
    'notation:50 s " ⟶ " t => Step s t',
    "partial def loop (n : Nat) : Nat := loop n\n#guard 1 = 1\n#print axioms t",
]


@pytest.mark.parametrize("source", CAN_RUN_CODE)
def test_each_way_to_run_code_is_seen(source):
    assert in_source(source)


@pytest.mark.parametrize("source", CANNOT)
def test_core_lean_is_let_through(source):
    assert in_source(source) is None


def test_the_projects_own_lean_is_core_lean():
    folders = [ROOT / "specs/lean", ROOT / "examples/lean", ROOT / "translator/lean/library"]
    files = [file for folder in folders for file in folder.rglob("*.lean")]
    assert len(files) > 40
    assert [file for file in files if in_source(file.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("name", "text", "runs_code"),
    [
        ("lakefile.toml", 'name = "p"\nmoreLeanArgs = ["-DautoImplicit=false"]', False),
        ("lakefile.toml", '[[lean_lib]]\nname = "P"\nplugins = ["other"]', True),
        ("lakefile.toml", 'weakLeanArgs = ["--load-dynlib=x.so"]', True),
        (
            "lakefile.lean",
            "import Lake\nopen Lake DSL\npackage p\n@[default_target] lean_lib P",
            False,
        ),
        ("lakefile.lean", 'import Lake\npackage p\n#eval IO.println "hello"', True),
        ("lakefile.lean", "import Lake\npackage p where\n  plugins := #[`@/other]", True),
    ],
)
def test_a_lakefile_may_only_list_settings(name, text, runs_code, tmp_path):
    (tmp_path / name).write_text(text, "utf-8")
    assert bool(in_lakefile(tmp_path)) == runs_code


def test_imports_are_followed_into_other_packages(tmp_path):
    sources = {
        "own/src/P/Core": "import Std.Data.HashSet\npublic import Other.Plain",
        "own/src/P/Direct": "module\npublic meta import Lean.Elab.Command",
        "own/src/P/Through": "import P.Core\nimport «Other».Tactics",
        "own/src/P/Lean": "import Init",
        "own/src/P/Whole": "import Lean",
        "other/Other/Plain": "",
        "other/Other/Tactics": "import Lean",
    }
    libraries = {tmp_path / it / ".lake/lib": tmp_path / it for it in ("own", "other")}
    for name, text in sources.items():
        package, *_, folder, stem = name.split("/")
        for file in (f"{name}.lean", f"{package}/.lake/lib/{folder}/{stem}.olean"):
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(text, "utf-8")
    cause = Metaprograms(libraries).cause
    assert cause("P.Core") is cause("P.Lean") is None
    assert cause("P.Direct") == "P.Direct imports Lean.Elab.Command"
    assert cause("P.Whole") == "P.Whole imports Lean"
    assert cause("P.Through") == "Other.Tactics imports Lean"


def test_which_kernels_have_holes():
    with_holes = ["4.9.0", "4.32.2", "4.33.0-rc2", "4.33.0", "4.34.0-rc1"]
    without = ["4.33.1", "4.34.0", "4.35.0-rc1", "4.100.0", "5.0.0"]
    assert list(filter(has_published_holes, with_holes + without)) == with_holes


def test_a_stand_in_for_the_pinned_lean_is_noted():
    [note] = note_on_pin("4.33.0", "leanprover/lean4:v4.33.1\r\n")
    assert "4.33.0" in note and "4.33.1" in note
    assert note_on_pin("4.33.1", "leanprover/lean4:v4.33.1\n") == []


FILES = {
    "lakefile.toml": b'name = "p"\n[[lean_lib]]\nname = "P"\n',
    "P/Core.lean": b"theorem core : 1 = 1 := rfl\n",
    "P/Greeting.lean": b'#eval IO.println "hello"\n',
    "P/User.lean": b"import P.Greeting\ntheorem user : 2 = 2 := rfl\n",
}


@pytest.mark.parametrize(("accepted", "counts"), [("4.32.0", False), ("4.33.0", True)])
def test_a_metaprogram_counts_only_on_an_accepted_kernel(accepted, counts, package_at, toolchain):
    # Whichever Lean is installed answers to the number of one with holes.
    old = replace(toolchain, version="4.33.0")
    with workspace(FILES, old, cache_dir() / "lean-builds") as root:
        package = replace(package_at(root), toolchain=old, accepted_kernel=accepted)
        result = package.verify(["P.Core", "P.User"], [Theorem("core"), Theorem("user")])
    assert [theorem.proved for theorem in result.theorems] == [True, counts]
    assert result.verdict == ("pass" if counts else "incomplete")
    [said] = result.notes if counts else result.crashes
    assert "P.Greeting uses `#eval`" in said
    assert counts or "4.33.1" in said
