"""How a log spells names and values: its nodes, its letter case, and the forms of ITF."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

from translator import ir
from translator.ir.datatypes import (
    DictType,
    EnumType,
    ListType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.instances import suggestion
from translator.ir.values import Value, from_json, tag_key, variant_in_json
from xval.project.log_settings import LogSettings
from xval.system.errors import UsageError

MOST_NOTES = 50
_ITF_WRAPPERS = ("#bigint", "#set", "#tup", "#map")
_NUMBER = re.compile(r"-?\d+(\.0)?")


class Unreadable(Exception):
    """A line is not a line of a log of this spec."""


def folded(name: str) -> str:
    """The same for `make_request`, `makeRequest` and `MAKE-REQUEST`."""
    return name.casefold().replace("_", "").replace("-", "")


class Given(NamedTuple):
    """A field, by its `label` in Python and its `name` in frozen values, and the data for it."""

    label: str
    name: str
    type: Type
    data: Any


class Names:
    """Finds a name in any letter case, if that leaves no doubt which is meant."""

    def __init__(self, names: Iterable[str]) -> None:
        self.exact = {name: name for name in names}
        self._folded: dict[str, str | None] = {}
        for name in self.exact:
            self._folded[folded(name)] = None if folded(name) in self._folded else name

    def find(self, text: str) -> str | None:
        return self.exact.get(text) or self._folded.get(folded(text))


_names = cache(Names)


class Spelling:
    """Reads values, and keeps notes on what was passed over. Mistakes raise ValueError."""

    def __init__(self, spec: ir.Spec, instance: ir.Instance, settings: LogSettings) -> None:
        self.counts = dict(instance.values)
        self.settings = settings
        self.ignored: set[str] = set()
        self.not_compared: set[str] = set()
        kinds = [it.counts for it in spec.parameters if it.counts]
        self._named = _named_nodes(kinds, self.counts, settings)

    def legend(self) -> list[str]:
        """How the spec's nodes, by which messages go, are called in the log."""
        found = [
            f"{kind} " + ", ".join(f"{node} is {name}" for name, node in names.items())
            for kind, names in self._named.items()
        ]
        if self.settings.first_node:
            found.append(f"node 0 is the log's {self.settings.first_node}")
        return found

    def note_ignored(self, key: str) -> None:
        if len(self.ignored) < MOST_NOTES:
            self.ignored.add(key)

    def pass_over(self, key: str, known: Collection[str], within: str) -> None:
        """A key inside `args` or `state` that the spec lacks is refused, unless it is listed."""
        if key not in self.settings.ignore:
            raise Unreadable(
                f"there is no key {within + key!r}. {suggestion(key, known)} "
                f"If it is no part of the spec, give --ignore {key}"
            )
        self.note_ignored(within + key)

    def value(self, data: Any, kind: Type) -> Value:
        return from_json(self._respelled(data, kind), kind, self.counts)

    def node(self, data: Any, kind: NodeType) -> int:
        data = self.unwrapped(data, kind)
        if names := self._named.get(kind):
            if str(data) not in names:
                raise ValueError(f"{data!r} is not one of the --nodes {', '.join(names)}")
            return names[str(data)]
        if not _NUMBER.fullmatch(str(data)):
            advice = ". If nodes have names, list them in order with --nodes"
            raise ValueError(f"{data!r} is not of type {kind}{advice * isinstance(data, str)}")
        first, count = self.settings.first_node, self.counts[kind.count]
        number = int(str(data).removesuffix(".0"))
        if not first <= number < first + count:
            advice = "If the log numbers them from 1, give --first-node 1; " * (not first)
            raise ValueError(
                f"there is no {kind} {number} when {kind.count} is {count}, numbered from {first}. "
                f"{advice}--set gives the instance"
            )
        return number - first

    def unwrapped(self, data: Any, kind: Type) -> Any:
        """Without the outermost of ITF's wrappers. A named tuple becomes an object."""
        if isinstance(data, list):
            return _by_field(data, kind)
        if not isinstance(data, dict):
            return data
        if len(data) == 1 and (wrapper := next(iter(data))) in _ITF_WRAPPERS:
            inner, data = (kind.item if isinstance(kind, OptionalType) else kind), data[wrapper]
            if wrapper == "#map" and isinstance(inner, TableType):
                pairs = _pairs(data)
                table = {str(self.unwrapped(key, inner.key)): it for key, it in pairs}
                if len(table) < len(pairs):
                    raise ValueError(f"{data!r} repeats a key")
                return table
            return self.unwrapped(data, kind) if wrapper == "#tup" else data
        if len(data) != 2 or "tag" not in data or "value" not in data:
            return data
        tag, payload = data["tag"], data["value"]
        is_bare = payload in ({}, {"#tup": []})
        match kind:
            case OptionalType(item) if tag == "Some":
                return self.unwrapped(payload, item)
            case OptionalType(item):
                return None if tag == "None" and is_bare else self.unwrapped(data, item)
            case EnumType() if is_bare:
                return tag
            case RecordType(_, variants) if isinstance(payload, dict) and kind.is_union:
                if any(it.name == tag for it in variants):
                    return {tag_key(kind, "type"): tag, **({} if is_bare else payload)}
        return data

    def fields(self, data: dict[str, Any], kind: RecordType, within: str) -> list[Given]:
        """Each field that the object gives."""
        variant, tag = variant_in_json(data, kind), tag_key(kind, "type")
        attributes = variant.attributes if variant else _attributes(data, kind)
        known, found = _names(tuple(attributes)), {}
        for key, part in data.items():
            if key == tag and (kind.is_union or part == kind.name):
                continue
            label = known.find(key)
            if label is None:
                self.pass_over(key, known.exact, within)
            elif label in found:
                raise ValueError(f"{data!r} gives {label} twice")
            else:
                found[label] = Given(label, *attributes[label], part)
        return [found[label] for label in attributes if label in found]

    def _respelled(self, data: Any, kind: Type) -> Any:
        """As `from_json` reads it. What is of the wrong shape is left for that to refuse."""
        data, again = self.unwrapped(data, kind), self._respelled
        match kind, data:
            case OptionalType(item), _:
                return None if data is None else again(data, item)
            case NodeType() as nodes, _:
                return self.node(data, nodes)
            case EnumType(cls), str() if data not in cls.__members__:
                by_value = (it.name for it in cls if it.value == data)
                return _names(tuple(cls.__members__)).find(data) or next(by_value, data)
            case RecordType() as record, dict():
                given, tag = self.fields(data, record, f"{kind}."), tag_key(record, "type")
                return {tag: data.get(tag)} | {it.label: again(it.data, it.type) for it in given}
            case TupleType(items), list() if len(data) == len(items):
                return list(map(again, data, items))
            case SetType(item) | ListType(item) | TableType(_, item), list():
                return [again(it, item) for it in data]
            case TableType(key, item), dict():
                table = {self.node(k, key): again(it, item) for k, it in data.items()}
                if len(table) < len(data):
                    raise ValueError(f"{data!r} repeats a key")
                return table
            case DictType() as entries, dict() | list():
                pairs = data.items() if isinstance(data, dict) else _pairs(data)
                return [[again(k, entries.key), again(it, entries.value)] for k, it in pairs]
        return data


