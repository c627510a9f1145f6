"""The spec class as a whole while it is lowered, and the lowering of its functions."""

import ast
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import FunctionType, NoneType
from typing import Any, Self

from translator import ir
from translator.errors import Location, SpecError, one
from translator.frontend import expressions, statements
from translator.frontend.aliasing import CONSTANT, shared
from translator.frontend.annotations import Discoveries, Types, hints_of, local_types
from translator.frontend.flow import Flow, Returning
from translator.frontend.language import CLAIM_ROLES, LeadsTo, Spec, mark_of
from translator.frontend.scope import Binding, Local, OpenFunction, Scope, Variables, View
from translator.frontend.simplify import simplify
from translator.frontend.sources import FunctionNode, Sources
from translator.ir import build
from translator.ir.datatypes import BOOL, STR, OptionalType, Type
from translator.ir.instances import suggestion
from translator.ir.transforms import StatePassing
from translator.ir.traversal import walk


def doc_of(documented: Any) -> str:
    return inspect.cleandoc(documented.__doc__ or "")


class Program:
    def __init__(self, cls: type[Spec], sources: Sources, known: Discoveries) -> None:
        self.cls = cls
        self.sources = sources
        self.types = Types(cls, sources, known)
        self.parameters: dict[str, ir.Parameter] = {}
        self.variables: dict[str, ir.Field] = {}
        self.actions: dict[str, ir.Action] = {}
        self.comparisons: dict[Type, ir.Function] = {}
        self.translated: set[FunctionNode] = set()
        # Reported at the end, since a type that makes one a slip may still be revised.
        self.slips: list[SpecError] = []
        self.strings_left_out: set[str] = set()
        self.returns_new: set[ir.Function] = set()
        self._functions: dict[tuple[FunctionType, View | Type | None], ir.Function] = {}
        self.state_passing = StatePassing(self.variables)
        self._calling: list[FunctionType] = []
        for names in (local_types(cls), *sources.modules.values()):
            self.types.learn_aliases(names)

    def member(self, name: str, node: ast.AST, scope: Scope) -> Any:
        if name in self.variables or name in self.parameters:
            raise scope.error(node, f"self.{name} is not a method", "Index it with [...].")
        if name in ("refused", "expect", "expect_stuck"):
            advice = "Use assert, or an @invariant."
            raise scope.error(node, f"{name} belongs in a @scenario", advice)
        if not hasattr(self.cls, name):
            raise self.undeclared(name, node, scope)
        return inspect.getattr_static(self.cls, name)

    def undeclared(self, name: str, node: ast.AST, scope: Scope) -> SpecError:
        own = [it for it in dir(self.cls) if it not in dir(Spec) and it != name]
        advice = suggestion(name, dict.fromkeys([*self.variables, *self.parameters, *own]))
        if not advice.startswith("Did"):
            advice = f"Declare a state variable in the class body, as in: {name}: int"
        return scope.error(node, f"{name} is not declared in {self.cls.__name__}", advice)

    def action(self, name: str, at: Location) -> ir.Action:
        if name not in self.actions:
            raise SpecError(at, f"{name} is not an @action", suggestion(name, self.actions))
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
        names = list(inspect.signature(function, follow_wrapped=False).parameters)
        hints = hints_of(function, self.cls, at)
        if has_receiver and (not names or (names[0] in hints and names[0] != "self")):
            raise SpecError(
                at, f"{function.__name__} has no self", "Add self as its first argument."
            )
        receiver = names.pop(0) if has_receiver else ""
        mark = mark_of(function)
        kinds: dict[str, Any] = {}
        for name in names:
            if mark and mark.role == "step_property" and hints.get(name, Self) in (Self, self.cls):
                kinds[name] = View(after=True)
            elif hints.get(name) in (Self, self.cls):
                advice = f"Drop it, and call the method on it: {name}.{function.__name__}(...)."
                raise SpecError(at, f"{name} is a state, which only a @step_property takes", advice)
            elif name in hints:
                kinds[name] = self.types.resolve(hints[name], at)
            else:
                raise SpecError(at, f"{name} has no type", f"Annotate it, as in: {name}: Node")
        return syntax, receiver, kinds

    def is_procedure(self, method: FunctionType) -> bool:
        return self._result(method) is NoneType

    def _result(self, function: FunctionType) -> Any:
        at = Location(OpenFunction.of(function).path, function.__code__.co_firstlineno)
        mark = mark_of(function)
        if mark is not None:
            if mark.role == "scenario":
                raise SpecError(at, "only another scenario can call a @scenario")
            return {"action": NoneType, "initial": NoneType, "reduction": NoneType}.get(
                mark.role, LeadsTo if mark.role == "progress" else bool
            )
        hints = hints_of(function, self.cls, at)
        if "return" not in hints:
            advice = "Annotate it: -> bool, or -> None if it changes the state."
            raise SpecError(at, f"{function.__name__} does not say what it returns", advice)
        return hints["return"]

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
            if isinstance(kind, View):
                bindings[name] = kind
            else:
                args.append(variables.borrowing(name, kind, CONSTANT))
                bindings[name] = Local(args[-1], kind)
        return syntax, tuple(args), Scope(self, OpenFunction.of(function), variables, bindings)

    def function(
        self, original: FunctionType, at: Location, receiver: View | Type | None
    ) -> ir.Function:
        key = (original, receiver)
        if key not in self._functions:
            self.syntax(original, at)
            result = self._result(original)
            if result in (NoneType, LeadsTo):
                raise SpecError(
                    at,
                    f"{original.__name__} gives no value that can be used here",
                    "Call a method that returns None on a line of its own, in an action.",
                )
            mark = mark_of(original)
            role: Any = "holds" if mark and mark.role in CLAIM_ROLES else ""
            kind = self.types.resolve(result, at)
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
        all_new = True

        def lower_result(node: ast.Return, now: Scope) -> ir.Expr:
            nonlocal all_new
            returned = select(node.value or ast.copy_location(ast.Constant(None), node), now)
            if kind == BOOL:
                return expressions.verdict(returned, now)
            value = expressions.lower_as(returned, kind, now)
            local = now.locals.get(getattr(returned, "id", ""))
            all_new &= not shared(value, now) or (isinstance(local, Local) and local.owned)
            return value

        def on_return(node: ast.AST, value: ir.Expr | None, now: Scope) -> ir.Expr:
            assert value is not None
            return value

        def on_end(now: Scope) -> ir.Expr:
            if isinstance(kind, OptionalType):
                return ir.Const(kind, None)
            problem = f"{original.__name__} can end without returning {one(kind)}"
            advice = "End every path with a return" + (", not an assert." if role else ".")
            raise now.error(syntax, problem, advice)

        self.enter(original, at)
        try:
            lines = syntax.body if isinstance(syntax, ast.FunctionDef) else []
            flow = Flow(on_end, on_return, Returning(kind, lower_result))
            body = statements.lower_block(lines, scope, flow)
        finally:
            self.leave()
        # Simplifying drops conversions such as frozenset(...), which callers must still see.
        body = replace(simplify(body, scope.at(syntax)), type=kind)
        function = ir.Function(original.__name__, doc_of(original), args, body, role)
        if all_new:
            self.returns_new.add(function)
        return function
