import resource

import pytest

from xval.system.errors import Incomplete
from xval.system.files import cache_dir, replace_file, sha256_of


def test_a_new_file_has_normal_permissions(tmp_path):
    (tmp_path / "plain").touch()
    replace_file(tmp_path / "new" / "file", b"abc")
    assert (tmp_path / "new" / "file").stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert sha256_of(tmp_path / "new" / "file").startswith("ba7816bf8f01cfea")


def test_replacing_keeps_permissions_and_links(tmp_path):
    (tmp_path / "file").touch(0o700)
    (tmp_path / "link").symlink_to("file")
    replace_file(tmp_path / "link", b"new")
    assert (tmp_path / "file").read_bytes() == b"new"
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o700


def test_a_write_that_fails_midway_keeps_the_old_file(tmp_path):
    replace_file(tmp_path / "file", b"old")
    previous = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, previous[1]))
    try:
        with pytest.raises(Incomplete, match=r"cannot write .*file: File too large"):
            replace_file(tmp_path / "file", bytes(2 << 20))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, previous)
    assert list(tmp_path.iterdir()) == [tmp_path / "file"]
    assert (tmp_path / "file").read_bytes() == b"old"


def test_the_cache_can_be_moved(tmp_path, monkeypatch):
    monkeypatch.setenv("XVAL_CACHE_DIR", str(tmp_path))
    assert cache_dir() == tmp_path