def _by_field(items: list[Any], kind: Type) -> Any:
    match kind:
        case OptionalType(item):
            return _by_field(items, item)
        case RecordType(_, (only,)) if issubclass(only.written, tuple):
            if len(items) == len(only.labels):
                return dict(zip(only.labels, items, strict=True))
    return items


def _attributes(data: dict[str, Any], kind: RecordType) -> dict[str, tuple[str, Type]]:
    """Of a member of a union that has no tag. Members may give one label different types."""
    fits = [it for it in kind.variants if data.keys() == set(it.labels)] or kind.variants
    found: dict[str, tuple[str, Type]] = {}
    for variant in fits:
        for label, field in variant.attributes.items():
            if found.setdefault(label, field) != field and label in data:
                tag = tag_key(kind, "type")
                raise ValueError(f'{data!r} needs a "{tag}" to say which {kind} it is')
    return found


def _pairs(data: Any) -> list[list[Any]]:
    if isinstance(data, list) and all(isinstance(it, list) and len(it) == 2 for it in data):
        return data
    raise ValueError(f"{data!r} is not a list of [key, value] pairs")


def _named_nodes(
    kinds: list[NodeType], counts: dict[str, int], settings: LogSettings
) -> dict[NodeType, dict[str, int]]:
    by_name = {kind.name: kind for kind in kinds} | {kind.count: kind for kind in kinds}
    given = settings.nodes
    if isinstance(given, list):
        if given and len(kinds) != 1:
            choices = ", ".join(kind.count for kind in kinds) or "none"
            raise UsageError(f"--nodes: write KIND=NAME,NAME. The spec's kinds of node: {choices}")
        given = {kinds[0].count: given} if given else {}
    found = {}
    for name, names in given.items():
        if name not in by_name:
            raise UsageError(f"--nodes: there is no kind {name}. {suggestion(name, by_name)}")
        kind = by_name[name]
        found[kind] = {str(it): node for node, it in enumerate(names)}
        if len(found[kind]) < len(names):
            raise UsageError(f"--nodes: a name is given twice in {', '.join(map(str, names))}")
        if len(names) > counts[kind.count]:
            raise UsageError(
                f"--nodes gives {len(names)} names, but {kind.count} is {counts[kind.count]}; "
                "--set gives the instance"
            )
    return found
