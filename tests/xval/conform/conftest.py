import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from xval.cli.main import main

MAILBOX = Path(__file__).parent / "mailbox.py"


def content(log):
    """A log is given as bytes, as text, or as one object a line."""
    if isinstance(log, list):
        log = "".join(f"{json.dumps(it)}\n" for it in log)
    return log.encode() if isinstance(log, str) else log


@pytest.fixture
def conform(tmp_path):
    """Runs the command on a log, or on a dict of logs by file name."""

    def run(log, *flags, spec=MAILBOX):
        logs = log if isinstance(log, dict) else {"my trace.jsonl": log}
        for name, each in logs.items():
            (tmp_path / name).write_bytes(content(each))
        paths = [str(tmp_path / name) for name in logs]
        result = CliRunner().invoke(main, ["conform", str(spec), *paths, *flags])
        assert "Traceback" not in result.output
        result.data = json.loads(result.stdout) if "--json" in flags and result.stdout else None
        return result

    return run


@pytest.fixture
def lock(conform):
    return lambda log, *flags: conform(log, *flags, spec=MAILBOX.with_name("lock.py"))
