"""Reads a trace in the Informal Trace Format, as xval, Quint and Apalache write it."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

from translator import ir
from translator.ir.instances import describe
from xval.checks.choosing import choose_instance
from xval.conform.events import Event, EventReader
from xval.conform.files import EarlyEnd, Entry, LogFile, text_of
from xval.conform.lines import NOT_JSON, decode_json
from xval.conform.spelling import Unreadable
from xval.system.errors import Incomplete, UsageError

LARGEST_FILE = 256_000_000
_FIRST_KEY = re.compile(r'\{\s*("(#meta|params|vars|states)"|$)')
_ACTION, _PICKS = "mbt::actionTaken", "mbt::nondetPicks"


class ItfTrace:
    """Its entries are numbered by the states' positions, from 0."""

    def __init__(self, file: LogFile, document: dict[str, Any]) -> None:
        self.file = file
        self._states: list[Any] = document["states"]
        self._loop = document.get("loop")
        meta = document.get("#meta")
        self.stated = str(meta.get("instance", "")) if isinstance(meta, dict) else ""
        """The instance as xval describes it, if xval wrote the trace."""

    def instance(self, spec: ir.Spec) -> ir.Instance:
        scenarios = [it.instance for it in spec.claims if isinstance(it, ir.Scenario)]
        for instance in (*spec.instances, *scenarios):
            if describe(spec, instance) == self.stated:
                return instance
        text = self.stated.removesuffix("reduced")
        names = "|".join(it.name for it in spec.parameters) or "(?!)"
        _, *parts = re.split(rf"(?:^| )({names})=", text)
        try:
            values = dict(zip(parts[::2], map(_literal, parts[1::2]), strict=True))
            return choose_instance(spec, values, reduce=text != self.stated)
        except (ValueError, SyntaxError) as error:
            problem = f"cannot use the trace's instance, {self.stated} ({error})"
            raise UsageError(f"{self.file.name}: {problem}; give one with --set") from None

    def entries(self, reader: EventReader) -> Iterator[Entry]:
        count = len(self._states)
        if self._loop is not None and self._loop not in range(count):
            raise UsageError(f"{self.file.name}: loop must be the position of a state")
        positions = [*range(count), *([] if self._loop is None else [int(self._loop)])]
        for taken, position in enumerate(positions):
            state = self._states[position]
            line = json.dumps(state, ensure_ascii=False).encode(errors="replace")
            try:
                if not isinstance(state, dict) or not isinstance(state.get("#meta", {}), dict):
                    raise Unreadable("a state and its #meta must be objects")
                index = state.get("#meta", {}).get("index", position)
                if isinstance(index, int) and index > position + 1 and self.stated:
                    self.file.early_end = EarlyEnd("the trace has lost its middle", position, b"")
                    return
                event = _event(state, reader, has_step=0 < taken < count, size=len(line))
            except (Unreadable, ValueError) as error:
                raise UsageError(f"{self.file.name}: state {position}: {error}") from None
            self.file.has_content = self.file.has_content or bool(event.action or event.observed)
            if taken and not event.action:
                event = event.following_any_step()
            yield event, None, self.file, position, line


def read_itf(file: LogFile) -> ItfTrace | None:
    """None for a log of lines."""
    first = text_of(b"".join(file.first_lines))
    try:
        alone = decode_json(first)
    except NOT_JSON:
        if not _FIRST_KEY.match(first):
            return None
    else:
        if not (_is_trace(alone) and {"vars", "#meta"} & alone.keys()):
            return None
    content = file.whole(LARGEST_FILE)
    if len(content) > LARGEST_FILE:
        raise Incomplete(f"{file.name}: an ITF file may have at most {LARGEST_FILE:,} bytes")
    advice = "An object that spans lines must be an ITF trace; a log has one object on each line"
    try:
        document = json.loads(text_of(content))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file.name}: this is not one JSON object ({error}). {advice}") from None
    if not _is_trace(document):
        raise UsageError(f'{file.name}: there is no list of "states". {advice}')
    return ItfTrace(file, document)


def _is_trace(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("states"), list)


def _literal(text: str) -> object:
    """An enum member is given by its name, as `--set` takes it."""

    class Members(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.Constant:
            return ast.Constant(node.attr)

    return ast.literal_eval(Members().visit(ast.parse(text.strip(), mode="eval")))


def _event(state: dict[str, Any], reader: EventReader, *, has_step: bool, size: int) -> Event:
    vocabulary, meta = reader.vocabulary, state.get("#meta", {})
    # Quint puts the names of modules before those of variables.
    variables = {
        key.rpartition("::")[2]: value
        for key, value in state.items()
        if key not in ("#meta", _ACTION, _PICKS)
    }
    name = meta.get("action") or state.get(_ACTION) if has_step else None
    action = vocabulary.action(name) if name else None
    args = {}
    if action:
        picks, given = state.get(_PICKS, {}), meta.get("args", {})
        if not isinstance(picks, dict) or not isinstance(given, dict):
            raise Unreadable("arguments must be given as an object")
        for key, pick in picks.items():
            is_option = isinstance(pick, dict) and pick.get("tag") in ("Some", "None")
            if not is_option or pick["tag"] == "Some":
                args[key] = pick.get("value") if is_option else pick
        args = dict(vocabulary.named(args | given, action))
    return reader.event(action, args, vocabulary.named(variables, None), size)
