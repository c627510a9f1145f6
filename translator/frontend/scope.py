"""What the front end knows at one point of a function."""

import ast
import builtins
import inspect
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any, Self

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend.language import import_advice
from translator.ir.datatypes import Type
from translator.ir.instances import suggestion

if TYPE_CHECKING:
    from translator.frontend.program import Program

NOT_STATIC = object()


@dataclass(frozen=True)
class Local:
    """`owned` says that no other name refers to its mutable value, so it may be changed."""

    value: ir.Expr
    declared: Type | None = None
    owned: bool = False


@dataclass(frozen=True)
class View:
    """The name stands for the spec object: `self`, or `after` in a step property."""

    after: bool = False


@dataclass(frozen=True)
class Unavailable:
    reason: str
    advice: str


Binding = Local | View | Unavailable


@dataclass
class Variables:
    """The IR variables of one declaration, and the mutable values that each refers to."""

    counts: dict[str, int] = field(default_factory=dict)
    roots: dict[str, frozenset[str]] = field(default_factory=dict)
    borrowers: set[str] = field(default_factory=set)
    statements: int = 0

    def fresh(self, label: str, kind: Type) -> ir.Var:
        count = self.counts[label] = self.counts.get(label, 0) + 1
        return ir.Var(kind, label if count == 1 else f"{label}#{count}")

    def borrowing(self, label: str, kind: Type, roots: frozenset[str]) -> ir.Var:
        var = self.fresh(label, kind)
        self.roots[var.name] = roots
        self.borrowers.add(var.name)
        return var

    def owning(self, label: str, kind: Type, root: str) -> ir.Var:
        var = self.fresh(label, kind)
        self.roots[var.name] = frozenset([root])
        return var


@dataclass(frozen=True)
class OpenFunction:
    """The Python function being read."""

    function: FunctionType
    path: Path
    names: Mapping[str, Any]

    @classmethod
    def of(cls, function: FunctionType) -> Self:
        enclosed = inspect.getclosurevars(function).nonlocals if function.__closure__ else {}
        names = ChainMap(dict(enclosed), function.__globals__, vars(builtins))
        return cls(function, Path(function.__code__.co_filename), names)


@dataclass(frozen=True)
class Scope:
    """`state` holds the variables written so far in this step.

    `present` holds optionals known not to be None, and `stale` the variables that refer to a
    mutable value which has since been changed. Inside a comprehension or a lambda, which Python
    runs as a function of its own, `is_nested` is true.
    """

    program: "Program"
    frame: OpenFunction
    variables: Variables
    locals: Mapping[str, Binding]
    state: Mapping[str, ir.Expr] = field(default_factory=dict)
    present: frozenset[ir.Expr] = frozenset()
    stale: frozenset[str] = frozenset()
    is_nested: bool = False

    def at(self, node: ast.AST) -> Location:
        return Location(self.frame.path, getattr(node, "lineno", 1))

    def located(self, expr: ir.Expr, node: ast.AST) -> ir.Expr:
        return expr if expr.location else replace(expr, location=self.at(node))

    def error(self, node: ast.AST, problem: str, advice: str = "") -> SpecError:
        return SpecError(self.at(node), problem, advice)

    def note_slip(self, node: ast.AST, problem: str, advice: str) -> None:
        self.program.slips.append(self.error(node, problem, advice))

    def bind(self, bindings: Mapping[str, Binding]) -> Self:
        return replace(self, locals={**self.locals, **bindings})

    def assuming(self, condition: ir.Expr, holds: bool = True) -> Self:
        return replace(self, present=self.present | _shown_present(condition, holds))

    def read(self, name: str, view: View) -> ir.Expr:
        variable = self.program.variables[name]
        return replace(variable, after=True) if view.after else self.state.get(name, variable)

    def view(self, node: ast.expr) -> View | None:
        binding = self.locals.get(node.id) if isinstance(node, ast.Name) else None
        return binding if isinstance(binding, View) else None

    def static(self, node: ast.expr) -> Any:
        """The object that a global name, or a dotted name in a module or class, refers to."""
        match node:
            case ast.Name(id=name) if name not in self.locals:
                code = self.frame.function.__code__
                is_local = name in code.co_varnames + code.co_cellvars
                if name in self.frame.names and not is_local:
                    return self.frame.names[name]
                raise self._undefined(node, is_local)
            case ast.Attribute(value=value, attr=name):
                owner = self.static(value)
                if inspect.ismodule(owner) or isinstance(owner, type):
                    if hasattr(owner, name):
                        return getattr(owner, name)
                    known = getattr(owner, "__members__", None) or dir(owner)
                    problem = f"{owner.__name__} has no {name}"
                    raise self.error(node, problem, suggestion(name, known))
        return NOT_STATIC

    def _undefined(self, node: ast.Name, is_local: bool) -> SpecError:
        name, program = node.id, self.program
        if name in program.variables or name in program.parameters or hasattr(program.cls, name):
            return self.error(node, f"{name} is not defined", f"Write self.{name}.")
        if is_local:
            advice = "Set it first. What lasts between steps must be a state variable."
            return self.error(node, f"the local {name} has no value yet", advice)
        nearby = [
            known for known in (*self.locals, *self.frame.function.__globals__) if known[0] != "_"
        ]
        close = suggestion(name, filter(str.isidentifier, nearby))
        advice = close if close.startswith("Did") else "Make it an argument, or set it first."
        return self.error(node, f"{name} is not defined", import_advice(name) or advice)

    def is_read(self, name: str) -> bool:
        """Whether the function reads a local of this name anywhere."""
        syntax = self.program.sources.syntax_of(self.frame.function)
        names = (node for node in ast.walk(syntax or ast.Pass()) if isinstance(node, ast.Name))
        return any(it.id == name and isinstance(it.ctx, ast.Load) for it in names)

    def calls(self, node: ast.AST, function: Callable[..., Any]) -> bool:
        return isinstance(node, ast.Call) and self.static(node.func) is function


def _shown_present(condition: ir.Expr, holds: bool) -> frozenset[ir.Expr]:
    match condition:
        case ir.Op(op="not", args=(inner,)):
            return _shown_present(inner, not holds)
        case ir.Op(op=name, args=args) if name == ("and" if holds else "or"):
            return frozenset().union(*(_shown_present(arg, holds) for arg in args))
        case ir.Op(op="eq" | "ne" as name, args=(value, ir.Const(value=None))):
            return frozenset([value] if holds == (name == "ne") else [])
    return frozenset()
