"""The names, texts and types that one random spec is made of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

Item = TypeVar("Item")

_TLA_WORDS = """
    Init Next vars Len Seq Append Head Range Min Max Sum Map Fold Take At Put Last Nat Int IF IN LET
    CASE DOMAIN SUBSET TRUE ENABLED WF_x SF_ VIEW INIT kind k x_2 i_2 len_ next_ init StepStep Xval
    Assert TLCEval ToString PrintT ProbeInit Cardinality new_a no_stuck NoStuckState
"""
_LEAN_WORDS = """
    p s a h t run step machine candidates some none true false default decide id rfl fun let end at
    do by have show then open where instance_ structure theorem Type Prop State Action Params Fin
    List Option Table Py Holds Claim mk rec casesOn toList val get size add ext eq_1 compare encode
    inj injEq sizeOf_spec Ord Bool Unit Prod Eq Probe Std Lean ite insert this it x0 pure isA keys
"""
_ODD_WORDS = "größe λ Σ 名前 é u00e9 _x x_ _1 a_b A_b aB AB Ab ab a__b x1 i j n x y"
NAMES = (_TLA_WORDS + _LEAN_WORDS + _ODD_WORDS).split()

TEXTS = [
    *("", "a", "b", "None", "TRUE", " ", '"', "'", "\\", '\\"', "\n", "\t\r", "\0", "%41", "A"),
    *("*) (* \\*", "-/ /- --", "-", "/", "====", "---- MODULE M ----", "{{ x }} {% y %}", "#"),
    *("é", "名", "\U0001f600", "\U000e0001", "\u2028", "\x7f", "<<1, 2>>", "@!@!@ENDMSG 1 @!@!@"),
    "a long text, with spaces in it, that is wider than the eighty columns at which TLC wraps " * 2,
]

_FORMS = {
    "optional": "{} | None",
    "set": "set[{}]",
    "frozenset": "frozenset[{}]",
    "list": "list[{}]",
    "sequence": "tuple[{}, ...]",
    "deque": "deque[{}]",
    "dict": "dict[{}, {}]",
    "table": "dict[{}, {}]",
}
_FROZEN = "@dataclass(frozen=True, order=True)"
MUTABLE = ("set", "list", "dict", "table", "deque", "object")
SETS, LISTS, MAPS = ("set", "frozenset"), ("list", "sequence"), ("dict", "table")


@dataclass(frozen=True)
class Kind:
    """`labels` are an enum's members, a record's fields, or the parameter that counts a node.

    An "object" is a dataclass that is not frozen.
    """

    form: str
    parts: tuple["Kind", ...] = ()
    name: str = ""
    labels: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.form == "tuple":
            return f"tuple[{', '.join(map(str, self.parts))}]"
        return _FORMS[self.form].format(*self.parts) if self.form in _FORMS else self.name

    @property
    def item(self) -> "Kind":
        return self.parts[-1]

    def walk(self) -> Iterator["Kind"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def has(self, *forms: str) -> bool:
        return any(it.form in forms for it in self.walk())

    @property
    def is_mutable(self) -> bool:
        return self.has(*MUTABLE)

    @property
    def is_ordered(self) -> bool:
        return all(part.form in ("int", "bool", "node", "tuple", "record") for part in self.walk())


INT, BOOL, STR = (Kind(it, name=it) for it in ("int", "bool", "str"))


def of(form: str, *parts: Kind) -> Kind:
    return Kind(form, parts)


class Vocabulary:
    """`declarations` is the source of the module above the spec's class."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.declarations: list[str] = []
        self.module_names: set[str] = set()
        self.member_names: set[str] = set()
        self.local_names: set[str] = set()
        self.nodes = [Kind("node", name="Node", labels=(self.member(),))]
        if self.chance(0.3):
            self.nodes.append(Kind("node", name=self.module_name(), labels=(self.member(),)))
            self.declarations.append(f"{self.nodes[1]} = NewType({self.nodes[1].name!r}, int)")
        self.counts = {it: self.pick([2, 2, 3, 1]) for it in self.nodes}
        self.scalars = [INT, INT, BOOL, STR, *self.nodes]
        self.int_enums: list[Kind] = []
        self.named_tuples: list[Kind] = []
        for declare in (self._declare_enum, self._declare_record, self._declare_union):
            if self.chance(0.4):
                self.scalars += [declare()] * 2

    def chance(self, probability: float) -> bool:
        return self.random.random() > 1 - probability

    def pick(self, items: Sequence[Item]) -> Item:
        return self.random.choice(items)

    def some(self, least: int, most: int) -> range:
        return range(self.random.randint(least, most))

    def name(self, taken: set[str], avoided: Sequence[str] = ()) -> str:
        name = self.pick(NAMES)
        while name in taken or name in avoided:
            name += "2"
        taken.add(name)
        return name

    def member(self) -> str:
        return self.name(self.member_names, [*self.module_names])

    def module_name(self) -> str:
        return self.name(self.module_names, [*self.local_names, *self.member_names])

    def local(self, taken: set[str], avoided: Sequence[str] = ()) -> str:
        name = self.name(taken, [*self.module_names, *avoided])
        self.local_names.add(name)
        return name

    def kind(self, depth: int, *, mutable: bool = False) -> Kind:
        if depth == 0 or self.chance(0.3):
            return self.pick(self.scalars)
        form = self.pick(["tuple", "optional", "frozenset", "sequence", *MUTABLE * 2 * mutable])
        inner = self.kind(depth - 1, mutable=mutable and form in ("list", *MAPS, "optional"))
        match form:
            case "tuple":
                return of(form, inner, *(self.kind(0) for _ in self.some(1, 2)))
            case "object":
                return self._declare_object(self.kind(depth - 1, mutable=True))
            case "optional" if inner.form == form:
                return inner
            case "table":
                return of(form, self.pick(self.nodes), inner)
            case "dict":
                return of(form, self.kind(depth - 1), inner)
        return of(form, inner)

    def constant(self, kind: Kind) -> str:
        """Python for a value of this type, which is run and not translated."""
        match kind.form:
            case "int":
                return str(self.random.randint(-4, 5))
            case "bool":
                return self.pick(["False", "True"])
            case "str":
                return repr(self.pick(TEXTS))
            case "node":
                return str(self.random.randrange(self.counts[kind]))
            case "enum":
                return f"{kind}.{self.pick(kind.labels)}"
            case "union":
                return self.constant(self.pick(kind.parts))
            case "record" | "variant" | "tuple" | "object":
                return f"{kind.name}({', '.join(map(self.constant, kind.parts))})"
            case "optional":
                return "None" if self.chance(0.3) else self.constant(kind.item)
            case "table":
                nodes = range(self.counts[kind.parts[0]])
                return f"{{{', '.join(f'{k}: {self.constant(kind.item)}' for k in nodes)}}}"
            case "dict":
                entries = (": ".join(map(self.constant, kind.parts)) for _ in self.some(0, 3))
                return f"{{{', '.join(entries)}}}"
        items = ", ".join(self.constant(kind.item) for _ in self.some(0, 3))
        return f"{constructor(kind)}([{items}])"

    def _declare_enum(self) -> Kind:
        taken: set[str] = set()
        members = tuple(self.name(taken) for _ in self.some(1, 3))
        kind = Kind("enum", name=self.module_name(), labels=members)
        base, values = "Enum", ["auto()"] * len(members)
        if self.chance(0.5):
            base, values = "IntEnum", list(map(str, self.random.sample(range(-1, 4), len(members))))
            self.int_enums.append(kind)
        body = "".join(f"\n    {it} = {value}" for it, value in zip(members, values, strict=True))
        self.declarations.append(f"class {kind}({base}):{body}")
        return kind

    def _class(self, form: str, fields: dict[str, Kind], head: str) -> Kind:
        kind = Kind(form, tuple(fields.values()), self.module_name(), tuple(fields))
        body = "".join(f"\n    {name}: {it}" for name, it in fields.items()) or "\n    pass"
        self.declarations.append(f"{head.format(kind)}:{body}")
        return kind

    def _declare_object(self, part: Kind) -> Kind:
        fields = self._fields(1)
        return self._class(
            "object", fields | {self.name(set(fields)): part}, "@dataclass\nclass {}"
        )

    def _fields(self, least: int) -> dict[str, Kind]:
        taken: set[str] = set()
        return {self.name(taken): self.kind(self.pick([0, 0, 1])) for _ in self.some(least, 3)}

    def _declare_record(self) -> Kind:
        fields = self._fields(0 if self.chance(0.2) else 1)
        if fields and not any(name.startswith("_") for name in fields) and self.chance(0.5):
            self.named_tuples.append(self._class("record", fields, "class {}(NamedTuple)"))
            return self.named_tuples[-1]
        return self._class("record", fields, f"{_FROZEN}\nclass {{}}")

    def _declare_union(self) -> Kind:
        """Now and then by a base class, and with a field that has two types."""
        fields, name = list(self._fields(1).items()), self.module_name()
        base = f"({name})" if self.chance(0.4) else ""
        if base:
            self.declarations.append(f"{_FROZEN}\nclass {name}:\n    pass")
        variants = []
        for _ in self.some(2, 3):
            own = dict(self.random.sample(fields, len(self.some(0, len(fields)))))
            own = {label: self.kind(0) if self.chance(0.15) else it for label, it in own.items()}
            variants.append(self._class("variant", own, f"{_FROZEN}\nclass {{}}{base}"))
        if not base:
            self.declarations.append(f"{name} = {' | '.join(map(str, variants))}")
        return Kind("union", tuple(variants), name)


def constructor(kind: Kind) -> str:
    return "tuple" if kind.form == "sequence" else kind.form
