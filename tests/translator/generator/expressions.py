"""Random expressions of a given type, as Python text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tests.translator.generator.vocabulary import (
    BOOL,
    INT,
    LISTS,
    MAPS,
    SETS,
    Kind,
    Vocabulary,
    constructor,
    of,
)


@dataclass(frozen=True)
class Scope:
    """`places` can be read, and those in `owned` changed. Unless `risky`, nothing may raise."""

    places: Mapping[str, Kind]
    owned: frozenset[str] = frozenset()
    risky: bool = False
    depth: int = 2
    names: set[str] = field(default_factory=set)

    @property
    def deeper(self) -> "Scope":
        return replace(self, depth=self.depth - 1)

    def plus(self, places: Mapping[str, Kind], *, owned: bool = False) -> "Scope":
        changeable = self.owned | set(places) if owned else self.owned - set(places)
        return replace(self, places={**self.places, **places}, owned=changeable)


class Expressions(Vocabulary):
    def call(self, kind: Kind, scope: Scope) -> str | None:
        """Of a helper, if one can be had."""
        return None

    def value(self, kind: Kind, scope: Scope) -> str:
        """Text whose type can be told with no help from its surroundings."""
        if scope.depth <= 0 or self.chance(0.15):
            return self.atom(kind, scope)
        inner = scope.deeper
        if self.chance(0.3) and (found := self.taken_out(kind, inner)):
            return found
        made: str = getattr(self, f"_{kind.form}", self._built)(kind, inner)
        return made

    def stored(self, kind: Kind, scope: Scope) -> str:
        """A value for a place of known type. Now and then it is shared, which may be refused."""
        if kind.form == "optional":
            if kind.is_mutable or self.chance(0.5):
                return "None" if self.chance(0.3) else self.stored(kind.item, scope)
        elif kind.form == "node" and self.chance(0.3):
            wrap = "" if scope.risky and self.chance(0.3) else f" % len({self.all_nodes(kind)})"
            return f"({self.value(INT, scope)}){wrap}"
        elif kind.form in (*SETS, *LISTS, "dict") and self.chance(0.08):
            return {"list": "[]", "sequence": "()", "dict": "{}"}.get(kind.form, f"{kind.form}()")
        return self.value(kind, scope) if self.chance(0.01) else self.new(kind, scope)

    def new(self, kind: Kind, scope: Scope) -> str:
        """A value that shares nothing mutable."""
        if not kind.is_mutable:
            return self.value(kind, scope)
        if any(it.form == "optional" and it.is_mutable for it in kind.walk()):
            return self._built(kind, scope.deeper)
        return self.copied(self.value(kind, scope), kind, scope)

    def copied(self, text: str, kind: Kind, scope: Scope) -> str:
        if not kind.is_mutable:
            return text
        if kind.has("object", "deque"):
            return f"deepcopy({text})"
        if not kind.item.is_mutable:
            return f"{text}.copy()"
        key, item = self.local(scope.names), self.local(scope.names)
        inner = self.copied(item, kind.item, scope)
        if kind.form == "list":
            return f"[{inner} for {item} in {text}]"
        if kind.form == "table":
            entry = self.copied(f"{text}[{key}]", kind.item, scope)
            return f"{{{key}: {entry} for {key} in {self.all_nodes(kind.parts[0])}}}"
        return f"{{{key}: {inner} for {key}, {item} in {text}.items()}}"

    def all_nodes(self, kind: Kind) -> str:
        return f"self.{kind.labels[0]}"

    def paths(self, text: str, kind: Kind, scope: Scope) -> Iterator[tuple[str, Kind]]:
        """A place, and the parts of it that are always there."""
        yield text, kind
        match kind.form:
            case "record" | "object":
                for name, part in zip(kind.labels, kind.parts, strict=True):
                    yield from self.paths(f"{text}.{name}", part, scope)
            case "tuple":
                for k, part in enumerate(kind.parts):
                    index = self.pick([k, k - len(kind.parts)])
                    yield from self.paths(f"{text}[{index}]", part, scope)
            case "table":
                key = kind.parts[0]
                known = [name for name, it in scope.places.items() if it == key]
                index_text = self.pick([*known, *known, self._built(key, scope)])
                yield from self.paths(f"{text}[{index_text}]", kind.item, scope)

    def place(
        self, scope: Scope, *forms: str, holding: Kind | None = None
    ) -> tuple[str, Kind] | None:
        """One of these forms, or any; with `holding`, only among those that hold that type."""
        places = [it for it in scope.places.items() if not forms or it[1].has(*forms)]
        places = [it for it in places if holding is None or holding in it[1].walk()]
        if not places:
            return None
        found = [
            (text, kind)
            for text, kind in self.paths(*self.pick(places), scope)
            if (kind.form in forms if forms else holding in (None, kind))
        ]
        return self.pick(found) if found else None

    def atom(self, kind: Kind, scope: Scope) -> str:
        found = self.place(scope, holding=kind) if self.chance(0.85) else None
        return found[0] if found else self._built(kind, replace(scope, depth=0))

    def handy(self, scope: Scope, *, ordered: bool = False) -> Kind:
        """An immutable type, most often one that the scope has values of."""
        kind = self.pick(list(self.pick([*scope.places.values(), self.kind(1)]).walk()))
        fits = not kind.is_mutable and kind.form != "variant" and (kind.is_ordered or not ordered)
        return kind if fits else INT

    def guarded(self, text: str, test: str, kind: Kind, scope: Scope) -> str:
        if scope.risky and self.chance(0.3):
            return text
        return f"({text} if {test} else {self.atom(kind, scope)})"

    def taken_out(self, kind: Kind, scope: Scope) -> str | None:
        """The forms that can give any type."""
        value, flat = self.value, not kind.is_mutable
        match self.random.randrange(10):
            case 0:
                return f"({value(kind, scope)} if {self.test(scope)} else {value(kind, scope)})"
            case 1:
                items = value(of(self.pick(LISTS) if flat else "list", kind), scope)
                index = self.atom(INT, scope)
                test = f"-len({items}) <= {index} < len({items})"
                return self.guarded(f"{items}[{index}]", test, kind, scope)
            case 2:
                found = self.place(scope, "dict", holding=kind)
                if not found or found[1].item != kind:
                    return None
                mapping, key = found[0], self.atom(found[1].parts[0], scope)
                if self.chance(0.4):
                    return f"{mapping}.get({key}, {value(kind, scope)})"
                return self.guarded(f"{mapping}[{key}]", f"{key} in {mapping}", kind, scope)
            case 3 if found := self.place(scope, holding=of("optional", kind)):
                return f"({value(kind, scope)} if {found[0]} is None else {found[0]})"
            case 4 if found := self.place(scope, "union", holding=kind):
                variant = self.pick(found[1].parts)
                if kind in variant.parts:
                    text = f"{found[0]}.{variant.labels[variant.parts.index(kind)]}"
                    test = f"isinstance({found[0]}, {variant})"
                    return (
                        f"({text} if {test} else {self.atom(kind, scope)})"
                        if self.chance(0.8)
                        else self.guarded(text, test, kind, scope)
                    )
            case 5 if kind.is_ordered:
                extreme = self.pick(["min", "max"])
                if self.chance(0.3):
                    return f"{extreme}({value(kind, scope)}, {value(kind, scope)})"
                container = of(self.pick([*SETS, *LISTS]), kind)
                key = self.key(kind, scope) if container.form in LISTS or scope.risky else ""
                raises = scope.risky and self.chance(0.3)
                default = "" if raises else f", default={self.atom(kind, scope)}"
                return f"{extreme}({value(container, scope)}{key}{default})"
            case 6 if flat:
                node = self.pick(self.nodes)
                return f"{value(of('table', node, kind), scope)}[{value(node, scope)}]"
            case 7 if flat:
                loops, inner = self.clauses(scope, ordered=not scope.risky or self.chance(0.7))
                raises = scope.risky and self.chance(0.3)
                default = "" if raises else f", {self.atom(kind, scope)}"
                return f"next(({value(kind, inner)}{loops}){default})"
            case 8 if kind.form in ("int", "str", "frozenset", "sequence"):
                first = self.place(scope, holding=self.pick([kind, of("optional", kind)]))
                return first and f"({first[0]} or {self._built(kind, scope)})"
        return self.call(kind, scope)

    def key(self, kind: Kind, scope: Scope) -> str:
        if self.chance(0.5):
            return ""
        name = self.local(scope.names)
        rank = self.value(self.pick([INT, BOOL, of("tuple", BOOL, INT)]), scope.plus({name: kind}))
        return f", key=lambda {name}: {rank}"

    def iterable(self, item: Kind, scope: Scope) -> str:
        """In no particular order."""
        if item == INT and self.chance(0.5):
            return f"range({self.atom(INT, scope)} % 5 - 2, {self.atom(INT, scope)} % 7 - 3)"
        if item.form in ("node", "enum") and self.chance(0.4):
            return self.all_nodes(item) if item.form == "node" else item.name
        if self.chance(0.5) and (found := self.place(scope, *MAPS)) and item in found[1].parts:
            return f"{found[0]}.{'values' if item == found[1].item else 'keys'}()"
        return self.value(of(self.pick([*SETS, *LISTS]), item), scope)

    def loop(self, scope: Scope, *, ordered: bool, shadow: bool = False) -> tuple[str, Scope]:
        """`TARGET in SOURCE`, and the scope within."""
        first, second = self.local(scope.names), self.local(scope.names)
        if shadow and self.chance(0.3):
            first = self.pick([first, *filter(str.isidentifier, scope.places)])
        item, low = self.handy(scope), scope.deeper
        node = self.pick(self.nodes)
        match self.random.randrange(11):
            case 0:
                bounds = self.pick(["", "", "[1:]", "[:-1]"])
                source, item = self.all_nodes(node) + bounds, node
            case 1:
                start = self.pick(["", "-1, ", f"{self.atom(INT, low)} % 3, "])
                source, item = f"range({start}{self.value(INT, low)} % 4)", INT
            case 2:
                items = f"list({self.value(of('list', item), low)})"
                other = self.handy(scope)
                source = f"zip({items}, tuple({self.value(of('list', other), low)}))"
                if self.chance(0.5):
                    start = self.pick(["", ", start=1", ", -2"])
                    source, item, other = f"enumerate({items}{start})", INT, item
                return f"{first}, {second} in {source}", scope.plus({first: item, second: other})
            case 9:
                step = self.pick([2, -1, -2, 3])
                source, item = (
                    f"range({self.atom(INT, low)} % 5, {self.atom(INT, low)} % 5, {step})",
                    INT,
                )
            case 10:
                items = f"{self.value(of('list', item), low)}[:3]"
                form = [
                    "combinations({}, 2)",
                    "permutations({}, 2)",
                    "product({}, repeat=2)",
                    "pairwise({})",
                ]
                source = self.pick(form).format(f"list({items})")
                return f"{first}, {second} in {source}", scope.plus({first: item, second: item})
            case 3 if item.form == "enum":
                source = item.name
            case 4 | 5 if not ordered and (found := self.place(scope, *MAPS)):
                key, entry = found[1].parts
                if self.chance(0.5):
                    inner = scope.plus({first: key, second: entry})
                    return f"{first}, {second} in {found[0]}.items()", inner
                view, item = self.pick([("", key), (".keys()", key), (".values()", entry)])
                source = found[0] + view
            case 6 | 7 if not ordered:
                source = self.value(of(self.pick(SETS), item), low)
            case _:
                source = f"list({self.value(of(self.pick(LISTS), item), low)})"
                source = f"reversed({source})" if self.chance(0.2) else source
        return f"{first} in {source}", scope.plus({first: item})

    def clauses(self, scope: Scope, *, ordered: bool) -> tuple[str, Scope]:
        text, hides = "", self.chance(0.8)
        for _ in range(1 if hides else 2):
            head, scope = self.loop(scope, ordered=ordered, shadow=hides)
            text += f" for {head}" + (f" if {self.test(scope)}" if self.chance(0.4) else "")
        return text, scope

    def test(self, scope: Scope) -> str:
        """For a place where only truth matters."""
        if self.chance(0.15) and (found := self.place(scope, "int", "str", *SETS, *LISTS, *MAPS)):
            return self.pick(["", "not "]) + found[0]
        return self._bool(BOOL, scope.deeper) if scope.depth <= 0 else self.value(BOOL, scope)

    def _bool(self, kind: Kind, scope: Scope) -> str:
        return self._built(kind, scope)

    def _built(self, kind: Kind, scope: Scope) -> str:
        """By the type's own constructor."""
        new = self.new if scope.depth >= -3 else self._built
        inner = scope if scope.depth > 0 else scope.deeper
        match kind.form:
            case "node":
                count = self.counts[kind]
                return f"{self.all_nodes(kind)}[{self.random.randrange(-count, count)}]"
            case "union":
                return self._built(self.pick(kind.parts), scope)
            case "record" | "variant" | "tuple" | "object":
                return f"{kind.name}({', '.join(new(it, inner) for it in kind.parts)})"
            case "optional":
                return f"({new(kind.item, inner)} if {self.atom(BOOL, inner)} else None)"
            case "table":
                key = self.local(scope.names)
                entry = new(kind.item, inner.plus({key: kind.parts[0]}))
                return f"{{{key}: {entry} for {key} in {self.all_nodes(kind.parts[0])}}}"
            case "dict":
                entries = (": ".join(new(it, inner) for it in kind.parts) for _ in self.some(1, 2))
                return f"{{{', '.join(entries)}}}"
            case "set" | "frozenset" | "list" | "sequence" | "deque":
                items = ", ".join(new(kind.item, inner) for _ in self.some(1, 3))
                literal = f"{{{items}}}" if kind.form in SETS else f"[{items}]"
                return (
                    literal if kind.form in ("set", "list") else f"{constructor(kind)}({literal})"
                )
        text = self.constant(kind)
        return f"({text})" if text.startswith("-") else text
