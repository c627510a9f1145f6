"""The spec class as a whole while it is lowered, and the lowering of its functions."""

import ast
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import reduce
from types import FunctionType, NoneType
from typing import Any, Self

from translator import ir
from translator.errors import Location, SpecError, one
from translator.frontend import expressions, records, statements
from translator.frontend.aliasing import CONSTANT, shared
from translator.frontend.annotations import Discoveries, Types, Unreadable, hints_of, local_types
from translator.frontend.coercion import Untyped, coerce, join, required
from translator.frontend.flow import Flow, Returning
from translator.frontend.language import CLAIM_ROLES, LeadsTo, Spec, mark_of
from translator.frontend.mistakes import Consequence, Mistakes
from translator.frontend.scope import (
    MISTAKEN,
    Binding,
    Local,
    OpenFunction,
    Scope,
    Unavailable,
    Variables,
    View,
)
from translator.frontend.signatures import signature_of
from translator.frontend.simplify import simplify
from translator.frontend.sources import FunctionNode, Sources, nodes_in
from translator.ir import build
from translator.ir.datatypes import BOOL, STR, ListType, OptionalType, Type
from translator.ir.instances import suggestion
from translator.ir.transforms import StatePassing
from translator.ir.traversal import walk


def doc_of(documented: Any) -> str:
    return inspect.cleandoc(documented.__doc__ or "")


def _returned_by(function: FunctionNode) -> list[ast.expr]:
    values = (node.value for node in nodes_in(function) if isinstance(node, ast.Return))
    return [value for value in values if value and ast.unparse(value) != "None"]


