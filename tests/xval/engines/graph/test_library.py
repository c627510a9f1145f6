"""The machine code of the explorer's runtime, which is cached, and of specs."""

from pathlib import Path

from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.engines.explorer import jit, library, machine_code, session
from xval.engines.search import survey
from xval.system.limits import Limits

RAYMOND = Path(__file__).parents[4] / "specs" / "raymond.py"


def test_a_damaged_cache_is_rebuilt_and_a_whole_one_reused(tmp_path, monkeypatch):
    code = library._machine_code()
    builds = []
    monkeypatch.setenv("XVAL_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(jit, "assemble", lambda text, care: builds.append(text) or code)
    assert library._machine_code() == library._machine_code() == code
    assert len(builds) == 1
    (path,) = (tmp_path / "explorer").iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    assert library._machine_code() == code
    assert len(builds) == 2
    monkeypatch.setenv("XVAL_CACHE_DIR", str(path))
    assert library._machine_code() == code


def test_a_search_goes_on_with_careful_code_in_place_of_the_hasty(monkeypatch):
    library.library()
    cares, assemble = [], jit.assemble
    monkeypatch.setattr(
        jit, "assemble", lambda text, care: cares.append(care) or assemble(text, care)
    )
    monkeypatch.setattr(machine_code, "PATIENCE", 0)
    monkeypatch.setattr(session, "POLL_SECONDS", 0.001)
    spec = compile_spec(RAYMOND)
    instance = bind(spec.parameters, {"toward": [0, 0, 1, 2], "budget": 2})
    found = survey(spec, instance, ["edge_locality"], engine="explorer", limits=Limits())
    assert cares == ["hasty", "careful"]
    assert (found.states, found.transitions, found.traces) == (884318, 2464795, {})
