"""The module that defines a spec's machine."""

from collections.abc import Sequence

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import EnumType, RecordType, Type, node_kinds
from translator.ir.traversal import reads
from translator.lean.data import Data, apply, comment, default_variant, kinds_for_default
from translator.lean.expressions import OPEN, Printer, is_plain, state_arguments
from translator.lean.names import Names
from translator.text.layout import ATOM, Text, beside, hanging


@immutable()
class Definition:
    doc: str
    text: str


def define(doc: str, head: str, body: str) -> Definition:
    return Definition(comment(doc), hanging(f"{head} :=", body))


def define_function(function: ir.Function, printer: Printer, body: ir.Expr) -> Definition:
    states = state_arguments(function)
    context = (
        "(p : Params)" if states == ["p"] else f"{{p : Params}} ({' '.join(states)} : State p)"
    )
    with printer.binding(function.args):
        result = printer.data.type(function.body.type).text
        name, args = printer.names.function(function), printer.binders(function.args)
        text = printer.definition(body)
    return define(function.doc, f"def {name} {context}{args} : {result}", text)


def describe_type(kind: Type, names: Names) -> dict[str, object]:
    """What the templates need to declare an enum, a dataclass or a union."""
    data = Data(names, prefix="")
    counts = [data.count(it).text for it in node_kinds(kind)]
    common = {"name": names.type(kind), "counts": counts, "applied": data.type(kind).within(ATOM)}
    if isinstance(kind, EnumType):
        variants = [{"name": names.member(kind, it.name), "fields": []} for it in kind.cls]
        default = f".{variants[0]['name']}"
        return {**common, "form": "enum", "variants": variants, "default": default, "needs": []}
    assert isinstance(kind, RecordType)

    def needs(of: Type) -> list[str]:
        return sorted(data.count(it).text for it in kinds_for_default(of))

    first = default_variant(kind)
    return {
        **common,
        "form": "union" if kind.is_union else "structure",
        "variants": [
            {
                "name": data.constructor(kind, variant.cls).rpartition(".")[2],
                "test": names.member(kind, f"is{variant.name}", "test"),
                "fields": [
                    (names.member(kind, field), data.type(of).text) for field, of in variant.fields
                ],
            }
            for variant in kind.variants
        ],
        "accessors": [
            {
                "name": names.member(kind, field),
                "type": data.type(of).text,
                "needs": needs(of),
                "partial": any(field not in dict(it.fields) for it in kind.variants),
            }
            for field, of in kind.fields.items()
        ],
        "default": data.constructor(kind, first.cls) + " default" * len(first.fields),
        "needs": needs(kind),
    }


def each_choice(choices: Sequence[ir.Choice], printer: Printer, innermost: Text) -> Text:
    """The lists that `innermost` gives for each choice of arguments, which are bound, joined."""
    for choice in reversed(choices):
        pattern = printer.term(build.pack(choice.vars)).text
        head = beside(printer.as_list(choice.source).within(ATOM), f".flatMap fun {pattern} =>")
        innermost = Text(hanging(head, innermost.text), OPEN)
    return innermost


def describe_initial(start: ir.Action, printer: Printer) -> dict[str, object]:
    name = printer.names.declaration(start)
    with printer.binding(start.args) as args:
        head = f"def {name} (p : Params){printer.binders(start.args)} : Option (State p)"
        states = Text(f"({' '.join([name, 'p', *args])}).toList")
        return {
            "definition": define(start.doc, head, printer.term(start.body).text),
            "states": each_choice(start.choices, printer, states).text,
        }


def describe_action(action: ir.Action, printer: Printer) -> dict[str, object]:
    name = printer.names.declaration(action)
    with printer.binding(action.args) as args:
        binders = printer.binders(action.args)
        head = f"def {name} {{p : Params}} (s : State p){binders} : Option (State p)"
        label = printer.action(action, *map(Text, args)).text
        step = apply(name, Text("s"), *map(Text, args))
        domain = build.in_domain(action.choices)
        if domain != build.TRUE:
            step = printer.conditional(domain, step, Text("none"))
        return {
            "definition": define(action.doc, head, printer.term(action.body).text),
            "constructor": printer.names.member("Action", action.name),
            "binders": binders,
            "args": args,
            "label": label,
            "step": hanging(f"| {label} =>", step.text),
            "candidates": each_choice(action.choices, printer, Text(f"[{label}]")).text,
            # Left to unfold `step` by itself, Lean may go on to evaluate the domain.
            "guarded": step.text if any(map(_may_be_evaluated, action.choices)) else "",
            "memberships": _memberships(action, printer),
        }


def _may_be_evaluated(choice: ir.Choice) -> bool:
    source = choice.source
    return not (build.is_nodes(source) or (is_plain(source) and reads(source)))


def _memberships(action: ir.Action, printer: Printer) -> list[str]:
    """For each choice, a proof that it offers the arguments of an enabled step."""
    guarded = [it for it in action.choices if not build.is_nodes(it.source)]
    proofs = []
    for choice in action.choices:
        if choice in guarded:
            position = guarded.index(choice)
            path = ".2" * position + (".1" if position < len(guarded) - 1 else "")
            proofs.append(f"(of_guard h){path}")
        else:
            proofs.append(f"(List.mem_finRange {printer.term(choice.vars[0]).text})")
    return proofs
