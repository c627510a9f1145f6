"""The annotated attributes of a spec: its parameters and state variables."""

import inspect
from collections.abc import Sequence
from dataclasses import MISSING
from typing import Any, ClassVar, Final, NewType, get_args, get_origin

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend.annotations import Unreadable, hints_of
from translator.frontend.language import ParameterMark, Spec, parameter
from translator.frontend.program import Program
from translator.ir.datatypes import INT, NodeType, Type
from translator.ir.values import admit

_OPTION_NAMES = ("reduce", "deep", "simulate")


def declare_members(program: Program, at: Location) -> None:
    cls, types = program.cls, program.types
    hints = {
        name: hint
        for name, hint in hints_of(cls, cls).items()
        if (get_origin(hint) or hint) not in (ClassVar, Final) and name != "instances"
    }
    marks = dict(inspect.getmembers(cls, lambda member: isinstance(member, ParameterMark)))
    program.mistaken_members = {*hints, *marks}
    for name in marks.keys() - hints.keys():
        program.mistakes.note(
            SpecError(marks[name].location, f"{name} has no type", f"Write {name}: int = ...")
        )
    counted: dict[str, NodeType] = {}
    for name, hint in hints.items():
        if isinstance(hint, Unreadable) and name in marks:
            # It may be the count of some nodes, without which every use of them looks wrong.
            raise hint.at(marks[name].location)
        is_first = get_args(hint)[:1] and isinstance(get_args(hint)[0], NewType) and not counted
        if get_origin(hint) is Sequence and name not in marks and is_first:
            _declare(name, hint, None, program, program.sources.locate(cls, name) or at)
        if get_origin(hint) is Sequence and name in marks:
            (kind,) = get_args(hint)
            is_kind = isinstance(kind, NewType) and kind.__supertype__ is int
            if not is_kind or kind in types.kinds:
                advice = 'Write Nodes[Node], or make a kind: Replica = NewType("Replica", int).'
                raise SpecError(
                    marks[name].location, f"{name} needs a kind of node of its own", advice
                )
            counted[name] = types.kinds[kind] = NodeType(vars(kind)["__name__"], name)
    for name, hint in hints.items():
        with program.mistakes.noting():
            _declare(
                name, hint, counted.get(name), program, program.sources.locate(cls, name) or at
            )
            program.mistaken_members.remove(name)
    if not (program.variables or program.mistaken_members):
        advice = "Declare one in the class body, as in: count: int"
        raise SpecError(at, f"{cls.__name__} has no state variable", advice)


def _declare(
    name: str, hint: Any, counts: NodeType | None, program: Program, line: Location
) -> None:
    cls, types = program.cls, program.types
    mark = inspect.getattr_static(cls, name, None)
    if hasattr(Spec, name) or (name in _OPTION_NAMES and mark):
        raise SpecError(line, f"xval uses the name {name} itself", "Choose another.")
    if isinstance(mark, ParameterMark):
        kind = INT if counts else types.resolve(hint, line)
        _check_default(name, mark.default, kind, line)
        program.parameters[name] = ir.Parameter(name, kind, mark.default, counts, line)
    elif mark is parameter:
        raise SpecError(line, "parameter is not called", "Write parameter().")
    elif callable(mark):
        raise SpecError(line, f"{name} is both a variable and a method", "Rename one of them.")
    elif hasattr(cls, name):
        raise SpecError(
            line,
            f"the state variable {name} has a value in the class body",
            f"Set it in the @initial method, or make it a constant: = parameter({mark!r})",
        )
    elif get_origin(hint) is Sequence:
        advice = "Add = parameter() to it, or use list[X] for a state variable."
        raise SpecError(line, f"{name} must be a parameter", advice)
    else:
        program.variables[name] = ir.Field(types.resolve(hint, line), name)


def _check_default(name: str, default: object, kind: Type, at: Location) -> None:
    """Also if every listed instance overrides it, since `--set` need not."""
    try:
        if default is not MISSING:
            admit(default, kind)
    except ValueError as error:
        raise SpecError(at, f"{name}: {error}", "Change the default, or the annotation.") from None
