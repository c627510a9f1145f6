"""The cells of the claims table."""

from typing import Any

from translator.immutable import immutable
from xval.pipeline.plan import (
    UPSTREAM,
    ClaimOutline,
    JobResults,
    Plan,
    SpecOutline,
    job_name,
    sampling_of,
)
from xval.reports.results import ClaimResult, Evidence, SampledClaim, SampleResult, Stage
from xval.reports.wording import STATUS_ON_AN_INSTANCE
from xval.system.plurals import counted


def _not_checked(why: str) -> Evidence:
    return Evidence(status="not checked", detail=why)


@immutable()
class Cells:
    plan: Plan
    spec: SpecOutline
    results: JobResults

    def _result(self, name: str, stage: Stage) -> tuple[Any, Evidence | None]:
        """A job's result, or else the cell that says why there is none."""
        if stage not in self.plan["stages"]:
            return None, _not_checked(f"the {stage} stage was not asked for")
        result = self.results.get(name)
        if result is None:
            return None, _not_checked("it belongs to another shard")
        if "claims" not in result:
            why = result["findings"][0]["message"]
            if result["verdict"] == "incomplete":
                return None, Evidence(status="incomplete", detail=why)
            return None, _not_checked(why)
        return result, None

    def _own(self, part: str, stage: Stage) -> tuple[Any, Evidence | None]:
        return self._result(job_name(self.spec["name"], part), stage)

    def tlc(self, claim: ClaimOutline) -> Evidence:
        if claim["source"] == "none":
            return _not_checked("no instance can judge a claim that is stated in Lean")
        if claim["source"] == "instances":
            evidence = self._with_samples(claim["name"], self._over_instances(claim["name"]))
            scenarios = self.results.get(job_name(self.spec["name"], "scenarios"), {})
            breach = scenarios.get("claims", {}).get(claim["name"])
            return _unpassed(breach) if breach and evidence["status"] != "failed" else evidence
        result, absent = self._own(claim["source"], "tlc")
        if absent:
            return absent
        found: ClaimResult = result["claims"][claim["name"]]
        if found["verdict"] != "pass":
            return _unpassed(found)
        evidence = Evidence(
            status="checked",
            detail=f"on {found['reason']}",
            instances=[found["reason"]],
            single_run="scenario" if claim["source"] == "scenarios" else "example",
        )
        return _with_trace(evidence, found)

    def samples(self) -> list[SampleResult]:
        names = (job_name(self.spec["name"], sampling_of(it)) for it in self.spec["simulated"])
        return [self.results[it]["sample"] for it in names if "sample" in self.results.get(it, ())]

    def _with_samples(self, name: str, searched: Evidence) -> Evidence:
        """Random runs can break a claim, and can add nothing to its status."""
        for sample in self.samples():
            found = sample["claims"][name]
            if found["verdict"] == "fail" and searched["status"] != "failed":
                where = f"in a random run on {sample['instance']}"
                detail = ", ".join(filter(None, [where, found.get("reason")]))
                failed = Evidence(status="failed", detail=detail, instances=[sample["instance"]])
                return _with_trace(failed, found)
        return searched

    def _over_instances(self, name: str) -> Evidence:
        jobs = [self._own(instance, "tlc") for instance in self.spec["instances"]]
        judged = [(result, result["claims"][name]) for result, _ in jobs if result]
        if failed := [(result, it) for result, it in judged if it["verdict"] == "fail"]:
            result, found = min(failed, key=lambda it: len(it[1].get("trace", {}).get("steps", ())))
            evidence = _unpassed(found)
            evidence["detail"] = ", ".join(
                filter(None, [f"on {result['instance']}", evidence["detail"]])
            )
            evidence["instances"] = [result["instance"] for result, _ in failed]
            return evidence
        for result, found in judged:
            if found["verdict"] == "incomplete":
                return Evidence(
                    status="incomplete", detail=f"on {result['instance']}: {found['reason']}"
                )
        if missing := [absent for _, absent in jobs if absent]:
            return min(missing, key=lambda it: it["status"] != "incomplete")
        passed = [(result, it) for result, it in judged if it["verdict"] == "pass"]
        if not passed:
            return _unpassed(judged[0][1])
        states = sum(it.get("states", result["states"]) for result, it in passed)
        # A restricted invariant has states of its own, which are never reduced.
        reduced = sum(result["reduced"] and "states" not in it for result, it in passed)
        detail = f"on {counted(len(passed), 'instance')}"
        if reduced:
            detail += f" ({reduced} reduced)"
        detail += f", {counted(states, 'state')}"
        detail += "".join(
            f"; {it}" for it in sorted({it.get("reason", "") for _, it in passed} - {""})
        )
        return Evidence(
            status="checked", detail=detail, instances=[result["instance"] for result, _ in passed]
        )

    def lean(self, claim: ClaimOutline) -> Evidence:
        if not self.plan["lean"]:
            return _not_checked("Lean is off")
        result, absent = self._own("lean", "lean")
        unstated = _not_checked("this built-in claim has no Lean statement")
        return absent or result["claims"].get(claim["name"], unstated)

    def upstream(self, claim: ClaimOutline) -> Evidence:
        if not self.plan["upstream"]:
            return _not_checked("the snapshot records no upstream")
        if UPSTREAM not in self.plan["jobs"] and "lean" in self.plan["stages"]:
            return _not_checked("no upstream checkout was given")
        result, absent = self._result(UPSTREAM, "lean")
        key = job_name(self.spec["name"], claim["name"])
        return absent or result["claims"].get(key, _not_checked("no upstream theorem is recorded"))


def _with_trace(evidence: Evidence, found: ClaimResult | SampledClaim) -> Evidence:
    if "trace" in found:
        evidence["trace"] = found["trace"]
    return evidence


def _unpassed(found: ClaimResult) -> Evidence:
    status = STATUS_ON_AN_INSTANCE[found["verdict"]]
    return _with_trace(Evidence(status=status, detail=found.get("reason", "")), found)