class Program:
    def __init__(self, cls: type[Spec], sources: Sources, known: Discoveries) -> None:
        self.cls = cls
        self.sources = sources
        self.types = Types(cls, sources, known)
        self.parameters: dict[str, ir.Parameter] = {}
        self.variables: dict[str, ir.Field] = {}
        self.actions: dict[str, ir.Action] = {}
        self.comparisons: dict[Type, ir.Function] = {}
        self.mistakes = Mistakes()
        self.mistaken_members: set[str] = set()
        self.inferred_locals: dict[ast.Name, Type] = {}
        self.printing: set[FunctionType] = set()
        self.effects: dict[FunctionType, bool] = {}
        self._inferred: dict[tuple[FunctionType, View | Type | None], Type] = {}
        self.translated: set[FunctionNode] = set()
        # Reported at the end, since a type that makes one a slip may still be revised.
        self.slips: list[SpecError] = []
        self.strings_left_out: set[str] = set()
        # Where next() has no default. Locations on one line are equal, hence the columns.
        self.bare_nexts: set[tuple[Location, object]] = set()
        self.returns_new: set[ir.Function] = set()
        self._functions: dict[tuple[FunctionType, View | Type | None], ir.Function] = {}
        self.state_passing = StatePassing(self.variables)
        self._asking: set[FunctionType] = set()
        self._calling: list[FunctionType] = []
        for names in (local_types(cls), *sources.modules.values()):
            self.types.learn_aliases(names)

    def member(self, name: str, node: ast.AST, scope: Scope) -> Any:
        if name in self.variables or name in self.parameters:
            raise scope.error(node, f"self.{name} is not a method", "Index it with [...].")
        if name in ("refused", "expect", "expect_stuck"):
            advice = "Use assert, or an @invariant."
            raise scope.error(node, f"{name} belongs in a @scenario", advice)
        if not hasattr(self.cls, name) or name in self.mistaken_members:
            raise self.undeclared(name, node, scope)
        return inspect.getattr_static(self.cls, name)

    def undeclared(self, name: str, node: ast.AST, scope: Scope) -> SpecError:
        if name in self.mistaken_members:
            return Consequence(scope.at(node), f"{name} has a mistake")
        own = [it for it in dir(self.cls) if it not in dir(Spec) and it != name]
        advice = suggestion(name, dict.fromkeys([*self.variables, *self.parameters, *own]))
        if not advice.startswith("Did"):
            advice = f"Declare a state variable in the class body, as in: {name}: int"
        return scope.error(node, f"{name} is not declared in {self.cls.__name__}", advice)

    def action(self, name: str, at: Location) -> ir.Action:
        if name not in self.actions:
            mark = mark_of(getattr(self.cls, name, None))
            is_mistaken = self.mistakes and mark and mark.role == "action"
            raise (Consequence if is_mistaken else SpecError)(
                at, f"{name} is not an @action", suggestion(name, self.actions)
            )
        return self.actions[name]

    def choose(self, condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
        """An `if`. The strings of a branch that a constant has switched off are noted."""
        for expr in walk(otherwise) if condition == build.TRUE else ():
            if isinstance(expr, ir.Const) and expr.type == STR:
                self.strings_left_out.add(expr.value)
        return build.choose(condition, then, otherwise)

    def local_annotation(self, node: ast.expr, scope: Scope) -> Type:
        try:
            annotation = eval(ast.unparse(node), {**scope.frame.names, **local_types(self.cls)})
        except Exception as error:
            raise scope.error(node, f"this annotation cannot be read: {error}") from None
        return self.types.resolve(annotation, scope.at(node))

    def syntax(self, function: Any, at: Location) -> FunctionNode:
        found = self.sources.syntax_of(function) if isinstance(function, FunctionType) else None
        if found is None:
            name = getattr(function, "__name__", function)
            raise SpecError(
                at,
                f"{name} is not a plain function of this project",
                "Use def, with no async and no other decorator, in the spec's folder.",
            )
        self.translated.add(found)
        return found

    def signature(
        self, function: FunctionType, at: Location, *, has_receiver: bool
    ) -> tuple[FunctionNode, str, dict[str, Any]]:
        """The function's syntax, its name for `self`, and the type of each other argument."""
        syntax = self.syntax(function, at)
        at = Location(OpenFunction.of(function).path, syntax.lineno)
        if syntax.args.vararg or syntax.args.kwarg:
            raise SpecError(at, "*args and **kwargs are not supported", "Name each argument.")
        names = list(signature_of(function).parameters)
        hints = hints_of(function, self.cls)
        for name in hints.keys() - names[int(has_receiver) :]:
            if isinstance(hints[name], Unreadable):
                self.mistakes.note(hints[name].at(at))
        if has_receiver and (not names or (names[0] in hints and names[0] != "self")):
            raise SpecError(
                at, f"{function.__name__} has no self", "Add self as its first argument."
            )
        receiver = names.pop(0) if has_receiver else ""
        kinds: dict[str, Any] = {}
        written = {it.arg: it for it in nodes_in(syntax.args) if isinstance(it, ast.arg)}
        for name in names:
            kinds[name] = MISTAKEN
            here = Scope(self, OpenFunction.of(function), Variables(), {}).at(written[name])
            with self.mistakes.noting():
                kinds[name] = self._argument_type(function, name, hints, here)
        return syntax, receiver, kinds

    def _argument_type(
        self, function: FunctionType, name: str, hints: dict[str, Any], at: Location
    ) -> View | Type:
        mark = mark_of(function)
        if mark and mark.role == "step_property" and hints.get(name, Self) in (Self, self.cls):
            return View(after=True)
        if hints.get(name) in (Self, self.cls):
            advice = f"Drop it, and call the method on it: {name}.{function.__name__}(...)."
            raise SpecError(at, f"{name} is a state, which only a @step_property takes", advice)
        if name not in hints:
            raise SpecError(at, f"{name} has no type", f"Annotate it, as in: {name}: Node")
        return self.types.resolve(hints[name], at)

    def is_procedure(self, method: FunctionType) -> bool:
        return self._result(method) is NoneType

    def is_stated_by_asserts(self, method: FunctionType) -> bool:
        """Whether it is a claim that returns nothing, and is false where an assert fails."""
        mark, syntax = mark_of(method), self.sources.syntax_of(method)
        if not (mark and syntax and mark.role in ("invariant", "law", "step_property")):
            return False
        lines = {type(node) for node in nodes_in(syntax)}
        return ast.Assert in lines and ast.Raise not in lines and not _returned_by(syntax)

    def _result(self, function: FunctionType) -> Any:
        """The annotation of what it returns, or `Any` if that has to be inferred."""
        at = Location(OpenFunction.of(function).path, function.__code__.co_firstlineno)
        mark = mark_of(function)
        if mark is not None:
            if mark.role == "scenario":
                raise SpecError(at, "only another scenario can call a @scenario", "Call its steps.")
            return {"action": NoneType, "initial": NoneType, "reduction": NoneType}.get(
                mark.role, LeadsTo if mark.role == "progress" else bool
            )
        if "return" in (hints := hints_of(function, self.cls)):
            return hints["return"]
        returned = _returned_by(self.syntax(function, at))
        return NoneType if all(map(self._calls_procedure, returned)) else Any

    def _calls_procedure(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name("self"), attr=name)):
                method = getattr(self.cls, name, None)
                if isinstance(method, FunctionType) and method not in self._asking:
                    self._asking.add(method)
                    try:
                        return self.is_procedure(method)
                    finally:
                        self._asking.remove(method)
        return False

    def result_type(
        self, function: FunctionType, at: Location, receiver: View | Type | None
    ) -> Type:
        result = self._result(function)
        if result in (NoneType, LeadsTo):
            raise SpecError(
                at,
                f"{function.__name__} gives no value that can be used here",
                "Call a method that returns None on a line of its own, in an action.",
            )
        own = Location(OpenFunction.of(function).path, self.syntax(function, at).lineno)
        if result is not Any:
            return self.types.resolve(result, own)
        if (function, receiver) not in self._inferred:
            self._inferred[function, receiver] = self._infer(function, at, receiver)
        return self._inferred[function, receiver]

    def _infer(self, function: FunctionType, at: Location, receiver: View | Type | None) -> Type:
        syntax, _, scope = self.open(function, at, receiver)
        found: list[Type | None] = []

        def lower_result(node: ast.Return, now: Scope) -> ir.Expr:
            if node.value is None or ast.unparse(node.value) == "None":
                found.append(None)
            else:
                with suppress(Untyped):
                    found.append(expressions.lower(node.value, now).type)
            return build.TRUE

        def on_end(now: Scope) -> ir.Expr:
            found.append(None)
            return build.TRUE

        self.enter(function, at)
        try:
            flow = Flow(
                on_end, lambda *_: build.TRUE, Returning(BOOL, lower_result), writes_state=True
            )
            statements.lower_block(
                syntax.body if isinstance(syntax, ast.FunctionDef) else [], scope, flow
            )
        finally:
            self.leave()
        if not any(found):
            problem = f"{function.__name__} does not say what it returns"
            raise scope.doubt(syntax, problem, "Annotate it, as in: -> set[Node]")
        kind = reduce(join, filter(None, found))
        return OptionalType(required(kind)) if None in found else kind

    def enter(self, function: FunctionType, at: Location) -> int:
        if function in self._calling:
            advice = "Use a for loop with a bound."
            raise SpecError(at, f"{function.__name__} calls itself, which is not supported", advice)
        self._calling.append(function)
        return len(self._calling) - 1

    def leave(self) -> None:
        self._calling.pop()

    @contextmanager
    def outside(self, depth: int) -> Iterator[None]:
        """While lowering what follows an inlined call, that call is no longer under way."""
        suspended = self._calling[depth:]
        del self._calling[depth:]
        try:
            yield
        finally:
            self._calling[depth:] = suspended

    def open(
        self, function: FunctionType, at: Location, receiver: View | Type | None
    ) -> tuple[FunctionNode, tuple[ir.Var, ...], Scope]:
        """The function's syntax, its arguments, and the scope at its first line."""
        syntax, own, kinds = self.signature(function, at, has_receiver=receiver is not None)
        variables = Variables()
        bindings: dict[str, Binding] = {}
        args = []
        for name, kind in ({own: receiver, **kinds} if own else kinds).items():
            if isinstance(kind, View | Unavailable):
                bindings[name] = kind
                variables.has_mistake |= kind is MISTAKEN
            else:
                args.append(variables.borrowing(name, kind, CONSTANT))
                bindings[name] = Local(args[-1], kind)
        scope = Scope(self, OpenFunction.of(function), variables, bindings)
        hints = hints_of(function, self.cls)
        for arg in args:
            scope = records.narrowed(arg, hints.get(arg.name), scope)
        return syntax, tuple(args), scope

    def function(
        self, original: FunctionType, at: Location, receiver: View | Type | None
    ) -> ir.Function:
        key = (original, receiver)
        if key not in self._functions:
            self.syntax(original, at)
            mark = mark_of(original)
            role: Any = "holds" if mark and mark.role in CLAIM_ROLES else ""
            kind = self.result_type(original, at, receiver)
            self._functions[key] = self.lower_function(original, at, receiver, kind, role)
        return self._functions[key]

    def lower_function(
        self,
        original: FunctionType,
        at: Location,
        receiver: View | Type | None,
        kind: Type,
        role: Any,
        select: Callable[[ast.expr, Scope], ast.expr] = lambda node, scope: node,
    ) -> ir.Function:
        """`select` picks the part of each returned expression that this function stands for."""
        syntax, args, scope = self.open(original, at, receiver)
        unordered: list[ir.Expr] = []
        all_new, by_asserts = True, self.is_stated_by_asserts(original)

        def lower_result(node: ast.Return, now: Scope) -> ir.Expr:
            nonlocal all_new
            returned = select(node.value or ast.copy_location(ast.Constant(None), node), now)
            if kind == BOOL:
                return build.TRUE if by_asserts else expressions.verdict(returned, now)
            if str(kind).startswith(("list[", "unordered list[")):
                value = expressions.lower_items(returned, now, kind)
                if (
                    expressions.form_of(value) == "bag"
                    and str(kind).startswith("list[")
                    and not mark_of(original)
                ):
                    unordered.append(value)
                    return ir.Const(kind, ())
                value = coerce(value, kind, returned, now)
            else:
                value = expressions.lower_as(returned, kind, now)
            local = now.locals.get(getattr(returned, "id", ""))
            all_new &= not shared(value, now) or (isinstance(local, Local) and local.owned)
            return value

        def on_return(node: ast.AST, value: ir.Expr | None, now: Scope) -> ir.Expr:
            assert value is not None
            return value

        def on_end(now: Scope) -> ir.Expr:
            if by_asserts:
                return build.TRUE
            if isinstance(kind, OptionalType):
                return ir.Const(kind, None)
            problem = f"{original.__name__} can end without returning {one(kind)}"
            self.mistakes.note(now.doubt(syntax, problem, "End every path with a return."))
            return ir.Const(kind, None)

        body: ir.Expr = ir.Const(kind, None)
        self.enter(original, at)
        try:
            lines = syntax.body if isinstance(syntax, ast.FunctionDef) else []
            flow = Flow(on_end, on_return, Returning(kind, lower_result, by_asserts))
            with self.mistakes.noting():
                body = statements.lower_block(lines, scope, flow)
        finally:
            self.leave()
        assert self.mistakes or not scope.variables.has_mistake, "a line was passed over in silence"
        if unordered:
            return self.lower_function(
                original, at, receiver, ListType(kind.parts()[0], form="bag"), role
            )
        # Simplifying drops conversions such as frozenset(...), which callers must still see.
        body = replace(simplify(body, scope.at(syntax)), type=kind)
        function = ir.Function(original.__name__, doc_of(original), args, body, role)
        if all_new or scope.variables.has_mistake:
            self.returns_new.add(function)
        return function
