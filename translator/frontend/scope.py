"""What the front end knows at one point of a function."""

import ast
import builtins
import inspect
from collections import ChainMap
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any, Self

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend.language import import_advice
from translator.frontend.mistakes import Consequence
from translator.frontend.sources import file_of, nodes_in
from translator.immutable import altered, immutable
from translator.ir.datatypes import RecordType, Type
from translator.ir.instances import suggestion

if TYPE_CHECKING:
    from translator.frontend.program import Program

NOT_STATIC = object()


@immutable()
class Keys:
    """In a path: which keys or positions a collection has. Storing to `known` adds none."""

    known: ir.Expr | None = None


Step = ir.Expr | str | Keys | None
"""A key, an index or a field's name. None stands for any."""


@immutable()
class Place:
    """A part of a state variable. `name` is stale once another object may have been put there."""

    variable: str
    path: tuple[Step, ...] = ()
    name: str = ""


@immutable()
class Local:
    """`owned` says that no other name refers to its mutable value, so it may be changed.

    With a `place` it is a name for a part of the state, and changes that.
    """

    value: ir.Expr
    declared: Type | None = None
    owned: bool = False
    place: Place | None = None


@immutable()
class View:
    """The name stands for the spec object: `self`, or `after` in a step property."""

    after: bool = False


@immutable()
class Unavailable:
    """With no advice, a use of the name is no mistake of its own."""

    reason: str
    advice: str


MISTAKEN = Unavailable("is set by a line that has a mistake", "")

Binding = Local | View | Unavailable


@dataclass
class Variables:
    """The IR variables of one declaration, and the mutable values that each refers to."""

    counts: dict[str, int] = field(default_factory=dict)
    roots: dict[str, frozenset[str]] = field(default_factory=dict)
    borrowers: set[str] = field(default_factory=set)
    places: list[Place] = field(default_factory=list)
    statements: int = 0
    has_mistake: bool = False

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


@dataclass(frozen=True)  # Under `immutable`, mypy would take `function` for a method.
class OpenFunction:
    """The Python function being read."""

    function: FunctionType
    path: Path
    names: Mapping[str, Any]

    @classmethod
    def of(cls, function: FunctionType) -> Self:
        enclosed = inspect.getclosurevars(function).nonlocals if function.__closure__ else {}
        names = ChainMap(dict(enclosed), function.__globals__, vars(builtins))
        return cls(function, file_of(function.__code__), names)


@immutable()
class Scope:
    """`state` holds the variables written so far in this step.

    `present` holds optionals known not to be None, and `stale` the variables that refer to a
    mutable value which has since been changed. Inside a comprehension or a lambda, which Python
    runs as a function of its own, `is_nested` is true. `ruled_out` pairs a value of a union with
    each class that it is known not to have.
    """

    program: "Program"
    frame: OpenFunction
    variables: Variables
    locals: Mapping[str, Binding]
    state: Mapping[str, ir.Expr] = field(default_factory=dict)
    present: frozenset[ir.Expr] = frozenset()
    stale: frozenset[str] = frozenset()
    is_nested: bool = False
    ruled_out: frozenset[tuple[ir.Expr, type]] = frozenset()

    def at(self, node: ast.AST) -> Location:
        line, start = getattr(node, "lineno", 1), getattr(node, "col_offset", None)
        end = (
            getattr(node, "end_col_offset", None)
            if getattr(node, "end_lineno", 0) == line
            else None
        )
        return Location(self.frame.path, line, None if start is None else (start, end))

    def located(self, expr: ir.Expr, node: ast.AST) -> ir.Expr:
        return expr if expr.location else altered(expr, location=self.at(node))

    def error(self, node: ast.AST, problem: str, advice: str = "") -> SpecError:
        return SpecError(self.at(node), problem, advice)

    def doubt(self, node: ast.AST, problem: str, advice: str) -> SpecError:
        """An error that a line which was passed over for its mistake may have prevented."""
        kind = Consequence if self.variables.has_mistake else SpecError
        return kind(self.at(node), problem, advice)

    def note_slip(self, node: ast.AST, problem: str, advice: str) -> None:
        self.program.slips.append(self.error(node, problem, advice))

    def bind(self, bindings: Mapping[str, Binding]) -> Self:
        return altered(self, locals={**self.locals, **bindings})

    def naming(self, value: ir.Expr, node: ast.AST) -> tuple[ast.Name, Self]:
        """Syntax that stands for a lowered value, and the scope in which it does."""
        name = self.unused_name(node)
        return name, self.bind({name.id: Local(value)})

    def unused_name(self, node: ast.AST) -> ast.Name:
        """In a message it reads as the node does."""
        name = ast.unparse(node) + " "
        while name in self.locals:
            name += " "
        return ast.copy_location(ast.Name(name, ast.Load()), node)

    def without(self, names: Collection[str]) -> Self:
        return altered(self, locals={k: v for k, v in self.locals.items() if k not in names})

    def knowing_the_same(self, value: ir.Expr, name: ir.Expr) -> Self:
        """What is known of which variant a value is holds for its new name too."""
        known = {(name, cls) for subject, cls in self.ruled_out if subject == value}
        return altered(self, ruled_out=self.ruled_out | known)

    def assuming(self, condition: ir.Expr, holds: bool = True) -> Self:
        present = self.present | _shown_present(condition, holds)
        return altered(
            self, present=present, ruled_out=self.ruled_out | _ruled_out(condition, holds)
        )

    def read(self, name: str, view: View) -> ir.Expr:
        variable = self.program.variables[name]
        return altered(variable, after=True) if view.after else self.state.get(name, variable)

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
        if name in (*program.variables, *program.parameters, *program.mistaken_members) or hasattr(
            program.cls, name
        ):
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
        names = (node for node in nodes_in(syntax or ast.Pass()) if isinstance(node, ast.Name))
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


def _ruled_out(condition: ir.Expr, holds: bool) -> frozenset[tuple[ir.Expr, type]]:
    match condition:
        case ir.Op(op="not", args=(inner,)):
            return _ruled_out(inner, not holds)
        case ir.Op(op="and" | "or" as name, args=args):
            first, *others = (_ruled_out(arg, holds) for arg in args)
            return first.union(*others) if holds == (name == "and") else first.intersection(*others)
        case ir.Op(op="is_variant", args=(ir.Expr(RecordType(_, variants)) as value,), detail=cls):
            return frozenset((value, it.cls) for it in variants if (it.cls is cls) != holds)
    return frozenset()
