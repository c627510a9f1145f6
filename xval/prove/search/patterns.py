"""The spec's own tests and calculations, with holes for their variables, to be used in lemmas."""

from collections.abc import Callable, Iterator, Sequence

from translator import ir
from translator.immutable import immutable
from translator.ir import build, definedness
from translator.ir.datatypes import BOOL, INT, NodeType, SetType, TableType, Type, is_mutable
from translator.ir.traversal import children, functions_called, reads, rebuild, walk
from xval.prove.search.printing import Printer, Unprintable
from xval.prove.search.rewriting import fill, free_variables, opened, renamed
from xval.prove.search.sorts import Sort, Sorts

MOST_HOLES = 3
LONGEST = 60

_ORDERS = ("lt", "le", "gt", "ge")
_ARITHMETIC = ("add", "sub", "mul", "div", "mod", "min", "max", "least", "greatest")


@immutable()
class Pattern:
    """`body` does not raise where `guard` holds."""

    holes: tuple[tuple[ir.Var, Sort], ...]
    guard: ir.Expr
    body: ir.Expr
    sort: Sort


@immutable()
class Quorum:
    """A test of whether a set of nodes, `group`, is enough."""

    kind: NodeType
    group: ir.Var
    body: ir.Expr

    def of(self, group: ir.Expr) -> ir.Expr:
        return fill(self.body, {self.group.name: group})


class Patterns:
    """`is_valid` tells whether a closed formula is true in every state."""

    def __init__(
        self,
        spec: ir.Spec,
        goals: Sequence[ir.Expr],
        sorts: Sorts,
        is_valid: Callable[[ir.Expr], bool],
    ) -> None:
        self._sorts = sorts
        self._is_valid = is_valid
        self._printer = Printer(spec)
        self._kinds = {it.name: it.counts for it in spec.parameters if it.counts}
        self._seen: set[object] = set()
        self._taken_whole: set[ir.Expr] = set()
        self.found: list[Pattern] = []
        self.quorums: list[Quorum] = []
        self.ordered: set[Type] = set()
        """The kinds of node whose order matters to the spec."""
        self.rings: set[Type] = set()
        self.ranges: dict[tuple[ir.Expr, Sort], str] = {}
        """The ranges that actions take ints from, each with the name of such an argument."""
        steps = [build.quantify("all", action.choices, action.body) for action in spec.actions]
        for root in (*goals, *steps):
            self._read(fill(root, {}))
        for member in (*(ir.Param(it.type, it.name) for it in spec.parameters), *spec.variables):
            self._note_quorum_system(member)

    def _read(self, root: ir.Expr) -> None:
        self._sorts.of(root, {})
        keys = (
            part.body for part in walk(root) if isinstance(part, ir.Binder) and part.op == "sort"
        )
        tie_breaks = {
            id(it) for body in keys for key in list(children(body))[1:] for it in walk(key)
        }
        for expr in reversed(list(walk(root))):
            if id(expr) not in tie_breaks:
                self._note_order(expr)
            self._note_threshold(expr)
            self._note_whole(expr)
            if isinstance(expr, ir.Binder) and _is_fixed_range(expr.source):
                self.ranges.setdefault((expr.source, self._sorts.of(expr.var, {})), expr.var.label)
            if _is_worth_keeping(expr):
                self._note_pattern(expr)
            if isinstance(expr, ir.Call) and expr.function not in self._seen:
                self._seen.add(expr.function)
                self._read(opened(expr))

    def _is_new(self, variables: Sequence[ir.Var], body: ir.Expr) -> bool:
        """False also if it cannot be written in a lemma."""
        blanks = [renamed(ir.Var(it.type, "x")) for it in variables]
        blank = fill(body, {it.name: new for it, new in zip(variables, blanks, strict=True)})
        try:
            with self._printer.binding(blanks):
                key = self._printer.text(blank), tuple(it.type for it in variables)
        except Unprintable:
            return False
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _note_order(self, expr: ir.Expr) -> None:
        if isinstance(expr, ir.Op) and expr.op in ("number", "least", "greatest", *_ORDERS):
            self.ordered |= {it for it in expr.args[0].type.walk() if isinstance(it, NodeType)}
        if isinstance(expr, ir.Op) and expr.op == "mod":
            self.rings |= {it.type for it in walk(expr) if isinstance(it.type, NodeType)}

    def _note_threshold(self, expr: ir.Expr) -> None:
        """As `2 * len(group) > len(self.nodes)`."""
        if not (isinstance(expr, ir.Op) and expr.op in _ORDERS):
            return
        counted = list(_counts_in(expr))
        if len(counted) != 1:
            return
        bodies = [expr, *(function.body for function in functions_called([expr]))]
        names = [it.name for body in bodies for it in walk(body) if isinstance(it, ir.Param)]
        kinds = [next(iter(children(counted[0]))).type.parts()[0], *map(self._kinds.get, names)]
        kind = next((it for it in kinds if isinstance(it, NodeType)), None)
        if kind is None:
            return
        group = renamed(ir.Var(SetType(kind), "group"))

        def abstract(part: ir.Expr) -> ir.Expr:
            return build.size(group) if part is counted[0] else rebuild(part, abstract)

        body = abstract(expr)
        varies = any(isinstance(it, ir.Param | ir.Field | ir.Call) for it in walk(body))
        is_total = free_variables(body) == [group] and definedness.defined(body) == build.TRUE
        if varies and is_total and self._is_new([group], body):
            self.quorums.append(Quorum(kind, group, body))

    def _note_whole(self, expr: ir.Expr) -> None:
        """The tables of which the spec asks whether all of an entry's members do something."""
        match expr:
            case (
                ir.Op(op="subset" | "difference", args=(group, _))
                | ir.Binder(op="all", source=group)
            ):
                self._taken_whole |= {it for it in walk(group) if isinstance(it, ir.Param)}

    def _note_quorum_system(self, member: ir.Expr) -> None:
        """A collection of sets of nodes: a group is enough if it includes one of them."""
        match member.type:
            case SetType(SetType(NodeType() as kind) as item):
                variable, source = renamed(ir.Var(item, "quorum")), member
                quorum: ir.Expr = variable
            case TableType(key, SetType(NodeType() as kind) as item) if (
                key != kind and member in self._taken_whole
            ):
                variable, source = renamed(ir.Var(key, "quorum")), build.nodes(key)
                quorum = build.op(item, "lookup", member, variable)
            case _:
                return
        group = renamed(ir.Var(SetType(kind), "group"))
        body = ir.Binder(BOOL, "any", variable, source, build.test("subset", quorum, group))
        self.quorums.append(Quorum(kind, group, body))

    def _note_pattern(self, expr: ir.Expr) -> None:
        free = {variable.name for variable in free_variables(expr)}
        holes: dict[ir.Expr, ir.Var] = {}

        def abstract(part: ir.Expr) -> ir.Expr:
            root = part
            while isinstance(root, ir.Op) and root.op in ("field", "item", "unwrap"):
                root = root.args[0]
            if isinstance(root, ir.Var) and root.name in free:
                return holes.setdefault(part, renamed(ir.Var(part.type, "x")))
            return rebuild(part, abstract)

        body, variables = abstract(expr), list(holes.values())
        if (
            len(holes) > MOST_HOLES
            or any(is_mutable(it.type) or isinstance(it.type, SetType) for it in variables)
            or any(variable.after for variable in reads(body))
            or not _narrows_itself(body)
            or not self._is_new(variables, body)
        ):
            return
        guard = definedness.defined(body)
        if guard != build.TRUE and self._is_always(variables, guard):
            guard = build.TRUE
        if guard == build.TRUE or (
            _narrows_itself(guard) and self._is_new(variables, build.test("and", guard, build.TRUE))
        ):
            sorts = tuple((hole, self._sorts.of(part, {})) for part, hole in holes.items())
            self.found.append(Pattern(sorts, guard, body, self._sorts.of(expr, {})))

    def _is_always(self, variables: Sequence[ir.Var], condition: ir.Expr) -> bool:
        for variable in variables:
            if not isinstance(variable.type, NodeType):
                return False
            condition = ir.Binder(BOOL, "all", variable, build.nodes(variable.type), condition)
        return self._is_valid(condition)


