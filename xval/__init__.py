"""The names that a spec uses, and the library: `check`, `Machine` and `drive`."""

from typing import TYPE_CHECKING

from translator.frontend.language import (
    LeadsTo,
    Node,
    Nodes,
    Spec,
    action,
    always_eventually,
    assumption,
    constraint,
    contract,
    eventually_always,
    initial,
    instance,
    invariant,
    law,
    needs,
    parameter,
    present,
    progress,
    proper_end,
    reduction,
    refines,
    require,
    scenario,
    stated_in_lean,
    step_property,
    strongly_fair,
    transient,
    weakly_fair,
    witness,
)

if TYPE_CHECKING:
    from xval.api import ClaimOutcome as ClaimOutcome
    from xval.api import Machine as Machine
    from xval.api import NotEnabled as NotEnabled
    from xval.api import Problem as Problem
    from xval.api import Result as Result
    from xval.api import SpecError as SpecError
    from xval.api import Step as Step
    from xval.api import Trace as Trace
    from xval.api import check as check
    from xval.driving import Coverage as Coverage
    from xval.driving import Divergence as Divergence
    from xval.driving import DriverError as DriverError
    from xval.driving import drive as drive
    from xval.driving import refuses as refuses

# Only the spec language, so that `from xval import *` hides none of a spec's own names.
__all__ = [
    "LeadsTo",
    "Node",
    "Nodes",
    "Spec",
    "action",
    "always_eventually",
    "assumption",
    "constraint",
    "contract",
    "eventually_always",
    "initial",
    "instance",
    "invariant",
    "law",
    "needs",
    "parameter",
    "present",
    "progress",
    "proper_end",
    "reduction",
    "refines",
    "require",
    "scenario",
    "stated_in_lean",
    "step_property",
    "strongly_fair",
    "transient",
    "weakly_fair",
    "witness",
]

_LIBRARY = (
    "ClaimOutcome",
    "Machine",
    "NotEnabled",
    "Problem",
    "Result",
    "SpecError",
    "Step",
    "Trace",
    "check",
)
_DRIVING = ("Coverage", "Divergence", "DriverError", "drive", "refuses")

if not TYPE_CHECKING:

    def __getattr__(name):
        """The library is loaded when it is first used, so that commands start quickly."""
        if name in _DRIVING:
            from xval import driving

            return getattr(driving, name)
        if name not in _LIBRARY:
            raise AttributeError(f"module 'xval' has no attribute {name!r}")
        from xval.system.platforms import require_supported

        require_supported()
        from xval import api

        return getattr(api, name)

    def __dir__():
        return [*__all__, *_LIBRARY, *_DRIVING]
