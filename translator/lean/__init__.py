"""The Lean back end: a spec's executable machine, and the statements of its claims."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from translator import ir
from translator.ir.build import TRUE
from translator.ir.traversal import expressions_of, functions_called, transient_conditions
from translator.lean.claims import Statements, is_stated_by_hand, lean_claims
from translator.lean.data import Data, comment, nonempty_kinds, ranks_nodes
from translator.lean.expressions import Printer
from translator.lean.model import (
    Definition,
    define_function,
    describe_action,
    describe_initial,
    describe_type,
)
from translator.lean.names import Names, module_of
from translator.text.templating import render

__all__ = [
    "TOOLCHAIN",
    "Names",
    "lean_claims",
    "module_of",
    "package_files",
    "spec_files",
    "statement_module",
    "without_unused_library",
]

TOOLCHAIN = "leanprover/lean4:v4.33.1"
_LIBRARY = Path(__file__).parent / "library"
_LIBRARY_MODULE = re.compile(r"\bXval(?:\.\w+)+")


def package_files(modules: Iterable[str]) -> dict[str, str]:
    """What a Lake package needs beside the specs with these module names, by relative path."""
    notice = render("lean", "notice", source="xval's library")
    library = {
        path.relative_to(_LIBRARY).as_posix(): notice + path.read_text("utf-8")
        for path in sorted(_LIBRARY.rglob("*.lean"))
    }
    lakefile = render("lean", "lakefile.toml", modules=sorted(modules))
    return {"lakefile.toml": lakefile, "lean-toolchain": f"{TOOLCHAIN}\n", **library}


def without_unused_library(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A package less those modules of xval's library that nothing else in it names."""
    unused = {path for path in files if path.startswith("Xval/")}
    pending = [path for path in files if path not in unused]
    while pending:
        text = re.sub("[«»]", "", files[pending.pop()].decode(errors="replace"))
        for module in _LIBRARY_MODULE.findall(text):
            path = module.replace(".", "/") + ".lean"
            if path in unused:
                unused.remove(path)
                pending.append(path)
    return {path: content for path, content in files.items() if path not in unused}


def statement_module(claim: ir.Claim, names: Names) -> str:
    if is_stated_by_hand(claim):
        return f"{names.module}.Statements"
    return f"{names.module}.Generated.{'Scenarios' if isinstance(claim, ir.Scenario) else 'Claims'}"


def spec_files(spec: ir.Spec) -> dict[str, str]:
    """The generated modules of one spec, by path within the package."""
    names = Names(spec)
    printer = Printer(names)
    statements = Statements(spec, printer)
    bare = Data(names, prefix="")

    def reached(declarations: Iterable[ir.Declaration | None]) -> list[ir.Function]:
        return functions_called(expr for it in declarations if it for expr in expressions_of(it))

    def defined(functions: Iterable[ir.Function]) -> list[Definition]:
        return [define_function(it, printer, statements.raising.body_of(it)) for it in functions]

    def parameter_type(parameter: ir.Parameter) -> str:
        return "Nat" if parameter.counts else bare.type(parameter.type).text

    in_model = reached([*spec.assumptions, spec.initial, *spec.actions])
    in_claims = reached([*transient_conditions(spec), *spec.claims, spec.proper_end])
    in_claims += statements.raising.functions()
    predicates = defined(it for it in dict.fromkeys(in_claims) if it not in in_model)
    scenarios = [it for it in spec.claims if isinstance(it, ir.Scenario)]
    stated = [it for it in lean_claims(spec) if it not in scenarios and not is_stated_by_hand(it)]
    claims = [statements.claim(claim) for claim in stated]
    for claim in stated:
        if isinstance(claim, ir.Invariant) and claim.restrictions:
            predicates.append(statements.allowed(claim))
        elif isinstance(claim, ir.NoStepRaises) and not statements.raising.is_possible:
            claims.append(statements.trivial_proof(claim))
    if statements.raising.in_state != TRUE:
        predicates.append(statements.quiet_steps())
    values = {
        "source": comment(spec.location.path.name),
        "module": names.module,
        "doc": comment(spec.doc),
        "ranks_nodes": ranks_nodes(spec),
        "types": [describe_type(kind, names) for kind in names.types],
        "parameters": [
            (names.parameter(parameter.name), parameter_type(parameter))
            for parameter in sorted(spec.parameters, key=lambda parameter: parameter.counts is None)
        ],
        "nonempty": [(names.nonempty(it), bare.count(it).text) for it in nonempty_kinds(spec)],
        "variables": [
            (names.member("State", variable.name), printer.data.type(variable.type).text)
            for variable in spec.variables
        ],
        "helpers": defined(in_model),
        "initial": describe_initial(spec.initial, printer),
        "actions": [describe_action(action, printer) for action in spec.actions],
        "predicates": predicates,
        "contracts": [statements.contract(it) for it in spec.contracts],
        "claims": claims,
        "steps_can_raise": statements.raising.is_possible,
        "scenarios": [statements.scenario(it) for it in scenarios],
    }
    parts = ["Model", "Claims", "Encoding"]
    if scenarios:
        parts.append("Scenarios")
    return {
        f"{names.module}/Generated/{part}.lean": render("lean", f"{part}.lean", **values)
        for part in parts
    }
