"""The ways the bridge can stop without a result."""


class BadRequest(Exception):
    """The caller named a package, module or file that cannot be used."""


class ToolFailure(Exception):
    """Lean or Lake crashed, was killed or ran out of room: nothing is known either way."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output
        """What the tool had printed by then."""
