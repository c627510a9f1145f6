"""What each thing in a spec is called in TLA+, where no name may hide another."""

from translator import ir
from translator.ir.datatypes import NodeType, RecordType
from translator.ir.traversal import declarations_of, expressions_of, functions_called
from translator.text.naming import Namespace, camel_case

_KEYWORDS = """
    ACTION ASSUME ASSUMPTION AXIOM BOOLEAN BY CASE CHOOSE CONSTANT CONSTANTS COROLLARY DEF DEFINE
    DEFS DOMAIN ELSE ENABLED EXCEPT EXTENDS FALSE HAVE HIDE IF IN INSTANCE LAMBDA LEMMA LET LOCAL
    MODULE NEW OBVIOUS OMITTED ONLY OTHER PICK PROOF PROPOSITION PROVE QED RECURSIVE STATE STRING
    SUBSET SUFFICES TAKE TEMPORAL THEN THEOREM TRUE UNCHANGED UNION USE VARIABLE VARIABLES WITH
    WITNESS INIT NEXT SPECIFICATION INVARIANT INVARIANTS PROPERTY PROPERTIES CONSTRAINT CONSTRAINTS
    ACTION_CONSTRAINT ACTION_CONSTRAINTS SYMMETRY VIEW TYPE TYPE_CONSTRAINT CHECK_DEADLOCK ALIAS
    POSTCONDITION
"""
_DEFINED = """
    Nat Int Seq Len Append Head Tail SubSeq SelectSeq IsFiniteSet Cardinality Print PrintT Assert
    JavaTime TLCGet TLCSet Permutations SortSeq RandomElement Any ToString TLCEval
    None With Min Max Least Greatest FloorDiv FloorMod AsSeq Without Interval Range Offset Last At
    AtOnce Put PutOnce Take Drop Position Reverse Map LongFold Fold Sum Flatten
    InAnyOrder SortBy Init Next Spec FairSpec TypeOK vars
"""
_MODULES = """
    Xval Naturals Integers Reals Sequences FiniteSets Bags TLC TLCExt RealTime Randomization Toolbox
"""


def _safe(name: str) -> str:
    return f"x{name}" if name.startswith(("WF_", "SF_")) else name


class Names:
    def __init__(self, spec: ir.Spec) -> None:
        modules = Namespace([*_KEYWORDS.split(), *_MODULES.split()])
        self.module = modules.name(_safe(spec.name))
        self.globals = Namespace([*_KEYWORDS.split(), *_DEFINED.split()])
        self._fields = Namespace(_KEYWORDS.split())
        for name in (*(it.name for it in spec.variables), *(it.name for it in spec.parameters)):
            self.member(name)
        for parameter in spec.parameters:
            if parameter.counts:
                self.kind(parameter.counts)
        for declaration in (*spec.actions, *spec.claims, *spec.contracts):
            self.operator(declaration.name)
        exprs = (expr for it in declarations_of(spec) for expr in expressions_of(it))
        for function in functions_called(exprs):
            self.function(function)

    def member(self, name: str) -> str:
        """A state variable or a parameter."""
        return self.globals.name(_safe(name))

    def local(self, label: str, in_scope: list[str]) -> str:
        return self.globals.unused(_safe(label), in_scope)

    def kind(self, kind: NodeType) -> str:
        return self.globals.name(_safe(kind.name), kind)

    def operator(self, name: str, suffix: str = "") -> str:
        return self.globals.name(camel_case(name) + suffix, (name, suffix))

    def function(self, function: ir.Function) -> str:
        if not function.role:
            return self.globals.name(camel_case(function.name), function)
        if function.role == "holds":
            return self.operator(function.name, "For" if function.args else "")
        return self.operator(function.name, function.role.title())

    def field(self, name: str) -> str:
        return self._fields.name(_safe(name))

    def tag(self, record: RecordType) -> str:
        """The field that says which variant of a union a record is."""
        return Namespace(self.field(name) for name in record.fields).name("kind")
