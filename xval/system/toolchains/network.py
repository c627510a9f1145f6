"""HTTP requests, and telling a fault that passes from a host that this machine cannot use."""

import ssl
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import requests
import truststore
from requests.adapters import HTTPAdapter

from xval.system import processes
from xval.system.console import announce
from xval.system.toolchains.faults import PassingFault, Unreachable

T = TypeVar("T")

CONNECT_SECONDS = 10
STALL_SECONDS = 30
PAUSES = (1, 2, 4, 8)
"""Seconds to wait before each further attempt."""
LONGEST_PAUSE = 60

_TRY_AGAIN = (408, 429, 500, 502, 503, 504)


class _SystemCertificates(HTTPAdapter):
    """Trusts what the system trusts, such as a company's proxy, beside what requests does."""

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, ssl_context=_context(), **options)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        return super().proxy_manager_for(proxy, ssl_context=_context(), **options)


def _context() -> ssl.SSLContext:
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def get(
    url: str,
    read: Callable[[requests.Response], T],
    headers: Callable[[], Mapping[str, str]],
    progress: Callable[[], int] = lambda: 0,
) -> T:
    """What `read` makes of the response, whatever its status.

    An attempt that takes `progress` further than any before does not count against the attempts.
    """
    failures, furthest, answered = 0, progress(), False
    with requests.Session() as session:
        session.mount("https://", _SystemCertificates())
        while True:
            response = None
            try:
                timeout = (CONNECT_SECONDS, STALL_SECONDS)
                with session.get(url, headers=headers(), stream=True, timeout=timeout) as response:
                    answered = True
                    return read(response)
            except requests.RequestException as error:
                fault = f"cannot download {url} ({_cause(error, response)})"
                if error.response is not None and not _is_busy(error.response):
                    raise Unreachable(fault) from error
                answered = answered or isinstance(error, requests.ReadTimeout)
                if progress() > furthest:
                    failures, furthest = 0, progress()
                if failures == len(PAUSES):
                    raise (PassingFault if answered else Unreachable)(fault) from error
            if failures == 0:
                announce(f"Trying again: {fault}")
            _pause(max(PAUSES[failures], _wait_asked(response)))
            failures += 1


def _is_busy(response: requests.Response) -> bool:
    return response.status_code in _TRY_AGAIN or "Retry-After" in response.headers


def _wait_asked(response: requests.Response | None) -> int:
    asked = "" if response is None else response.headers.get("Retry-After", "")
    return min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else 0


def _cause(error: requests.RequestException, response: requests.Response | None) -> str:
    if error.response is not None:
        return f"HTTP {error.response.status_code}"
    match error:
        case requests.exceptions.SSLError():
            return "no secure connection; does this system trust the server's certificate?"
        case requests.exceptions.ProxyError():
            return "the proxy makes no connection"
        case requests.ReadTimeout():
            return f"no answer for {STALL_SECONDS} s"
        case requests.exceptions.ChunkedEncodingError() | requests.ConnectionError() if response:
            return "the transfer broke off"
        case requests.ConnectionError():
            return "no connection"
    return type(error).__name__


def _pause(seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        processes.raise_if_stopping()
        time.sleep(processes.POLL_SECONDS)
