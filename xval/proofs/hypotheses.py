"""What Python calls the hypotheses of a generated statement, by the text that Lean prints."""

from translator import ir, lean
from translator.lean.data import nonempty_kinds
from translator.lean.expressions import state_arguments


def of_nodes(spec: ir.Spec) -> dict[str, str]:
    return {f"p.{it.count} ≠ 0": f"len({it.count}) > 0" for it in nonempty_kinds(spec)}


def of_assumptions(spec: ir.Spec, names: lean.Names) -> dict[str, str]:
    found = {}
    for assumption in spec.assumptions:
        assert isinstance(assumption.body, ir.Call)
        function = assumption.body.function
        call = " ".join([names.function(function), *state_arguments(function)])
        found[f"{names.module}.{call} = true"] = assumption.name
    return found


def of_contracts(spec: ir.Spec, names: lean.Names) -> dict[str, str]:
    return {f"{names.module}.{names.declaration(it)} run": it.name for it in spec.contracts}
