"""Reads the facts about Python's values from the Lean library, where they are stated and proved."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree

from translator.immutable import immutable
from translator.ir.datatypes import (
    BOOL,
    INT,
    DictType,
    ListType,
    NodeType,
    OptionalType,
    SetType,
    TableType,
    Type,
)
from translator.lean.auto.axioms import Axiom
from translator.lean.auto.declarations import names_in
from translator.lean.auto.terms import Term, connect, negation, numeral, quantify
from translator.lean.auto.vocabulary import NO, YES, Vocabulary, has_lawful_order, operation

_FOLDER = Path(__file__).parents[1] / "library" / "Xval" / "Auto"
_DECLARED = re.compile(r"^(?:theorem|def) (\w+)", re.MULTILINE)
_FACT = re.compile(r"/-- (rarely |quietly )?when: (.*?) -/\ntheorem (\w+)(.*?) :=\s", re.DOTALL)
_GRAMMAR = r"""
    signature: (binder | instance)* ":" formula
    binder: "(" NAME+ ":" type ")"
    instance: "[" NAME NAME "]"
    triggers: trigger ("|" trigger)*
    trigger: formula ("," formula)*
    type: NAME type_argument*
    ?type_argument: NAME -> type | "(" type ")"
    ?formula: implication | implication /↔/ implication -> connective
    ?implication: disjunction | disjunction /→/ implication -> connective
    ?disjunction: conjunction | conjunction /∨/ disjunction -> connective
    ?conjunction: literal | literal /∧/ conjunction -> connective
    ?literal: relation | "¬" literal -> negation | /[∀∃]/ NAME ":" type "," formula -> quantifier
    ?relation: sum | sum /[=≠≤<∈∉]/ sum -> infix
    ?sum: cons | sum /\+\+|[-+∪]/ cons -> infix
    ?cons: product | product CONS cons -> infix
    ?product: call | product /[*∩\\]/ call -> infix
    call: atom+
    ?atom: NAME -> name | /\d+/ -> numeral | atom "." NAME -> member | "(" formula ")"
        | "(" ("∅" | "[]" | "none") ":" type ")" -> empty | "(" formula ":" type ")" -> count
    CONS.2: "::"
    NAME: /[A-Za-zακ][A-Za-z!]*/
    %ignore /\s+/
"""
_CONTAINERS = {"FinSet": SetType, "List": ListType, "Option": OptionalType, "Dict": DictType}
_NAMESPACES = ("Py", "Int", "FinSet", "List")


@immutable(eq=False)
class _Theorem:
    name: str
    text: str
    signature: Tree[Token]
    triggers: Tree[Token]
    manner: str


@cache
def _sources() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in sorted(_FOLDER.glob("*.lean"))}


@cache
def _theorems() -> list[_Theorem]:
    parser = Lark(_GRAMMAR, parser="lalr", start=["signature", "triggers"])
    return [
        _Theorem(
            name,
            text,
            parser.parse(text, "signature"),
            parser.parse(when, "triggers"),
            manner.strip(),
        )
        for source in _sources().values()
        for manner, when, name, text in _FACT.findall(source)
    ]


def modules_for(text: str) -> list[str]:
    """Those that declare what the text names."""
    used = set(names_in(text))
    return [
        f"Xval.Auto.{module}"
        for module, source in _sources().items()
        if used.intersection(f"Auto.{name}" for name in _DECLARED.findall(source))
    ]


class _Instance:
    """A theorem at some types."""

    def __init__(self, vocabulary: Vocabulary, types: Mapping[str, Type]) -> None:
        self._vocabulary = vocabulary
        self._types = {"Int": INT, "Bool": BOOL, **types}
        self._values = {"true": YES, "false": NO}

    def _node(self) -> NodeType:
        kind = self._types["n"]
        assert isinstance(kind, NodeType)
        return kind

    def type(self, tree: Tree[Token]) -> Type:
        name, *args = tree.children
        parts = [self.type(arg) for arg in args if isinstance(arg, Tree)]
        if name == "Table":
            return TableType(self._node(), parts[1])
        if name == "Fin":
            return self._node()
        return _CONTAINERS[str(name)](*parts) if parts else self._types[str(name)]

    def bind(self, name: str, kind: Tree[Token]) -> Term:
        """Named as no spec's variable is, and as no other in the theorem."""
        marked = f"{name}''"
        while marked in self._values:
            marked += "'"
        variable = self._vocabulary.variable(marked, self.type(kind))
        self._values[marked] = self._values[name] = variable
        return variable

    def term(self, tree: Tree[Token]) -> Term:
        match tree.data, tree.children:
            case "connective", [Tree() as left, str(name), Tree() as right]:
                return connect(str(name), self.term(left), self.term(right))
            case "infix", [Tree() as left, str(name), Tree() as right]:
                return operation(str(name), self.term(left), self.term(right))
            case "negation", [Tree() as inner]:
                return negation(self.term(inner))
            case "quantifier", [str(word), str(name), Tree() as kind, Tree() as body]:
                return quantify(str(word), [self.bind(str(name), kind)], self.term(body))
            case "call", [Tree() as head, *args]:
                return self._call(head, [arg for arg in args if isinstance(arg, Tree)])
            case "numeral", [str(digits)]:
                return numeral(int(digits))
            case "empty", [Tree() as kind]:
                return self._vocabulary.empty(self.type(kind))
            case "count", _:
                return self._vocabulary.count(self._node())
        return self._call(tree, [])

    def _call(self, head: Tree[Token], args: list[Tree[Token]]) -> Term:
        match head.data, head.children:
            case "name", [str(name)]:
                return operation(str(name), *map(self.term, args)) if args else self._values[name]
            case "member", [Tree(children=[str(owner)]), str(name)] if owner in _NAMESPACES:
                if name == "finRange":
                    return self._vocabulary.nodes(self._node())
                return operation(f"{owner}.{name}", *map(self.term, args))
            case "member", [Tree() as receiver, str(name)]:
                return operation(str(name), *map(self.term, [receiver, *args]))
        return self.term(head)


