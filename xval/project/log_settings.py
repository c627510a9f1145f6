"""The `[tool.xval.conform]` table: how a project's logs are written."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from translator.ir.instances import suggestion
from xval.system.errors import UsageError

MOST_STATES = 100_000


class LogSettings(msgspec.Struct, frozen=True, rename="kebab"):
    """Each is also a flag of `xval conform`."""

    set: dict[str, Any] = {}
    reduce: bool = False
    skip_other_lines: bool = False
    skip_actions: tuple[str, ...] = ()
    prefixed: bool = False
    action_in_prefix: bool = False
    within: tuple[str, ...] = ()
    keys: dict[str, str] = {}
    ignore: tuple[str, ...] = ()
    time_key: str = ""
    separately: bool = False
    nodes: list[str | int] | dict[str, list[str | int]] = []
    first_node: int = 0
    states_only: bool | None = None
    late_start: bool = False
    max_states: Annotated[int, msgspec.Meta(ge=1)] = MOST_STATES


def read_log_settings(table: object, file: Path) -> dict[str, LogSettings]:
    """By the stem of a spec's file, and under "" for the specs that have no table of their own."""
    shared = _table(table, "tool.xval.conform", file)
    own = _table(shared.pop("spec", {}), "tool.xval.conform.spec", file)
    found = {"": _settings(shared, "tool.xval.conform", file)}
    for stem, given in own.items():
        name = f"tool.xval.conform.spec.{stem}"
        found[stem] = _settings(shared | _table(given, name, file), name, file)
    return found


def _table(table: object, name: str, file: Path) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise UsageError(f"{file}: {name} must be a table")
    return dict(table)


def _settings(table: dict[str, Any], name: str, file: Path) -> LogSettings:
    known = LogSettings.__struct_encode_fields__
    for key in table:
        if key not in known:
            raise UsageError(f"{file}: [{name}] has no key {key}. {suggestion(key, known)}")
    try:
        return msgspec.convert(table, LogSettings)
    except msgspec.ValidationError as error:
        raise UsageError(f"{file}: [{name}] {str(error).replace('$.', '')}") from None
