import random
import ssl
import subprocess
from dataclasses import replace

import pytest

from xval.system.errors import Incomplete
from xval.system.toolchains import network
from xval.system.toolchains.downloads import Pinned, download
from xval.system.toolchains.faults import PassingFault, Unreachable

DATA = random.Random(0).randbytes(1 << 22)


@pytest.fixture
def source(mirror):
    return mirror.offer("file", DATA)


@pytest.fixture
def target(tmp_path):
    (tmp_path / "cache/draft").mkdir(parents=True)
    return tmp_path / "cache/draft"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(network, "STALL_SECONDS", 1)


def ranges(mirror):
    return [headers.get("Range") for headers in mirror.headers]


@pytest.mark.parametrize("fault", ["cut", "stall midway"])
def test_a_broken_transfer_goes_on_where_it_was(source, mirror, target, impatient, fault, capsys):
    mirror.faults = [fault]
    assert download(source, target).read_bytes() == DATA
    assert "the transfer broke off" in capsys.readouterr().err
    assert ranges(mirror)[:2] == [None, f"bytes={len(DATA) // 2}-"]
    assert list(target.parent.iterdir()) == [target]


def test_attempts_that_get_further_do_not_run_out(source, mirror, target):
    mirror.faults = ["cut"] * 5
    assert download(source, target).read_bytes() == DATA


def test_a_server_that_knows_no_ranges_starts_again(source, mirror, target):
    mirror.faults = ["cut", "no ranges"]
    assert download(source, target).read_bytes() == DATA


def test_the_next_run_goes_on_too(source, mirror, target):
    mirror.faults = ["cut", 503, 503]
    with pytest.raises(PassingFault):
        download(source, target)
    assert download(source, target).read_bytes() == DATA
    assert ranges(mirror)[-1] == f"bytes={len(DATA) // 2}-"


@pytest.mark.parametrize("left", [DATA, b"damaged", DATA + b"!"], ids=["all", "damaged", "more"])
def test_what_an_earlier_run_left_is_hashed_and_never_jams(source, target, left):
    target.with_name(f"{source.sha256[:16]}.download").write_bytes(left)
    if left != DATA:
        with pytest.raises(Incomplete, match="not the expected"):
            download(source, target)
    assert download(source, target).read_bytes() == DATA


@pytest.mark.parametrize("fault", [429, 500, 503, "stall"])
def test_a_busy_server_is_asked_again_and_is_not_unreachable(
    source, mirror, target, impatient, fault
):
    mirror.faults = [fault] * 4
    with pytest.raises(PassingFault):
        download(source, target)
    assert download(source, target).read_bytes() == DATA


def test_a_refusal_that_says_when_to_come_back_passes(source, mirror, target, monkeypatch):
    pauses = []
    monkeypatch.setattr(network, "_pause", pauses.append)
    mirror.faults, mirror.fault_headers = [403], {"Retry-After": 7}
    assert download(source, target).read_bytes() == DATA
    assert pauses == [7]


@pytest.mark.parametrize("status", [403, 404, 407])
def test_any_other_refusal_is_final(source, mirror, target, status):
    mirror.faults = [status]
    with pytest.raises(Unreachable, match=f"HTTP {status}"):
        download(source, target)


def test_a_host_that_never_answers_is_unreachable(mirror, closed_port, target):
    with pytest.raises(Unreachable, match="no connection"):
        download(Pinned(f"{closed_port}/file", "0" * 64), target)


def test_the_systems_certificates_are_trusted_and_no_others(
    source, mirror, target, tmp_path, monkeypatch
):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext"
    names = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    mirror.socket = context.wrap_socket(mirror.socket, server_side=True)
    source = replace(source, url=source.url.replace("http:", "https:"))
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)

    with pytest.raises(Unreachable, match="certificate"):
        download(source, target)
    # Where OpenSSL keeps the system's certificates. requests does not read it.
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert download(source, target).read_bytes() == DATA
