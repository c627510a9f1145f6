"""Traces as Lean theorems: a witness is proved, and a violated safety claim is refuted."""

from collections.abc import Sequence

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.values import Value
from translator.lean.claims import Statements
from translator.lean.data import apply, comment, listing
from translator.lean.expressions import Printer
from translator.lean.names import Names
from translator.text.layout import ATOM, Text
from translator.text.templating import render

_BY_KERNEL = "(by decide +kernel)"


@immutable()
class Crossing:
    """`steps` lead, on an unreduced instance, to where the claim is decided for `arguments`."""

    claim: ir.Claim
    instance: ir.Instance
    steps: Sequence[tuple[ir.Action, Sequence[Value]]]
    arguments: Sequence[Value] = ()


def crossed_module(names: Names) -> str:
    return f"{names.module}.Generated.Crossed"


def crossed_names(claim: ir.Claim, names: Names) -> tuple[str, str]:
    """The theorem, and the definition that states it."""
    namespace = f"{names.module}.{_namespace(claim, names)}"
    return f"{namespace}.proof'", f"{namespace}.statement'"


def crossed_files(spec: ir.Spec, crossings: Sequence[Crossing]) -> dict[str, str]:
    statements = Statements(spec, Printer(Names(spec)))
    text = render(
        "lean",
        "Crossed.lean",
        source=comment(spec.location.path.name),
        module=statements.names.module,
        theorems=[_describe(it, statements) for it in crossings],
    )
    return {
        "Xval/Follow.lean": render("lean", "Follow.lean", source="xval's library"),
        crossed_module(statements.names).replace(".", "/") + ".lean": text,
    }


def _namespace(claim: ir.Claim, names: Names) -> str:
    return f"{names.declaration(claim)}'"


def _describe(crossing: Crossing, statements: Statements) -> dict[str, object]:
    claim, printer, names = crossing.claim, statements.printer, statements.names
    steps = [statements.step(action, args) for action, args in crossing.steps]
    last = steps.pop() if isinstance(claim, ir.StepProperty) else None
    with printer.binding(claim.args) as args:
        given = zip(args, claim.args, crossing.arguments, strict=True)
        arguments = [
            (name, printer.data.type(var.type).text, printer.data.constant(value, var.type).text)
            for name, var, value in given
        ]
    negation = "" if isinstance(claim, ir.Witness) else "¬"
    return {
        "namespace": _namespace(claim, names),
        "instance": statements.instance(crossing.instance),
        "arguments": arguments,
        "trace": listing(steps).text,
        "statement": f"{negation}Claim.{names.declaration(claim)}",
        "proof": _proof(claim, args, last, statements),
    }


def _proof(claim: ir.Claim, args: list[str], last: Text | None, statements: Statements) -> str:
    follow = f"trace' {_BY_KERNEL}"
    if isinstance(claim, ir.Witness):
        premises = [_BY_KERNEL for _ in statements.premises_of_example()]
        return f"⟨{', '.join(['p', *premises])}, {statements.quiet_machine()}.witnessed {follow}⟩"
    claimed = " ".join(["claim' p", *(_BY_KERNEL for _ in statements.spec.assumptions)])
    if last is not None:
        refute = f"(machine p).refute_step ({claimed}) trace'"
        return f"fun claim' => {apply(refute, last, Text(_BY_KERNEL)).text}"
    assert isinstance(claim, ir.Invariant)

    def for_arguments(proof: str) -> str:
        """The statement may say first that no domain raises."""
        proof = proof if statements.raising.in_domains(claim) == build.TRUE else f"({proof}).2"
        return " ".join([proof, *args])

    if claim.is_law:
        return f"fun claim' => absurd ({for_arguments(claimed)}) {_BY_KERNEL}"
    if claim.restrictions:
        allowed = apply(f"Allowed.{statements.names.declaration(claim)}", *map(Text, args))
        machine = f"((machine p).only {allowed.within(ATOM)})"
        in_domain = "" if build.in_domain(claim.choices) == build.TRUE else f" {_BY_KERNEL}"
        holds = f"{for_arguments(claimed)}{in_domain} s h"
    else:
        machine, holds = "(machine p)", for_arguments(f"{claimed} s h")
    return f"fun claim' => {machine}.refute_invariant (fun s h => {holds}) {follow}"
