import pytest

from xval.engines.tlc import choose_runner


@pytest.fixture(scope="session")
def local():
    return choose_runner("local")


@pytest.fixture
def contained(java_image, docker_engine):
    yield choose_runner("container", java_image)
    assert docker_engine.client.containers.list(all=True) == []
    assert docker_engine.client.volumes.list() == []
