"""A Lean program that prints a machine's graph, and the values of its predicates."""

from collections.abc import Sequence

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import TupleType
from translator.ir.questions import Live, Question
from translator.lean.claims import Statements
from translator.lean.data import apply, listing
from translator.lean.expressions import OPEN, Printer
from translator.lean.model import each_choice
from translator.lean.names import Names, module_of
from translator.text.layout import ATOM, Text, beside, hanging
from translator.text.templating import render

LIBRARY = "Xval.Probe"
_UNIT = "_root_.Unit"


@immutable()
class Case:
    """At most `most_states` states of one instance: the nearest, or those on seeded walks."""

    instance: ir.Instance
    live: Live
    most_states: int
    walks: bool = False


def library_files() -> dict[str, str]:
    return {"Xval/Probe.lean": render("lean", "Probe.lean", source="xval's library")}


def probe_script(spec: ir.Spec, questions: Sequence[Question], cases: Sequence[Case]) -> str:
    """It takes the name of a file, and writes there what Xval/Probe.lean describes."""
    module = module_of(spec)
    imports = [LIBRARY, f"{module}.Generated.Claims", f"{module}.Generated.Encoding"]
    main = f"def main := Xval.Probe.main [{module}.probe']\n"
    return "".join(f"import {it}\n" for it in imports) + probe_text(spec, questions, cases) + main


def probe_text(spec: ir.Spec, questions: Sequence[Question], cases: Sequence[Case]) -> str:
    """Defines `probe'` in the spec's namespace."""
    printer = Printer(Names(spec))
    statements = Statements(spec, printer)
    goals = [it.declaration for it in questions if it.role == "goal"]

    def live_type(claim: ir.Declaration) -> str:
        return printer.data.type(build.pack(claim.args).type).within(ATOM) if claim.args else _UNIT

    def live_values(claim: ir.Declaration, case: Case) -> str:
        kinds = tuple(it.type for it in claim.args)
        values = [
            printer.data.constant(args[0], kinds[0])
            if len(args) == 1
            else printer.data.constant(args, TupleType(kinds))
            for args in case.live[claim]
        ]
        return listing(values).text

    def answers(question: Question) -> str:
        subject = question.declaration
        with printer.binding(subject.args) as args:
            if question.role == "allows":
                allowed = f"Allowed.{printer.names.declaration(subject)}"
                value = apply(allowed, *map(Text, [*args, "s", "a"]))
            else:
                value = printer.term(question.body)
            parts = listing([Text(f"Encode.encode {it}") for it in args])
            one = Text(beside("[", apply("Xval.Probe.answer", parts, value).text, "]"))
            if question.role != "goal":
                return each_choice(subject.choices, printer, one).text
            head = f"live'{goals.index(subject)}.flatMap fun ({', '.join(args)}) =>"
            return Text(hanging(head, one.text), OPEN).text

    def machine(number: int) -> str:
        """CPython raised on no step that is compared, so Lean must not think that one does."""
        quiet, instance = statements.raising.in_state, f"instance'{number}"
        if quiet == build.TRUE:
            return f"(machine {instance})"
        test = f"let p := {instance}; {printer.term(quiet).text}"
        return f"({statements.quiet_machine(instance)}.only fun s _ => {test})"

    return render(
        "lean",
        "probe_text.lean",
        module=printer.names.module,
        live_types=[live_type(it) for it in goals],
        of_states=[answers(it) for it in questions if not it.is_about_steps],
        of_steps=[answers(it) for it in questions if it.is_about_steps],
        cases=[
            {
                "machine": machine(number),
                "instance": statements.instance(case.instance),
                "live": [live_values(it, case) for it in goals],
                "search": "walks" if case.walks else "nearest",
                "most_states": case.most_states,
            }
            for number, case in enumerate(cases)
        ],
    )
