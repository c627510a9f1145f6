import pytest
from click.testing import CliRunner

from xval.cli.main import main


@pytest.fixture
def xval(tmp_path, monkeypatch):
    """Runs a command in `tmp_path`, checks its exit code and returns its output."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        result = CliRunner().invoke(main, words)
        assert result.exit_code == code, result.output
        return result.output

    return run


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode())

    return write