class Library:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.about = cache(self._about)

    def _about(self, kind: Type) -> list[Axiom]:
        """The facts whose type variables this type determines."""
        return [
            self._instantiate(theorem, types)
            for theorem in _theorems()
            for types in _bindings(theorem.text, kind)
            if "InOrder" not in theorem.text or has_lawful_order(types.get("κ", kind))
        ]

    def _instantiate(self, theorem: _Theorem, types: Mapping[str, Type]) -> Axiom:
        instance = _Instance(self._vocabulary, types)
        *binders, statement = (it for it in theorem.signature.children if isinstance(it, Tree))
        variables, mentioned = list[Term](), set[str]()
        for *names, kind in (it.children for it in binders if it.data == "binder"):
            assert isinstance(kind, Tree)
            variables += [instance.bind(str(name), kind) for name in names]
            mentioned.update(kind.scan_values(lambda _: True))
        triggers = tuple(
            tuple(instance.term(part) for part in trigger.children if isinstance(part, Tree))
            for trigger in theorem.triggers.find_data("trigger")
        )
        formula = quantify("∀", variables, instance.term(statement))
        needs = self._vocabulary.needs([formula])
        if "[NeZero n]" in theorem.text:
            needs |= {kind for kind in types.values() if isinstance(kind, NodeType)}
        named = [
            f"({name} := {self._argument(name, kind)})"
            for name, kind in types.items()
            if name not in mentioned
        ]
        proof = " ".join([f"Auto.{theorem.name}", *named])
        is_rare, is_quiet = theorem.manner == "rarely", theorem.manner == "quietly"
        return Axiom(formula, proof, triggers, needs, is_rare=is_rare, is_quiet=is_quiet)

    def _argument(self, name: str, kind: Type) -> str:
        if name == "n" and isinstance(kind, NodeType):
            return self._vocabulary.data.count(kind).text
        return self._vocabulary.annotation(kind)


def _bindings(text: str, kind: Type) -> Iterator[dict[str, Type]]:
    wanted = "".join(name for name in "nκα" if re.search(rf"\b{name}\b", text))
    match wanted, kind:
        case "", _ if kind == INT:
            yield {}
        case "n", NodeType():
            yield {"n": kind}
        case "nα", TableType(key, value):
            yield {"n": key, "α": value}
        case "κα", DictType(key, value):
            yield {"κ": key, "α": value}
        case "α", _:
            yield {"α": kind}
