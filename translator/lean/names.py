"""What each thing in a spec is called in Lean."""

from functools import cache
from pathlib import Path

from translator import ir
from translator.ir.datatypes import EnumType, NodeType, RecordType, Type
from translator.ir.traversal import declarations_of, expressions_of, functions_called, types_of
from translator.text.naming import Namespace

# What the generated text and the library use, in any namespace that it can see.
_IN_USE = """
    p s a h run domain step initial candidates machine candidates_complete some none true false
    default decide min max id rfl encode encodeParts of_guard insertSorted Params State Action
    Holds Premise Goal Allowed Claim Instance Xval FinSet Table Dict Py Machine Run Line Encode
    Nat Int Bool String Fin List Option Ord DecidableEq Inhabited NeZero True False
    isTrue isFalse
"""
# What Lean declares by itself beside a structure or an inductive type.
_AUTOMATIC = """
    mk rec recOn casesOn below brecOn noConfusion noConfusionType ctorIdx toCtorIdx ctorElim
    ctorElimType ofNat ofNat_ctorIdx _sizeOf_1 _sizeOf_inst
"""
# What the definitions within a type's own namespace use.
_IN_MEMBERS = ("p", "it", "true", "false")
_LIBRARIES = "Init Std Lean Lake Main Mathlib Batteries"


@cache
def _keywords() -> frozenset[str]:
    return frozenset((Path(__file__).parent / "keywords.txt").read_text("utf-8").split())


def _reserved() -> frozenset[str]:
    return _keywords().union(_IN_USE.split(), _AUTOMATIC.split())


def module_of(spec: ir.Spec) -> str:
    return Namespace(_reserved().union(_LIBRARIES.split())).name(spec.name)


class Names:
    def __init__(self, spec: ir.Spec) -> None:
        self.module = module_of(spec)
        self.globals = Namespace(_reserved() | {self.module})
        self._members: dict[object, Namespace] = {}
        self._counts = [it.name for it in spec.parameters if it.counts]
        self.variable_count = len(spec.variables)
        # Claims go first: proofs are looked up by these names.
        for declaration in (*spec.all_claims, *spec.actions, *spec.contracts, spec.initial):
            self.declaration(declaration)
        self.types = [it for it in types_of(spec) if isinstance(it, EnumType | RecordType)]
        for kind in self.types:
            self.type(kind)
        for count in self._counts:
            self.parameter(count)
        exprs = (expr for it in declarations_of(spec) for expr in expressions_of(it))
        for function in functions_called(exprs):
            self.function(function)

    def declaration(self, declaration: ir.Declaration) -> str:
        return self.globals.name(declaration.name)

    def function(self, function: ir.Function) -> str:
        if function.role:
            return f"{function.role.title()}.{self.globals.name(function.name)}"
        return self.globals.name(function.name, function)

    def type(self, kind: Type) -> str:
        return self.globals.name(str(kind), "type")

    def is_count(self, parameter: str) -> bool:
        return parameter in self._counts

    def parameter(self, name: str) -> str:
        if self.is_count(name):
            return self.globals.name(name, "count")
        return self.member("Params", name)

    def member(self, owner: object, name: str, role: str = "") -> str:
        """A field, constructor or accessor of a type."""
        if owner not in self._members:
            # A field hides any global of its name from the types of the fields after it.
            hidden = [*map(self.type, self.types), *map(self.parameter, self._counts)]
            library = [it for it in _IN_USE.split() if it[0].isupper()]
            reserved = _keywords().union(_AUTOMATIC.split(), hidden, library, _IN_MEMBERS)
            self._members[owner] = Namespace(reserved)
        return self._members[owner].name(name, role)

    def theorem(self, claim: ir.Claim) -> str:
        return f"{self.module}.{self.declaration(claim)}"

    def statement(self, claim: ir.Claim) -> str:
        return f"{self.module}.Claim.{self.declaration(claim)}"

    def nonempty(self, kind: NodeType) -> str:
        """The field of `Params` that says there is a node of this kind."""
        return self.member("Params", f"{kind.count}_ne_zero", "proof")
