import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from xval.cli.main import main

MAILBOX = Path(__file__).parent / "mailbox.py"


@pytest.fixture
def conform(tmp_path):
    """Runs the command on a log, given as bytes or as one object a line."""

    def run(log, *flags, spec=MAILBOX):
        path = tmp_path / "my trace.jsonl"
        lines = (f"{json.dumps(it)}\n".encode() for it in log)
        path.write_bytes(log if isinstance(log, bytes) else b"".join(lines))
        result = CliRunner().invoke(main, ["conform", str(spec), str(path), *flags])
        assert "Traceback" not in result.output
        result.data = json.loads(result.stdout) if "--json" in flags and result.stdout else None
        return result

    return run
