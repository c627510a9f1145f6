import pytest

from xval.checks.context import Context, Tlc
from xval.project.project import find_project


@pytest.fixture
def context(folder):
    folder.settings('lean = false\ntlc = "local"\nmax-states = 5000')
    project = find_project(folder.root)
    return Context(project, Tlc(project))
