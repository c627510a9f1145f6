"""`xval.check`."""

from collections.abc import Iterable
from typing import Literal, TypeVar

from translator.depth import deep_recursion
from translator.frontend.compiler import compile_class
from translator.frontend.language import InstanceMark, Spec
from xval.api.results import Result, result_of
from xval.api.states import States
from xval.checks.choosing import choose_claims, instance_for
from xval.checks.context import Context, Tlc
from xval.checks.request import CheckRequest
from xval.project.project import find_project
from xval.system.processes import cores

S = TypeVar("S", bound=Spec)

ENGINES = ("tlc", "explorer", "python")


def check(
    spec: type[S],
    instance: InstanceMark | None = None,
    *,
    claims: Iterable[str] | None = None,
    safety: bool = False,
    engine: Literal["explorer", "tlc", "python"] = "explorer",
    max_states: int | None = None,
    max_seconds: int | None = None,
    max_memory_mb: int | None = None,
) -> Result[S]:
    """Explore every state of one instance, by default the spec's first, and judge its claims.

    `claims` names the only ones to judge, and `safety` leaves out the temporal ones. A limit that
    is not given comes from the project's settings. Raises `SpecError` for a mistake in the spec.
    """
    limits = {"max_states": max_states, "max_seconds": max_seconds, "max_memory_mb": max_memory_mb}
    for name, limit in limits.items():
        if limit is not None and limit < 1:
            raise ValueError(f"{name} must be at least 1, not {limit}")
    if engine not in ENGINES:
        raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    wanted = [claims] if isinstance(claims, str) else list(claims or ())
    if claims is not None and not wanted:
        raise ValueError("claims is empty, so nothing would be checked")
    with deep_recursion():
        compiled = compile_class(spec)
        project = find_project(compiled.location.path.parent, required=False)
        project = project.overridden(**limits)
        request = CheckRequest(
            compiled,
            instance_for(compiled, instance),
            choose_claims(compiled, wanted, safety=safety),
            wanted,
            Context(project, Tlc(project), engine, cores()),
        )
        checking = request.checking()
        data = request.concluded(checking.run())
        return result_of(data, checking.verdicts.traces, States(compiled, request.instance))
