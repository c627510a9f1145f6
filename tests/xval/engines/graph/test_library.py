"""The cached machine code of the explorer's runtime."""

from xval.engines.explorer import jit, library


def test_a_damaged_cache_is_rebuilt_and_a_whole_one_reused(tmp_path, monkeypatch):
    code = library._machine_code()
    builds = []
    monkeypatch.setenv("XVAL_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(jit, "assemble", lambda text, level: builds.append(text) or code)
    assert library._machine_code() == library._machine_code() == code
    assert len(builds) == 1
    (path,) = (tmp_path / "explorer").iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    assert library._machine_code() == code
    assert len(builds) == 2
    monkeypatch.setenv("XVAL_CACHE_DIR", str(path))
    assert library._machine_code() == code
