"""TLA+ values as TLC prints them, read into hashable Python values."""

import functools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from xval.system.errors import Incomplete

if TYPE_CHECKING:
    import lark

Value: TypeAlias = "bool | int | str | ModelValue | tuple[Value, ...] | frozenset[Value] | Function"
State: TypeAlias = "dict[str, Value]"


@dataclass(frozen=True)
class ModelValue:
    name: str


class Function(Mapping["Value", "Value"]):
    """A function or a record. TLC prints one whose domain is 1..n, or empty, as a sequence."""

    def __init__(self, pairs: "Mapping[Value, Value] | Iterable[tuple[Value, Value]]") -> None:
        self._pairs = dict(pairs)

    def __getitem__(self, key: Value) -> Value:
        return self._pairs[key]

    def __iter__(self) -> Iterator[Value]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def __hash__(self) -> int:
        return hash(frozenset(self._pairs.items()))

    def __repr__(self) -> str:
        return f"Function({self._pairs!r})"

    @property
    def is_record(self) -> bool:
        return all(isinstance(key, str) and key.isidentifier() for key in self)


GRAMMAR = r"""
?value: INT                                     -> integer
      | INT ".." INT                            -> interval
      | STRING                                  -> string
      | NAME                                    -> name
      | "<<" (value ("," value)*)? ">>"         -> sequence
      | "{" (value ("," value)*)? "}"           -> set
      | "[" (field ("," field)*)? "]"           -> function
      | "(" maplet ("@@" maplet)* ")"           -> function
field: NAME "|->" value
maplet: value ":>" value

NAME.2: /[0-9]*[A-Za-z_]\w*/
INT: /-?[0-9]+/
STRING: /"(?:[^"\\]|\\.)*"/
%ignore /\s+/
"""

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "f": "\f"}
_BOOLEANS = {"TRUE": True, "FALSE": False}
_BUILDERS: dict[str, Callable[[list[Any]], object]] = {
    "integer": lambda parts: int(parts[0]),
    "interval": lambda parts: frozenset(range(int(parts[0]), int(parts[1]) + 1)),
    "string": lambda parts: re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), parts[0][1:-1]),
    "name": lambda parts: _BOOLEANS.get(parts[0], ModelValue(str(parts[0]))),
    "sequence": tuple,
    "set": frozenset,
    "function": Function,
    "field": lambda parts: (str(parts[0]), parts[1]),
    "maplet": tuple,
}


@functools.cache
def _parser() -> "lark.Lark":
    import lark

    builders = SimpleNamespace(**_BUILDERS)
    return lark.Lark(GRAMMAR, start="value", parser="lalr", lexer="basic", transformer=builders)


@functools.lru_cache(maxsize=1 << 16)
def parse_value(text: str) -> Value:
    """Raises `Incomplete` if `text` is not one whole value."""
    import lark

    try:
        return cast(Value, _parser().parse(text))
    except lark.LarkError as error:
        raise Incomplete(f"cannot read this value from TLC: {text[:200]}") from error


def print_value(value: Value) -> str:
    """As TLA+, on one line."""
    match value:
        case bool():
            return str(value).upper()
        case int() | str():
            return json.dumps(value, ensure_ascii=False)
        case ModelValue(name):
            return name
        case tuple():
            return f"<<{', '.join(map(print_value, value))}>>"
        case Function() if value.is_record:
            return f"[{', '.join(f'{name} |-> {print_value(it)}' for name, it in value.items())}]"
        case Function():
            pairs = (f"{print_value(key)} :> {print_value(it)}" for key, it in value.items())
            return f"({' @@ '.join(pairs)})"
    shortest_first = sorted(map(print_value, value), key=lambda text: (len(text), text))
    return f"{{{', '.join(shortest_first)}}}"


def parse_state(text: str) -> State:
    """Read `/\\ x = 1 /\\ y = 2`, leaving out variables that a failed step had not yet set."""
    # One variable at a time, since most values recur and then come from the cache.
    parts = re.split(r"^(?:/\\ )?(\w+) = ", text, flags=re.MULTILINE)
    values = (value.strip() for value in parts[2::2])
    pairs = zip(parts[1::2], values, strict=True)
    return {name: parse_value(value) for name, value in pairs if value != "null"}