def _counts_in(expr: ir.Expr) -> Iterator[ir.Expr]:
    if getattr(expr, "op", "") in ("size", "sum"):
        yield expr
    elif isinstance(expr, ir.Op) and expr.op in (*_ORDERS, *_ARITHMETIC):
        for arg in expr.args:
            yield from _counts_in(arg)


def _is_worth_keeping(expr: ir.Expr) -> bool:
    """Whether lemmas could not say it with fields, lookups and comparisons alone."""
    match expr:
        case ir.Call(function=function):
            worth = not (function.role or is_mutable(expr.type) or isinstance(expr.type, SetType))
        case ir.Binder(op="all" | "any" | "sum") | ir.Op(op="size" | "subset"):
            worth = True
        case ir.Op(op="lookup", args=(container, _)):
            worth = build.is_nodes(container)
        case ir.Op(op=name, args=args) if name in (*_ORDERS, "eq", "ne"):
            worth = args[0].type == INT and any(getattr(it, "op", "") in _ARITHMETIC for it in args)
        case ir.Op(op=name):
            worth = name in _ARITHMETIC and not any(
                getattr(it, "op", "") == "number" for it in walk(expr)
            )
        case _:
            worth = False
    return worth and sum(1 for _ in walk(expr)) <= LONGEST


def _narrows_itself(expr: ir.Expr) -> bool:
    """Whether each optional that it takes for a value is also tested within it."""
    operations = [part for part in walk(expr) if isinstance(part, ir.Op)]
    tested = [part.args[0] for part in operations if part.op in ("eq", "ne")]
    return all(part.args[0] in tested for part in operations if part.op == "unwrap")


def _is_fixed_range(source: ir.Expr) -> bool:
    is_range = any(getattr(part, "op", "") == "range" for part in walk(source))
    is_plain = all(isinstance(part, ir.Param | ir.Const | ir.Op) for part in walk(source))
    return is_range and is_plain and source.type == SetType(INT)
