"""Checking one instance: what `xval.check` and `xval check` both do."""

from collections.abc import Collection

from translator import ir
from translator.immutable import immutable
from translator.ir.instances import describe
from xval.checks.context import Context
from xval.checks.instance import InstanceCheck
from xval.checks.notes import notes_on_check
from xval.project import cache
from xval.reports.results import ClaimResult, InstanceResult, worst
from xval.reports.wording import restating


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
