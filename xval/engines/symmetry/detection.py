"""Whether code treats the nodes of a kind alike, read from the IR.

Code tells nodes apart if it uses one as a number, compares two by order, or depends on the order
in which `self.nodes` lists them. In any doubt the answer is that it does.
"""

from collections.abc import Iterable

from translator import ir
from translator.errors import Location
from translator.immutable import immutable
from translator.ir import build
from translator.ir.commuting import is_order_free
from translator.ir.datatypes import ListType, NodeType, Type
from translator.ir.traversal import can_fault, children, expressions_of

_BY_ORDER = ("lt", "le", "gt", "ge", "min", "max", "least", "greatest")
_BLIND_TO_ORDER = ("to_set", "size", "in")
_KEEPING_ORDER = ("concat", "reverse", "append")


@immutable()
class Asymmetry(Exception):
    location: Location
    why: str


def find_asymmetry(kind: NodeType, declarations: Iterable[ir.Declaration]) -> Asymmetry | None:
    """Constants and parameters that hold nodes are not looked at here."""
    reader = _Reader(kind)
    try:
        for declaration in declarations:
            sources = [choice.source for choice in declaration.choices]
            for expr in expressions_of(declaration):
                is_ordered = reader.read(expr, declaration.location)
                if is_ordered and expr not in sources:
                    raise reader.order_matters(declaration.location)
    except Asymmetry as found:
        return found
    return None


class _Reader:
    def __init__(self, kind: NodeType) -> None:
        self._kind = kind
        self._functions: dict[ir.Function, bool] = {}
        self._in_node_order: set[str] = set()

    def order_matters(self, at: Location) -> Asymmetry:
        return Asymmetry(at, f"the order of the {self._kind}s may matter")

    def read(self, expr: ir.Expr, at: Location) -> bool:
        """Whether its value is a list whose order depends on the numbering. Raises `Asymmetry`."""
        at = expr.location or at
        match expr:
            case ir.Var(name=name):
                return name in self._in_node_order
            case ir.Let(var=var, value=value, body=body):
                outer = self._in_node_order
                self._in_node_order = (
                    outer | {var.name} if self.read(value, at) else outer - {var.name}
                )
                is_ordered = self.read(body, at)
                self._in_node_order = outer
                return is_ordered
            case ir.Op():
                return self._operation(expr, at)
            case ir.Binder():
                return self._binder(expr, at)
            case ir.Fold(source=source, start=start, body=body):
                self._require_plain([start, body], at)
                if self.read(source, at) and not is_order_free(expr):
                    raise self.order_matters(at)
                return False
            case ir.Call(function=function, args=args):
                self._require_plain(args, at)
                if function not in self._functions:
                    outer, self._in_node_order = self._in_node_order, set()
                    self._functions[function] = self.read(function.body, at)
                    self._in_node_order = outer
                return self._functions[function]
            case ir.If() | ir.Assert() | ir.Require():
                return any([self.read(child, at) for child in children(expr)])  # noqa: C419
        self._require_plain(children(expr), at)
        return False

    def _operation(self, expr: ir.Op, at: Location) -> bool:
        if expr.op == "nodes":
            return self._holds_nodes(expr.type)
        if expr.op == "number" and self._holds_nodes(expr.args[0].type):
            raise Asymmetry(at, f"a {self._kind} is used as a number")
        if expr.op in _BY_ORDER and self._holds_nodes(expr.args[0].type):
            raise Asymmetry(at, f"{self._kind}s are compared by their order")
        ordered = [self.read(arg, at) for arg in expr.args]
        is_test_for_empty = (
            expr.op in ("eq", "ne") and build.op(expr.args[0].type, "list") in expr.args
        )
        if (expr.op == "in" and ordered[0]) or (expr.op == "append" and ordered[1]):
            raise self.order_matters(at)
        if expr.op in _BLIND_TO_ORDER or is_test_for_empty or not any(ordered):
            return False
        if expr.op in _KEEPING_ORDER:
            return True
        raise self.order_matters(at)

    def _binder(self, expr: ir.Binder, at: Location) -> bool:
        is_ordered = self.read(expr.source, at)
        if expr.op == "sort":
            # Whatever its key does with nodes shows only in the order of its result.
            try:
                self._require_plain([expr.body], at)
            except Asymmetry:
                if can_fault(expr.body):
                    raise
                return True
            return is_ordered or (
                not isinstance(expr.source.type, ListType) and self._holds_nodes(expr.var.type)
            )
        if expr.op == "flat_map":
            is_ordered |= self.read(expr.body, at)
        else:
            self._require_plain([expr.body], at)
        # Over a list these stop early, so the order decides whether an exception is met.
        if expr.op in ("all", "any") and is_ordered and _may_raise(expr.body):
            raise self.order_matters(at)
        return is_ordered and isinstance(expr.type, ListType)

    def _require_plain(self, exprs: Iterable[ir.Expr], at: Location) -> None:
        for expr in exprs:
            if self.read(expr, at):
                raise self.order_matters(expr.location or at)

    def _holds_nodes(self, kind: Type) -> bool:
        return self._kind in kind.walk()


def _may_raise(expr: ir.Expr) -> bool:
    if not can_fault(expr):
        return False
    from translator.ir.definedness import defined

    return defined(expr) != build.TRUE
