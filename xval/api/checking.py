"""Checking one instance: what `xval.check` and `xval check` both do."""

from collections.abc import Collection, Iterable
from typing import Literal, TypeVar

from translator import ir
from translator.depth import deep_recursion
from translator.frontend.compiler import compile_class
from translator.frontend.language import InstanceMark, Spec
from translator.immutable import immutable
from translator.ir.instances import describe
from xval.api.choosing import choose_claims, instance_for
from xval.api.results import Result, result_of
from xval.api.states import States
from xval.checks.context import Context, Tlc
from xval.checks.instance import InstanceCheck
from xval.checks.notes import notes_on_check
from xval.project import cache
from xval.project.project import find_project
from xval.reports.results import ClaimResult, InstanceResult, worst
from xval.reports.wording import restating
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


@immutable()
class CheckRequest:
    """`names` are the claims to judge. Those that were `wanted` by name must all be judged."""

    spec: ir.Spec
    instance: ir.Instance
    names: list[str]
    wanted: Collection[str]
    context: Context

    def checking(self) -> InstanceCheck:
        return InstanceCheck(self.spec, self.instance, self.names, self.context)

    def answer(self, *, fresh: bool) -> InstanceResult:
        """From the cache, unless it must be `fresh`."""
        stored = None if fresh else cache.recall(self._inputs)
        return self.concluded(stored or cache.compute(self._inputs, self.checking().run))

    def concluded(self, result: InstanceResult) -> InstanceResult:
        if any(result["claims"][name]["verdict"] == "not checked" for name in self.wanted):
            result["verdict"] = worst([result["verdict"], "incomplete"])
        # With a single node, conditions that differ in general are often alike.
        values = dict(self.instance.values)
        if all(values[it.name] > 1 for it in self.spec.parameters if it.counts):
            for name, condition in result.get("restated", {}).items():
                result["claims"][name] = ClaimResult(
                    verdict="fail", reason=restating(name, condition)
                )
                result["verdict"] = "fail"
        notes = notes_on_check(self.spec, self.instance, self.names)
        result["notes"] = [*result.get("notes", ()), *notes]
        return result

    def _inputs(self) -> list[object]:
        project, engine = self.context.project, self.context.engine
        return [
            cache.spec_identity(project, self.spec),
            describe(self.spec, self.instance),
            self.names,
            engine,
            project.settings.limits,
            *(cache.tlc_identity(project) if engine == "tlc" else ()),
        ]
