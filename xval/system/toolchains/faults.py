"""Why a download failed, which decides whether an older build may stand in."""

from xval.system.errors import Incomplete


class Undelivered(Incomplete):
    """Nothing arrived, which is not the same as a file with the wrong hash."""


class PassingFault(Undelivered):
    """The server is there, but it is busy or the transfer keeps breaking."""


class Unreachable(Undelivered):
    """No attempt got an answer, or the answer was a refusal. Only this allows another source."""
