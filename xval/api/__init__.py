"""xval as a library. Users reach these names through `xval` itself."""

from translator.errors import SpecError
from xval.api.checking import check
from xval.api.results import ClaimOutcome, Problem, Result, Trace
from xval.api.states import Step
from xval.api.stepping import Machine, NotEnabled

__all__ = [
    "ClaimOutcome",
    "Machine",
    "NotEnabled",
    "Problem",
    "Result",
    "SpecError",
    "Step",
    "Trace",
    "check",
]
