"""What a build and the audit's records amount to."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from lean_bridge.auditor import Record
from lean_bridge.lake_log import ran_out
from lean_bridge.results import (
    ALLOWED_AXIOMS,
    Build,
    Problem,
    Theorem,
    TheoremResult,
    Verification,
    Violation,
)


def judge(
    build: Build,
    records: Sequence[Record],
    theorems: Sequence[Theorem],
    *,
    required: Collection[str],
    lean_version: str,
    replay: bool,
) -> Verification:
    """`required` are the modules that must have been audited."""

    def of_kind(kind: str) -> list[Record]:
        return [record for record in records if record["kind"] == kind]

    sizes = {record["module"]: record["declarations"] for record in of_kind("module")}
    refusals = {record["module"]: record["message"] for record in of_kind("refusal")}
    unreplayed = {
        name
        for name, text in refusals.items()
        if ran_out(text) or "(kernel) deep recursion" in text
    }
    crashes = [
        *build.crashes,
        *(f"replay of {name}: {refusals[name]}" for name in sorted(unreplayed)),
    ]
    stale = sorted(sizes.keys() - build.built)
    problems = [
        *build.problems,
        # A module that could not be replayed makes the kernel refuse those that use it.
        *(Problem(text, module) for module, text in refusals.items() if not unreplayed),
        *(
            Problem("is imported from a stale .olean that Lake did not build", name)
            for name in stale
        ),
    ]
    whole = not crashes and all(module in build.built for module in build.failed)
    if whole:
        problems += [
            Problem(
                "was not audited: it is no named module of this package, nor imported by one", name
            )
            for name in sorted(set(required) - sizes.keys())
        ]
        if not any(sizes.values()):
            problems.append(Problem("there are no declarations to audit"))
    violations = {
        (record["module"], record["declaration"]): tuple(sorted(set(record["axioms"])))
        for record in of_kind("violation")
    }

    def look_up(index: int, theorem: Theorem) -> TheoremResult:
        found = [
            _judge_theorem(theorem, record, record["module"] in refusals)
            for record in of_kind("theorem")
            if record["index"] == index
        ]
        if not found and whole:
            return TheoremResult(theorem.name, "missing", "is not declared in the audited modules")
        if not found:
            broken = [module for module in build.failed if module not in build.built]
            cause = f"{', '.join(broken)} did not build" if broken else "the audit did not finish"
            return TheoremResult(theorem.name, "unavailable", f"is unavailable: {cause}")
        # Where several modules declare the name, the worst of them counts.
        result = min(found, key=lambda each: each.proved)
        if result.proved and stale:
            return replace(result, status="unavailable", reason="may rest on a stale module")
        if result.status == "rejected" and unreplayed:
            return replace(result, status="unavailable", reason="could not be replayed")
        return result

    results = tuple(look_up(index, theorem) for index, theorem in enumerate(theorems))
    refuted = any(result.status not in ("proved", "unavailable") for result in results)
    return Verification(
        verdict="fail" if problems or violations or refuted else "pass" if whole else "incomplete",
        lean_version=lean_version,
        modules=tuple(sorted(sizes)),
        failed_modules=build.failed,
        declarations=sum(sizes.values()),
        axioms=tuple(sorted({record["name"] for record in of_kind("axiom")})),
        replayed=replay and bool(sizes) and not unreplayed,
        problems=tuple(problems),
        violations=tuple(
            Violation(declaration, module, axioms)
            for (module, declaration), axioms in sorted(violations.items())
        ),
        theorems=results,
        crashes=tuple(crashes),
    )


def _judge_theorem(theorem: Theorem, record: Record, refused: bool) -> TheoremResult:
    result = TheoremResult(
        theorem.name,
        "proved",
        module=record["module"],
        axioms=tuple(sorted(set(record["axioms"]))),
        statement=record["statement"],
        hypotheses=tuple(record["hypotheses"]),
        pinned=theorem.statement is not None and record["mismatch"] is None,
    )
    if forbidden := [axiom for axiom in result.axioms if axiom not in ALLOWED_AXIOMS]:
        return replace(result, status="forbidden_axioms", reason=f"rests on {', '.join(forbidden)}")
    if not record["is_theorem"]:
        return replace(result, status="not_a_theorem", reason="is not a theorem")
    if record["is_field"] and theorem.statement is None:
        reason = "only takes a field out of its hypothesis, which proves nothing"
        return replace(result, status="not_a_theorem", reason=reason)
    if refused:
        reason = f"is in {result.module}, which the kernel rejects"
        return replace(result, status="rejected", reason=reason)
    if record["mismatch"] is not None:
        return replace(result, status="wrong_statement", reason=record["mismatch"])
    return result
