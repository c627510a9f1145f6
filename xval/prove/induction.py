"""`xval check --inductive`: whether every step keeps the invariants, from any state that meets
them all."""

from collections.abc import Collection

from click import style

from translator import ir
from translator.ir.instances import describe, suggestion
from xval.engines.selection import is_restricted
from xval.prove.escapes import escape_lines, view_escape
from xval.prove.goals import provable_claims
from xval.prove.results import InductionResult
from xval.prove.search import find_escapes
from xval.reports.terminal import plain, table, word
from xval.system.errors import UsageError
from xval.system.limits import Limits


def check_induction(
    spec: ir.Spec, instance: ir.Instance, wanted: Collection[str], limits: Limits
) -> InductionResult:
    """Of the wanted claims, or of all. Each may rest on all of the spec's invariants."""
    claims = {it.name: it for it in provable_claims(spec) if not is_restricted(it)}
    for name in wanted:
        if name not in claims:
            raise UsageError(
                f"--inductive is about what every step keeps, and {name} is no such claim. "
                + suggestion(name, claims)
            )
    every = find_escapes(spec, instance, list(claims.values()), limits=limits)
    escapes = {name: every[name] for name in wanted or every}
    return InductionResult(
        verdict="fail" if any(escapes.values()) else "pass",
        spec=spec.key,
        instance=describe(spec, instance),
        claims={name: view_escape(spec, it) if it else None for name, it in escapes.items()},
    )


def render_induction(result: InductionResult) -> str:
    lines = [f"{style(plain(result['spec']), bold=True)} on {plain(result['instance'])}"]
    claims = result["claims"].items()
    lines += table([[plain(name), "not inductive" if it else "inductive"] for name, it in claims])
    for name, escape in claims:
        if escape:
            lines += ["", f"not inductive: {plain(name)}", *escape_lines(escape, "every invariant")]
    if result["verdict"] == "pass":
        summary = (
            "no step breaks an invariant here, with small integers and short lists.\n"
            "That is no proof; `xval prove` makes one."
        )
    else:
        summary = (
            "not inductive, though the claims may still be true.\n"
            "If such a state cannot be reached, add an @invariant that rules it out."
        )
    return "\n".join([*lines, "", f"{word(result['verdict'])}: {summary}"])
