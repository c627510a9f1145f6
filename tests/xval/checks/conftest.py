import pytest

from tests.projects import SPECS, replaced
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.checks.context import Context, Tlc
from xval.checks.instance import check_instance
from xval.engines.selection import instance_claims, is_existential
from xval.project.project import Project
from xval.project.settings import Settings


@pytest.fixture
def check(tmp_path):
    """Judge one instance of a bundled spec, or of the given source, after some replacements."""

    def run(
        source,
        changes=(),
        *,
        claims=None,
        engine="tlc",
        reduce=False,
        limit=10**6,
        on_failure=None,
        **values,
    ):
        text = source if "\n" in source else (SPECS / f"{source}.py").read_text(encoding="utf-8")
        path = tmp_path / "spec.py"
        path.write_text(replaced(text, dict(changes)), encoding="utf-8")
        spec = compile_spec(path)
        if claims is None:
            claims = [it.name for it in instance_claims(spec) if not is_existential(it)]
        project = Project(tmp_path, Settings(max_states=limit))
        context = Context(project, Tlc(project), engine, workers=2, on_failure=on_failure)
        return check_instance(spec, bind(spec.parameters, values, reduce=reduce), claims, context)

    return run
