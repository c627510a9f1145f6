import pytest

from translator.lean import package_files
from xval.cross.ask_lean import Rejected, run_probe
from xval.engines.lean import lean_workspace
from xval.system.errors import Incomplete
from xval.system.limits import Limits


@pytest.mark.parametrize(
    ("script", "error", "message"),
    [
        ("example : ∀ n < 2000, n < 2001 := by decide", Incomplete, "maximum recursion depth"),
        ("def wrong : Nat := true", Rejected, "Bool"),
    ],
    ids=["a limit", "an error"],
)
def test_a_limit_of_lean_is_told_from_an_error_in_the_text(script, error, message):
    files = {name: text.encode() for name, text in package_files([]).items()}
    with lean_workspace(files, Limits()) as package, pytest.raises(error, match=message):
        run_probe(script, package)
