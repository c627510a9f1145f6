"""Cross-validation: CPython, the explorer, TLC and Lean must all have the same machine."""

from translator import ir
from xval.cross.stage import Stage
from xval.engines.tlc import TlcRunner
from xval.reports.results import CrossResult
from xval.system.limits import Limits

__all__ = ["cross_validate"]


def cross_validate(
    spec: ir.Spec, *, runner: TlcRunner, limits: Limits, lean: bool, deep: bool, fresh: bool
) -> CrossResult:
    """`limits` hold for each search and process. With `fresh`, Lean builds everything anew.

    Raises `Incomplete` only if it is interrupted.
    """
    return Stage(spec, runner, limits, deep=deep).run(lean=lean, fresh=fresh)
