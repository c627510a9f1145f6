"""The ways a run of TLC can end."""

from dataclasses import field
from typing import Literal

from translator.immutable import immutable
from xval.engines.tlc.values import State


@immutable()
class Passed:
    """TLC explored every state and found nothing wrong."""

    states: int
    generated: int | None
    """Initial states plus transitions. A distributed run has no comparable count."""
    initial_states: int
    printed: list[str] = field(repr=False)
    """What `PrintT` printed, one value each."""
    dumped: list[State] = field(default_factory=list, repr=False)
    """Every state, if a dump was asked for."""


@immutable()
class Violated:
    kind: Literal["invariant", "step", "temporal", "deadlock"]
    name: str | None
    """TLC does not say which temporal property failed."""
    trace: list[State]
    loop: int | None = None
    """The index in `trace` to which an endless run returns; the last one if it stutters."""


@immutable()
class EvaluationFailed:
    """The model itself is at fault: a false `Assert` or `ASSUME`, a missing key and the like."""

    message: str
    trace: list[State]
    """May be empty: TLC 2.15 prints none for an error in a standard module, such as `Assert`."""


@immutable()
class NoInitialState:
    """TLC calls this a success."""


@immutable()
class Stopped:
    """No verdict either way."""

    reason: str
    states: int = 0
    """How many had been found."""


TlcOutcome = Passed | Violated | EvaluationFailed | NoInitialState | Stopped
