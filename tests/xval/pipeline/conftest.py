import shutil

import pytest

from tests.projects import Folder


@pytest.fixture(scope="session")
def _recorded_once(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("recorded") / "project")
    folder.xval("snapshot", expect=0)
    return folder


@pytest.fixture
def recorded(folder, _recorded_once):
    """The small project with its generated files, its snapshot and its cached results."""
    shutil.copytree(_recorded_once.root, folder.root, dirs_exist_ok=True)
    shutil.copytree(_recorded_once.cache / "results", folder.cache / "results")
    return folder
