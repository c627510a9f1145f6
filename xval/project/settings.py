"""The `[tool.xval]` table of pyproject.toml."""

from collections.abc import Mapping
from dataclasses import field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from translator.immutable import immutable
from xval.system.errors import UsageError
from xval.system.limits import Limits

if TYPE_CHECKING:
    from xval.project.log_settings import LogSettings

RUNTIMES = ("auto", "container", "local")


@immutable()
class Settings:
    specs: str = "specs"
    lean: bool = True
    set_aside: tuple[str, ...] = ()
    compare: tuple[str, ...] = ()
    accept_kernel: str = ""
    tlc: Literal["auto", "container", "local"] = "auto"
    image: str = ""
    upstream: str = ""
    max_states: int = Limits.states
    max_seconds: int = int(Limits.seconds)
    max_memory_mb: int = Limits.memory_mb
    conform: "Mapping[str, LogSettings]" = field(default_factory=dict, hash=False)

    @property
    def limits(self) -> Limits:
        return Limits(self.max_states, self.max_seconds, self.max_memory_mb)


_EXPECTED = {bool: "true or false", int: "a positive integer", str: "a string"}


def read_settings(table: object, file: Path) -> Settings:
    if not isinstance(table, Mapping):
        raise UsageError(f"{file}: tool.xval must be a table")
    defaults = {it.name.replace("_", "-"): it.default for it in fields(Settings)}
    given: dict[str, Any] = {}
    for key, value in table.items():
        if key not in defaults:
            from translator.ir.instances import suggestion

            raise UsageError(f"{file}: [tool.xval] has no key {key}. {suggestion(key, defaults)}")
        if key == "conform":
            from xval.project.log_settings import read_log_settings

            value = read_log_settings(value, file)
        elif expected := _mismatch(key, value, type(defaults[key])):
            raise UsageError(f"{file}: [tool.xval] {key} must be {expected}, not {value!r}")
        given[key.replace("-", "_")] = tuple(value) if isinstance(value, list) else value
    return Settings(**given)


def _mismatch(key: str, value: Any, kind: type) -> str:
    if kind is tuple:
        is_names = isinstance(value, list) and all(isinstance(it, str) for it in value)
        return "" if is_names else "a list of strings"
    if key == "tlc" and value not in RUNTIMES:
        return f"one of {', '.join(RUNTIMES)}"
    too_small = isinstance(value, int) and kind is int and value < 1
    return _EXPECTED[kind] if too_small or type(value) is not kind else ""
