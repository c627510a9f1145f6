"""A comparison of a spec with a hand-written model, and the TOML file that declares one."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import field
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from translator.immutable import immutable
from xval.project.tla_modules import read_modules, read_text
from xval.system.errors import UsageError

Relation: TypeAlias = Literal["same", "spec-refines", "model-refines"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)

_TEXTS = ("spec", "model", "relation", "config", "init", "next")
_TABLES = ("constants", "mapping")


@immutable()
class ModelComparison:
    """`spec` is the stem of the spec's file. Without `instances`, the spec's own are used."""

    spec: str
    model: Path
    relation: Relation = "same"
    config: Path | None = None
    init: str = ""
    next: str = ""
    constants: Mapping[str, str] = field(default_factory=dict)
    mapping: Mapping[str, str] = field(default_factory=dict)
    instances: tuple[Mapping[str, object], ...] = ()
    declared_in: Path | None = None

    def __post_init__(self) -> None:
        if self.model.suffix not in (".tla", ".lean"):
            raise self.mistake(f"a model is a .tla or a .lean file, which {self.model.name} is not")
        for path in filter(None, [self.model, self.config]):
            if not path.is_file():
                raise self.mistake(f"there is no file {path}")
        for_tla = self.config or self.init or self.next or self.constants or self.mapping
        if self.is_lean and (for_tla or self.relation != "same"):
            raise self.mistake("a Lean model takes only instances; its adapter does the mapping")

    @property
    def path(self) -> Path:
        return self.declared_in or self.model

    @property
    def is_lean(self) -> bool:
        return self.model.suffix == ".lean"

    @property
    def config_file(self) -> Path | None:
        beside = self.model.with_suffix(".cfg")
        return self.config or (beside if beside.is_file() else None)

    def files(self) -> list[Path]:
        """All that the comparison reads, but for the spec."""
        if self.is_lean:
            from xval.project.lean_sources import lean_sources

            read = lean_sources(self.model)
        else:
            read = [*read_modules(self.model), *filter(None, [self.config_file])]
        return [*filter(None, [self.declared_in]), *read]

    def mistake(self, problem: str) -> UsageError:
        return UsageError(f"{self.path}: {problem}")


def read_comparison(file: Path) -> ModelComparison:
    """The paths in the file are relative to it."""
    try:
        table = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"cannot read {file}: {error}") from None
    for key in ("spec", "model"):
        if key not in table:
            raise UsageError(f"{file}: the key {key} is missing")
    given = {key: _checked(key, value, file) for key, value in table.items()}
    for key in given.keys() & {"model", "config"}:
        given[key] = Path(os.path.normpath(file.parent / given[key]))
    return ModelComparison(**given, declared_in=file)


def _checked(key: str, value: Any, file: Path) -> Any:
    def require(condition: bool, expected: str) -> None:
        if not condition:
            raise UsageError(f"{file}: {key} must be {expected}, not {value!r}")

    if key in _TEXTS:
        require(isinstance(value, str), "a string")
        require(key != "relation" or value in RELATIONS, f"one of {', '.join(RELATIONS)}")
        return value
    if key in _TABLES:
        require(isinstance(value, dict), "a table")
        # TOML reads the key spec.NAME as NAME in a table of its own.
        if isinstance(value.get("spec"), dict):
            value |= {f"spec.{name}": text for name, text in value.pop("spec").items()}
        require(all(type(it) in (str, int) for it in value.values()), "a table of TLA+ strings")
        return {name: str(text) for name, text in value.items()}
    if key == "instances":
        is_tables = isinstance(value, list) and all(isinstance(it, dict) for it in value)
        require(is_tables and bool(value), "a list of tables, such as [{ nodes = 2 }]")
        return tuple(value)
    raise UsageError(
        f"{file}: there is no key {key}. Choose from: {', '.join(_TEXTS + _TABLES)}, instances."
    )
