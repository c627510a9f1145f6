"""Running an adapter in Lean, and reading its model's graphs in the spec's values."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lean_bridge import Package, imports_of
from translator import ir
from translator.immutable import immutable
from translator.ir.datatypes import (
    BOOL,
    STR,
    DictType,
    EnumType,
    ListType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.instances import suggestion
from translator.ir.values import Value, from_json, members
from xval.engines.traces import State, Step
from xval.system import processes
from xval.system.errors import Incomplete

LIBRARY = Path(__file__).with_name("XvalAdapter.lean")
_NEED_NO_BUILD = ("Init", "Std", "Lean", LIBRARY.stem)
_MOST_CHARACTERS_SHOWN = 3000


@immutable()
class ModelGraph:
    """States are numbered nearest first. Several of the model's may be one state of the spec."""

    states: list[State]
    initial: list[int]
    steps: list[list[tuple[Step | None, int]]]
    """For as many of the states as the search expanded. A model need not name its steps."""

    @property
    def is_whole(self) -> bool:
        return len(self.steps) == len(self.states)

    def path_to(self, number: int) -> list[State]:
        """A shortest one from an initial state."""
        before: dict[int, int | None] = dict.fromkeys(self.initial)
        for source, row in enumerate(self.steps):
            for _, after in row:
                before.setdefault(after, source)
        path = [number]
        while (previous := before[path[-1]]) is not None:
            path.append(previous)
        return [self.states[it] for it in reversed(path)]


class Adapter:
    """Raises `Incomplete` if the adapter does not build or run, or does not fit the spec."""

    def __init__(self, spec: ir.Spec, file: Path, package: Package, *, fresh: bool) -> None:
        self._spec, self._file, self._package = spec, file, package
        try:
            self._source = file.read_text("utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise Incomplete(f"cannot read the adapter: {error}") from None
        imports = [it for it in imports_of(self._source) if it.split(".")[0] not in _NEED_NO_BUILD]
        if imports:
            build = package.build(imports, fresh=fresh)
            if build.crashes or not set(build.built).issuperset(build.failed):
                causes = "\n".join([*map(str, build.problems), *build.crashes])
                raise Incomplete(f"the model does not build:\n{causes[:_MOST_CHARACTERS_SHOWN]}")

    def graphs(self, most_states: Mapping[ir.Instance, int]) -> list[ModelGraph]:
        """One for each instance, cut short past its number of states."""
        calls = ", ".join(
            f"XvalAdapter.Model.graph ({self._model(instance)}) {most}"
            for instance, most in most_states.items()
        )
        with processes.scratch() as folder:
            script, output = folder / "Adapter.lean", folder / "graphs"
            # After the adapter's own text, so that Lean's errors have its line numbers.
            main = f"def _root_.main : List String → IO Unit := XvalAdapter.writeGraphs [{calls}]"
            script.write_text(f"{self._source}\n{main}\n", "utf-8")
            finished = self._package.run_script(script, [str(output)], helper=LIBRARY)
            # After a panic Lean goes on, with a default value in place of the missing one.
            if finished.returncode or "PANIC" in finished.output or not output.exists():
                raise Incomplete(
                    self._failure(finished.output.replace(str(script), self._file.name))
                )
            lines = output.read_bytes().split(b"\n")
        try:
            return [
                self._read(json.loads(line), instance)
                for line, instance in zip(lines, most_states, strict=True)
            ]
        except ValueError as error:
            raise Incomplete(f"the adapter's encoding does not fit the spec: {error}") from None

    def _failure(self, said: str) -> str:
        message = f"the adapter does not build or run:\n{said.strip()[:_MOST_CHARACTERS_SHOWN]}"
        line_of_main = self._source.count("\n") + 2
        if f"{self._file.name}:{line_of_main}:" not in said:
            return message
        names = ", ".join(it.name for it in self._spec.parameters) or "nothing"
        return f"{message}\nIt must import {LIBRARY.stem} and define `model`, which takes {names}."

    def _model(self, instance: ir.Instance) -> str:
        values = dict(instance.values)
        given = (
            f"(«{it.name}» := {literal(values[it.name], it.type)})" for it in self._spec.parameters
        )
        return " ".join(["model", *given])

    def _read(self, graph: Any, instance: ir.Instance) -> ModelGraph:
        spec, values = self._spec, dict(instance.values)
        counts = {it.name: values[it.name] for it in spec.parameters if it.counts}
        actions = {action.name: action for action in spec.actions}
        variables = [variable.name for variable in spec.variables]

        def decoded(what: str, data: Any, kind: Type) -> Value:
            try:
                return from_json(data, kind, counts)
            except ValueError as error:
                raise ValueError(f"{what}: {error}") from None

        def state(data: Any) -> State:
            if not isinstance(data, dict) or data.keys() != set(variables):
                given = ", ".join(data) if isinstance(data, dict) else json.dumps(data)
                raise ValueError(f"a state must be a record of {', '.join(variables)}, not {given}")
            return tuple(decoded(it.name, data[it.name], it.type) for it in spec.variables)

        def step(data: Any) -> Step | None:
            match data:
                case None:
                    return None
                case [str(name), list()] if name not in actions:
                    raise ValueError(f"there is no action {name}. {suggestion(name, actions)}")
                case [str(name), list(args)]:
                    kind = TupleType(tuple(arg.type for arg in actions[name].args))
                    return Step(name, decoded(f"the arguments of {name}", args, kind))
            raise ValueError(f"a step must be named with `call`, not {json.dumps(data)}")

        steps = [[(step(name), after) for name, after in row] for row in graph["steps"]]
        return ModelGraph(list(map(state, graph["states"])), graph["initial"], steps)


def literal(value: Value, kind: Type) -> str:
    """The value in Lean, with its type left to the adapter's signature."""

    def listed(items: Sequence[Value], item: Type) -> str:
        return f"[{', '.join(literal(it, item) for it in items)}]"

    match kind:
        case OptionalType(item):
            return "none" if value is None else f"(some {literal(value, item)})"
        case EnumType():
            return f".«{value.name}»"
        case RecordType():
            variant = kind.variant(type(value))
            fields = (literal(getattr(value, name), part) for name, part in variant.fields)
            return f"({' '.join([f'.«{variant.name}»' if kind.is_union else '.mk', *fields])})"
        case TupleType(items):
            return f"({', '.join(map(literal, value, items))})"
        case ListType(item) | TableType(_, item):
            return listed(value, item)
        case SetType(item):
            return listed(members(value, kind), item)
        case DictType():
            return listed(members(value, kind), TupleType(kind.parts()))
    if kind == STR:
        escaped = (f"\\x{ord(it):02x}" if it < " " or it in '"\\' else it for it in value)
        return '"' + "".join(escaped) + '"'
    if kind == BOOL:
        return str(value).lower()
    return f"({value})" if value < 0 else str(value)
