"""Runs TLC, in a container or a local JVM, and says what its output amounts to."""

from xval.engines.tlc.outcomes import (
    EvaluationFailed,
    NoInitialState,
    Passed,
    Stopped,
    TlcOutcome,
    Violated,
)
from xval.engines.tlc.runner import TlcRunner
from xval.engines.tlc.runtimes import Runtime, choose_runner
from xval.engines.tlc.values import Function, ModelValue, State, Value, parse_value

__all__ = [
    "EvaluationFailed",
    "Function",
    "ModelValue",
    "NoInitialState",
    "Passed",
    "Runtime",
    "State",
    "Stopped",
    "TlcOutcome",
    "TlcRunner",
    "Value",
    "Violated",
    "choose_runner",
    "parse_value",
]
