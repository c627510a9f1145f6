"""From a `@refines` method to the two claims that it makes."""

import ast
from dataclasses import MISSING, replace
from types import FunctionType
from typing import Any

from translator import ir
from translator.errors import SpecError
from translator.frontend.language import Mark
from translator.frontend.program import Program, doc_of
from translator.frontend.scope import Scope, View
from translator.ir import build
from translator.ir.datatypes import EnumType, RecordType, Type
from translator.ir.instances import suggestion
from translator.ir.refinement import Abstraction, can_give
from translator.ir.traversal import call_of, reads, substitute, types_of
from translator.ir.values import admit


def refinement_claims(
    spec: ir.Spec, abstract: ir.Spec, method: FunctionType, mark: Mark, program: Program
) -> list[ir.Claim]:
    name, at = method.__name__, mark.location
    if method.__code__.co_argcount != 1:
        raise SpecError(at, "a @refines method takes only self")
    for option in mark.options.keys() - {"abstract", "proved"}:
        raise SpecError(at, f"@refines has no option {option}", "Give parameters in its result.")
    if hasattr(spec.cls, f"{name}_initially"):
        raise SpecError(at, f"xval makes the claim {name}_initially itself", "Rename the other.")
    _require_same_types(spec, abstract, mark)
    mapping = _Mapping(spec, abstract, method, mark, program)
    abstraction = Abstraction(
        abstract, {it.name: mapping.parameter(it) for it in abstract.parameters}
    )
    before, after = mapping.state(View()), mapping.state(View(after=True))
    is_initial = can_give(spec.initial, {variable.name: variable for variable in spec.variables})
    proved = bool(mark.options.get("proved", program.cls._xval_proved))

    def claim(name: str, doc: str, body: ir.Expr) -> dict[str, Any]:
        holds = call_of(ir.Function(name, doc, (), body, "holds"))
        common = {"location": at, "method": method, "proved": proved, "abstract": abstract}
        return {"name": name, "doc": doc, "body": holds, **common}

    starts = f"Each initial state stands for an initial state of {abstract.name}."
    steps = doc_of(method) or f"Each step stands for a step of {abstract.name}, or for none."
    return [
        ir.RefinesStart(
            **claim(
                f"{name}_initially",
                starts,
                build.implies(is_initial, abstraction.starts_in(before)),
            )
        ),
        ir.RefinesStep(**claim(name, steps, abstraction.steps_or_stays(before, after))),
    ]


def _require_same_types(spec: ir.Spec, abstract: ir.Spec, mark: Mark) -> None:
    """The two machines meet in one module, where a name or a dataclass has one type."""

    def identities(kind: Type) -> list[object]:
        if isinstance(kind, RecordType):
            return [kind.name, *(variant.cls for variant in kind.variants)]
        return [str(kind)] if isinstance(kind, EnumType) else []

    own = {identity: kind for kind in types_of(spec) for identity in identities(kind)}
    for kind in types_of(abstract):
        if any(own.get(identity, kind) != kind for identity in identities(kind)):
            problem = f"{kind} is one type in {spec.name} and another in {abstract.name}"
            raise SpecError(mark.location, problem, "Import the one, or rename the other.")


class _Mapping:
    """Lowers the method once for each variable or parameter that its result names."""

    def __init__(
        self, spec: ir.Spec, abstract: ir.Spec, method: FunctionType, mark: Mark, program: Program
    ) -> None:
        self._own = {parameter.name: parameter for parameter in spec.parameters}
        self._abstract = abstract
        self._method = method
        self._at = mark.location
        self._program = program
        returned = (
            it.value
            for it in ast.walk(program.syntax(method, mark.location))
            if isinstance(it, ast.Return)
        )
        calls = (value for value in returned if isinstance(value, ast.Call))
        self._given = {keyword.arg for call in calls for keyword in call.keywords}

    def state(self, view: View) -> dict[str, ir.Expr]:
        return {it.name: self._part(it.name, it.type, view) for it in self._abstract.variables}

    def parameter(self, wanted: ir.Parameter) -> ir.Expr:
        """As the result gives it, or else the spec's own of that name, or else its default."""
        name, own, at = wanted.name, self._own.get(wanted.name), self._at
        is_shared = own is not None and (own.type, own.counts) == (wanted.type, wanted.counts)
        if wanted.counts and not is_shared:
            problem = (
                f"{self._abstract.name} has {name}: Nodes[{wanted.counts}], and this spec does not"
            )
            raise SpecError(at, problem, "Declare it with the same name and kind in both.")
        if name not in self._given:
            if is_shared:
                return ir.Param(wanted.type, name)
            if own is None and wanted.default is not MISSING:
                return ir.Const(wanted.type, admit(wanted.default, wanted.type))
            problem = f"the parameter {name} of {self._abstract.name} needs a value"
            raise SpecError(at, problem, f"Add {name}=... to the result.")
        given, *others = _results(self._part(name, wanted.type, View()).function.body)
        if reads(given) or any(other != given for other in others):
            raise SpecError(at, f"the parameter {name} cannot depend on the state")
        return given

    def _part(self, name: str, kind: Type, view: View) -> ir.Call:
        def select(node: ast.expr, scope: Scope) -> ast.expr:
            return self._named_values(node, scope)[name]

        function = self._program.lower_function(self._method, self._at, view, kind, "", select)
        title = f"{function.name}_{name}_after" if view.after else f"{function.name}_{name}"
        return call_of(replace(function, name=title, doc=""))

    def _named_values(self, node: ast.expr, scope: Scope) -> dict[str, ast.expr]:
        abstract = self._abstract
        variables = [variable.name for variable in abstract.variables]
        settable = [it.name for it in abstract.parameters if not it.counts]
        advice = f"Write: return {abstract.name}({', '.join(f'{it}=...' for it in variables)})"
        if not (isinstance(node, ast.Call) and scope.calls(node, abstract.cls)) or node.args:
            raise scope.error(node, f"a @refines method returns a state of {abstract.name}", advice)
        values = {str(keyword.arg): keyword.value for keyword in node.keywords}
        for name in values.keys() - {*variables, *settable}:
            problem = f"{name} cannot be given to {abstract.name}"
            raise scope.error(node, problem, suggestion(name, [*variables, *settable]))
        if missing := [name for name in variables if name not in values]:
            raise scope.error(node, f"{missing[0]} is missing", advice)
        if self._given.intersection(settable) - values.keys():
            raise scope.error(node, "each return must give the same parameters")
        return values


def _results(body: ir.Expr) -> list[ir.Expr]:
    """What each path returns, with the locals that it uses put in place."""
    match body:
        case ir.If(condition=condition, then=then, otherwise=otherwise) if reads(condition):
            return _results(then) + _results(otherwise)
        case ir.Let(var=var, value=value, body=rest):
            return _results(substitute(rest, var, value))
        case ir.Assert(body=rest):
            return _results(rest)
    return [body]
