from textwrap import dedent

import pytest


@pytest.fixture
def write(tmp_path):
    """Saves a source file in a fresh folder whose name has a space."""

    def save(text, name="spec.py"):
        path = tmp_path / "my specs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
        return path

    return save
