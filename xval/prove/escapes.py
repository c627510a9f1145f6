"""A step that breaks a lemma, as people read it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from click import style

from translator import ir
from translator.ir.instances import describe
from xval.engines import trace_view
from xval.prove.results import EscapeData
from xval.reports.results import Change
from xval.reports.terminal import plain
from xval.reports.wording import change_text

if TYPE_CHECKING:
    from xval.prove.search import Escape


def view_escape(spec: ir.Spec, escape: "Escape") -> EscapeData:
    action = next(it for it in (*spec.actions, spec.initial) if it.name == escape.step.action)
    if escape.state is None:
        values = trace_view.state_text(spec, escape.after).items()
        changes = [Change(path=name, operator="=", value=it) for name, it in values]
    else:
        changes = trace_view.changes(spec, escape.state, escape.after)
    return EscapeData(
        instance=describe(spec, escape.instance),
        state=None if escape.state is None else trace_view.state_text(spec, escape.state),
        step=f"{action.name}({trace_view.arguments(action, escape.step.args)})",
        changes=changes,
        breaks=escape.claim,
        part=escape.part,
        where=dict(escape.bindings),
    )


def escape_lines(escape: EscapeData, given: str) -> Iterator[str]:
    """`given` says what the state meets."""
    instance = plain(escape["instance"])
    if escape["state"] is None:
        yield f"  On {instance}, the initial step"
    else:
        yield f"  On {instance}, this state meets {given}:"
        yield from (plain(f"      {name} = {it}") for name, it in escape["state"].items())
        yield "  From it, the step"
    yield f"      {style(plain(escape['step']), bold=True)}"
    yield from (f"        {plain(change_text(change))}" for change in escape["changes"])
    yield plain(f"  breaks {escape['breaks']}{', since this is false:' if escape['part'] else '.'}")
    if escape["part"]:
        yield plain(f"      {escape['part']}")
    if escape["where"]:
        yield plain(f"  where {', '.join(f'{k} = {it}' for k, it in escape['where'].items())}.")
