"""Walking, rebuilding and asking questions of the IR."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter, call
from typing import Any

from translator import ir
from translator.immutable import altered
from translator.ir.datatypes import (
    INT,
    STR,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.values import Converter

_CHILD_FIELDS: dict[type[ir.Expr], tuple[str, ...]] = {
    ir.Binder: ("source", "body"),
    ir.Fold: ("source", "start", "body"),
    ir.Let: ("value", "body"),
    ir.If: ("condition", "then", "otherwise"),
    ir.Assert: ("condition", "body"),
    ir.Require: ("condition", "body"),
}
_WITH_ARGUMENTS = (ir.Op, ir.Call, ir.StepsTo)
_CHILDREN: dict[type[ir.Expr], Callable[[Any], Sequence[ir.Expr]]] = {
    **{kind: attrgetter(*names) for kind, names in _CHILD_FIELDS.items()},
    **dict.fromkeys(_WITH_ARGUMENTS, attrgetter("args")),
    ir.Commit: lambda commit: [value for _, value in commit.updates],
}


def children(expr: ir.Expr) -> Sequence[ir.Expr]:
    return of(expr) if (of := _CHILDREN.get(type(expr))) else ()


def rebuild(expr: ir.Expr, change: Callable[[ir.Expr], ir.Expr]) -> ir.Expr:
    """The expression with `change` applied to each of its children."""
    if isinstance(expr, _WITH_ARGUMENTS):
        return altered(expr, args=tuple(map(change, expr.args)))
    if isinstance(expr, ir.Commit):
        return altered(expr, updates=tuple((name, change(it)) for name, it in expr.updates))
    if names := _CHILD_FIELDS.get(type(expr)):
        return altered(expr, **{name: change(getattr(expr, name)) for name in names})
    return expr


def walk(expr: ir.Expr) -> Iterator[ir.Expr]:
    """The expression and all inside it, without entering the functions that it calls."""
    pending = [expr]
    while pending:
        found = pending.pop()
        yield found
        if of := _CHILDREN.get(type(found)):
            pending += of(found)


def substitute(expr: ir.Expr, old: ir.Var, new: ir.Expr) -> ir.Expr:
    if isinstance(expr, ir.Var):
        return new if expr.name == old.name else expr
    return rebuild(expr, lambda child: substitute(child, old, new))


def mentions(expr: ir.Expr, var: ir.Var) -> bool:
    return any(isinstance(it, ir.Var) and it.name == var.name for it in walk(expr))


# No weak dictionary: Python drops a Ctrl-C that comes while one of those forgets a key.
_for_each_function = lru_cache(maxsize=4096)


def functions_called(exprs: Iterable[ir.Expr]) -> list[ir.Function]:
    """Every function that these reach, each after those that it calls."""
    ordered: dict[ir.Function, None] = {}
    for expr in exprs:
        for found in reversed([it for it in walk(expr) if isinstance(it, ir.Call)]):
            ordered |= dict.fromkeys([*_called_by(found.function), found.function])
    return list(ordered)


@_for_each_function
def _called_by(function: ir.Function) -> list[ir.Function]:
    return functions_called([function.body])


def expressions_of(declaration: ir.Declaration) -> list[ir.Expr]:
    found = [choice.source for choice in declaration.choices]
    for part in ("body", "premise", "goal"):
        if hasattr(declaration, part):
            found.append(getattr(declaration, part))
    if isinstance(declaration, ir.Invariant):
        found += [call_of(restriction.guard) for restriction in declaration.restrictions]
    return found


def call_of(function: ir.Function) -> ir.Call:
    return ir.Call(function.body.type, function, function.args)


def transient_conditions(spec: ir.Spec) -> list[ir.Condition]:
    return list(
        dict.fromkeys(condition for contract in spec.contracts for condition in contract.transient)
    )


def fair_actions(spec: ir.Spec) -> list[ir.Action]:
    terms = [term for contract in spec.contracts for term in contract.fairness]
    return [action for action in spec.actions if any(action in term.actions for term in terms)]


def declarations_of(spec: ir.Spec) -> list[ir.Declaration]:
    optional = [it for it in (spec.proper_end, spec.constraint, spec.reduction) if it is not None]
    steps = [spec.initial, *spec.actions]
    return [*spec.assumptions, *steps, *transient_conditions(spec), *spec.claims, *optional]


@lru_cache(maxsize=16)
def all_expressions(spec: ir.Spec) -> tuple[ir.Expr, ...]:
    """Every node of every declaration, and of every function that they call."""
    roots = [expr for declaration in declarations_of(spec) for expr in expressions_of(declaration)]
    roots += [function.body for function in functions_called(roots)]
    return tuple(part for root in roots for part in walk(root))


@lru_cache(maxsize=16)
def types_of(spec: ir.Spec) -> Sequence[Type]:
    """Every type that the spec uses, each after its parts."""
    declared = [it.type for it in spec.parameters] + [it.type for it in spec.variables]
    declared += [arg.type for declaration in declarations_of(spec) for arg in declaration.args]
    used = dict.fromkeys([*declared, *(expr.type for expr in all_expressions(spec))])
    return list(dict.fromkeys(part for kind in used for part in kind.walk()))


def reads(expr: ir.Expr) -> frozenset[ir.Field]:
    """The state variables that the expression reads, also through calls."""
    found: set[ir.Field] = set()
    for part in walk(expr):
        if isinstance(part, ir.Field):
            found.add(part)
        elif isinstance(part, ir.Call):
            found |= _read_by(part.function)
    return frozenset(found)


@_for_each_function
def _read_by(function: ir.Function) -> frozenset[ir.Field]:
    return reads(function.body)


def writes(body: ir.Expr) -> set[str]:
    """The state variables that some path through a step sets."""
    return {name for part in walk(body) if isinstance(part, ir.Commit) for name, _ in part.updates}


def is_partial(expr: ir.Expr) -> bool:
    """Whether this very operation can fault, whatever its operands do."""
    if not isinstance(expr, ir.Op):
        return isinstance(expr, ir.Assert)
    match expr:
        case ir.Op(op="least" | "greatest" | "position"):
            return True
        case ir.Op(op="div" | "mod", args=(_, divisor)):
            return not (isinstance(divisor, ir.Const) and divisor.value)
        case ir.Op(op="lookup", args=(container, _)):
            return not isinstance(container.type, TableType)
        case ir.Op(op="store", args=(container, _, _)):
            return isinstance(container.type, ListType)
        case ir.Op(op="field", args=(record,), detail=name):
            assert isinstance(record.type, RecordType)
            return any(name not in dict(variant.fields) for variant in record.type.variants)
    return False


def can_fault(expr: ir.Expr) -> bool:
    for part in walk(expr):
        if isinstance(part, ir.Call):
            if _faults_in(part.function):
                return True
        elif is_partial(part) or isinstance(part, ir.StepsTo):
            return True
    return False


@_for_each_function
def _faults_in(function: ir.Function) -> bool:
    return can_fault(function.body)


@lru_cache(maxsize=1024)
def is_finite(kind: Type) -> bool:
    """Whether an argument of this type can range over all its values."""
    return not any(
        part in (INT, STR) or isinstance(part, ListType | MapType) for part in kind.walk()
    )


def has_finite_arguments(declaration: ir.Declaration) -> bool:
    return all(is_finite(arg.type) for arg in declaration.args)


@lru_cache(maxsize=1024)
def finite_part_for(kind: Type) -> Converter:
    """What a reduction cannot rename: a value with its infinite parts left out.

    A dataclass or tuple keeps those of its parts that have a finite part; a union also keeps
    which variant it is.
    """
    match kind:
        case _ if is_finite(kind):
            return lambda value: value
        case OptionalType(item):
            part = finite_part_for(item)
            return lambda value: None if value is None else (part(value),)
        case TupleType(items):
            parts = list(map(finite_part_for, items))
            return lambda value: tuple(map(call, parts, value))
        case RecordType(_, variants):
            fields = {
                variant.cls: [(name, finite_part_for(it)) for name, it in variant.fields]
                for variant in variants
            }
            return lambda record: (
                type(record).__name__,
                *[part(getattr(record, name)) for name, part in fields[type(record)]],
            )
    return lambda value: ()
