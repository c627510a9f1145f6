from pathlib import Path

import pytest

from translator.frontend.compiler import compile_spec
from xval.cross import cross_validate
from xval.engines.tlc import choose_runner
from xval.system.limits import Limits


@pytest.fixture(scope="session")
def validate():
    """Compiles the spec afresh, so that no generated text is remembered from another test."""
    runner = choose_runner("local")

    def run(name, *, lean=False, change=None, **limits):
        path = Path(__file__).with_name(f"{name}.py")
        source = path.read_bytes()
        if change:
            assert source.count(change[0]) == 1
            source = source.replace(*change)
        spec = compile_spec(path, source)
        return cross_validate(
            spec, runner=runner, limits=Limits(**limits), lean=lean, deep=False, fresh=False
        )

    return run
