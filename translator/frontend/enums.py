"""The values and names of enum members, and members from their values."""

import ast
from collections.abc import Callable
from enum import Enum
from typing import Any

from translator import ir
from translator.frontend import eager, hooks
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import INT, STR, EnumType, SetType, Type
from translator.ir.values import LARGEST_INT


def is_numeric(kind: Type) -> bool:
    return isinstance(kind, EnumType) and issubclass(kind.cls, int) and hooks.is_plain(kind.cls)


def value_type(kind: EnumType, node: ast.AST, scope: Scope) -> Type:
    values = [member.value for member in kind.cls]
    if hooks.is_plain(kind.cls):
        if all(type(it) is int and abs(it) <= LARGEST_INT for it in values):
            return INT
        if all(type(it) is str for it in values):
            return STR
    problem = f"the values of {kind} are not all plain small ints, or all plain strings"
    raise scope.error(node, problem, "Compare the members themselves.")


def value_of(member: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    assert isinstance(member.type, EnumType)
    return _mapped(member, value_type(member.type, node, scope), lambda it: it.value)


def number_of(member: ir.Expr) -> ir.Expr:
    return _mapped(member, INT, int)


def name_of(member: ir.Expr) -> ir.Expr:
    return _mapped(member, STR, lambda it: it.name)


def _mapped(member: ir.Expr, kind: Type, result: Callable[[Any], object]) -> ir.Expr:
    assert isinstance(member.type, EnumType)
    if isinstance(member, ir.Const):
        return ir.Const(kind, result(member.value))
    return _table(member, kind, {it: result(it) for it in member.type.cls})


def member_with(value: ir.Expr, kind: EnumType) -> ir.Expr:
    """`Color(value)`, which raises if there is none."""
    members: dict[Any, Enum] = {member.value: member for member in kind.cls}
    values = build.op(SetType(value.type), "set", *(ir.Const(value.type, it) for it in members))
    return ir.Assert(kind, build.test("in", value, values), _table(value, kind, members))


def _table(key: ir.Expr, kind: Type, entries: dict[Any, Any]) -> ir.Expr:
    *others, (_, last) = entries.items()
    result: ir.Expr = ir.Const(kind, last)
    for given, value in reversed(others):
        is_given = build.test("eq", key, ir.Const(key.type, given))
        result = build.choose(is_given, ir.Const(kind, value), result)
    return result if others else eager.ignoring(key, result)
