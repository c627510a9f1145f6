"""The ways a command can stop early, each with its exit code."""


class XvalError(Exception):
    """Shown as its message alone, with no traceback."""

    exit_code: int


class UsageError(XvalError):
    """A mistake in the command, the settings or a file that the user gave."""

    exit_code = 2


class Incomplete(XvalError):
    """A limit was hit, or a tool is missing or crashed: there is no verdict either way."""

    exit_code = 3
