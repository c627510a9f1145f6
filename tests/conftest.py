"""Fixtures that tests of several packages share."""

import pytest


@pytest.fixture(scope="session", autouse=True)
def no_default_engine(tmp_path_factory):
    """Tests leave the machine's own Docker engine alone, so "auto" means the local JVM."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCKER_HOST", f"unix://{tmp_path_factory.getbasetemp()}/no-engine")
        for name in ("DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def docker_engine():
    """A private engine with a Java image, named in its `image`."""
    from tests.docker_engine import NoEngine, PrivateEngine
    from tools.java_image import load_image

    engine = PrivateEngine()
    try:
        try:
            engine.start()
        except NoEngine as reason:
            pytest.skip(str(reason))
        engine.image = load_image(engine.client)
        yield engine
    finally:
        engine.stop()


@pytest.fixture
def java_image(docker_engine, monkeypatch):
    """The name of an image that runs TLC. DOCKER_HOST points at the engine that has it."""
    monkeypatch.setenv("DOCKER_HOST", docker_engine.host)
    return docker_engine.image


@pytest.fixture
def elan(tmp_path, monkeypatch):
    """A stand-in for elan with no toolchain yet, alone on PATH."""
    from tests.fake_elan import FakeElan

    fake = FakeElan(tmp_path / "elan")
    monkeypatch.setenv("PATH", str(fake.bin))
    return fake


@pytest.fixture
def folder(tmp_path):
    """A project with one small spec and Lean off, at a path that is awkward on purpose."""
    from tests.projects import Folder

    return Folder(tmp_path / "my prøject")


@pytest.fixture(scope="session")
def from_wheel(tmp_path_factory):
    """xval installed from a wheel, built where someone has opened the proofs in an editor."""
    from tests.installing import Installed, copy_of_checkout, pip

    folder = tmp_path_factory.mktemp("wheel")
    checkout = copy_of_checkout(folder / "checkout")
    (checkout / "specs/lean/.lake").mkdir()
    (checkout / "specs/lean/.lake/Built.lean").touch()
    pip("wheel", "--wheel-dir", folder, checkout)
    return Installed(next(folder.glob("*.whl")), folder / "venv")
