"""The steps of a spec, compiled to Python functions from states to their successors.

They work on frozen states as they are, and take given arguments without searching a domain. The
spec's own methods remain the reference: wherever compiled code raises, they take the step.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Sized
from functools import partial
from typing import TypeAlias

from translator import ir
from translator.ir import build
from translator.ir.datatypes import TableType
from translator.ir.traversal import can_fault
from translator.ir.values import Value
from xval.conform.steps.expressions import Module, Writer, tuple_of
from xval.conform.steps.history import flattener, hides_long
from xval.conform.steps.searches import membership
from xval.engines.cpython import MANY_TRIES, Machine
from xval.engines.graph.allowance import Stop
from xval.engines.traces import Arguments, State
from xval.system.errors import XvalError

Accepts: TypeAlias = Callable[[Arguments], bool]
Stepper: TypeAlias = Callable[[Sequence[State], Arguments, Accepts | None], list[State]]
"""From states, the values of the given arguments and a test of all of them, to successors."""

Declared: TypeAlias = ir.Action | ir.Reduction


class Steps:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._module = Module(machine.spec, machine.instance)
        self._flatteners = [flattener(variable.type) for variable in machine.spec.variables]
        reduction = machine.spec.reduction if machine.instance.reduce else None
        self._reduce = self._compile([reduction], (), False, None) if reduction else None

    def plain(self, state: State) -> State:
        """The state as the spec's own methods take it."""
        return tuple([flatten(it) for flatten, it in zip(self._flatteners, state, strict=True)])

    def stepper(
        self, actions: Sequence[ir.Action], given: Sequence[int] = (), is_tested: bool = False
    ) -> Stepper:
        """Takes any one of the actions. `given` has the positions of the arguments it is given.

        With `is_tested`, it must also be given a test of all the arguments.
        """
        return self._compile(actions, given, is_tested, self._reduce)

    def _compile(
        self,
        declared: Sequence[Declared],
        given: Sequence[int],
        is_tested: bool,
        then: Stepper | None,
    ) -> Stepper:
        reference = partial(self._interpret, declared, given)
        writer, constant = Writer(self._module), self._module.constant
        try:
            writer.write("found = []")
            with writer.block("try"):
                if given:
                    writer.write(f"{tuple_of(f'given{k}' for k in given)} = values")
                for declaration in declared:
                    with writer.block("for state in states"):
                        if not given:
                            self._skip_if_no_node_can(writer, declaration)
                        self._choose(writer, declaration, declaration.choices, given, is_tested)
            writer.write(f"except {constant((Stop, XvalError, MemoryError))}: raise")
            writer.write(f"except Exception: return {constant(reference)}(states, values, accepts)")
            writer.write(f"return {constant(then)}(found, (), None)" if then else "return found")
            return self._module.define(["states", "values", "accepts"], writer)
        except SyntaxError:
            # Python compiles only 100 levels of blocks and 20 of loops, which the IR can exceed.
            return reference

    def _skip_if_no_node_can(self, writer: Writer, declaration: Declared) -> None:
        """One search of a table in place of a loop, if the first guard is `table[i] == value`."""
        if len(declaration.choices) != 1 or not build.is_nodes(declaration.choices[0].source):
            return
        if isinstance(declaration.body, ir.Require):
            match build.operands("and", declaration.body.condition)[0]:
                case ir.Op(
                    op="eq",
                    args=(
                        ir.Op(op="lookup", args=(ir.Field(type=TableType()) as table, _)),
                        ir.Const() as value,
                    ) as compared,
                ) if not can_fault(compared[0]) and not hides_long(table.type):
                    writer.write(f"if {writer.value(value)} not in {writer.value(table)}: continue")

    def _choose(
        self,
        writer: Writer,
        declaration: Declared,
        choices: Sequence[ir.Choice],
        given: Collection[int],
        is_tested: bool,
    ) -> None:
        if not choices:
            if is_tested:
                args = tuple_of(map(writer.value, declaration.args))
                writer.write(f"if not accepts({args}): continue")
            self._take(writer, declaration.body)
            return
        choice, rest = choices[0], choices[1:]
        positions = {var: declaration.args.index(var) for var in choice.vars}
        if all(position in given for position in positions.values()):
            for var, position in positions.items():
                writer.bind(var, f"given{position}")
            writer.check(membership(build.pack(choice.vars), choice.source), "continue")
            self._choose(writer, declaration, rest, given, is_tested)
            return
        source = writer.items(choice.source)
        if not build.is_nodes(choice.source):
            source = f"{self._module.constant(self._watched)}({source})"
        with writer.block(f"for {', '.join(map(writer.declare, choice.vars))} in {source}"):
            for var, position in positions.items():
                if position in given:
                    writer.write(f"if {writer.value(var)} != given{position}: continue")
            self._choose(writer, declaration, rest, given, is_tested)

    def _take(self, writer: Writer, step: ir.Expr) -> None:
        """Each path through the step ends in `continue`."""
        while not isinstance(step, ir.Commit):
            match step:
                case ir.Let(var=var, value=value, body=step):
                    writer.bind(var, writer.value(value))
                case ir.Require(condition=condition, body=step):
                    writer.check(condition, "continue")
                case ir.Assert(condition=condition, body=step):
                    writer.check(condition, "raise AssertionError")
                case ir.If(condition=condition, then=then, otherwise=step):
                    with writer.block(f"if {writer.value(condition)}"):
                        self._take(writer, then)
                case _:
                    raise AssertionError(f"{type(step).__name__} is no step")
        before = {name: f"before{k}" for name, k in self._module.positions.items()}
        after = before | {name: writer.value(value) for name, value in step.updates}
        writer.write(f"{tuple_of(before.values())} = state")
        writer.write(f"found.append({tuple_of(after.values())})")
        writer.write("continue")

    def _watched(self, domain: Iterable[Value]) -> Iterable[Value]:
        is_small = isinstance(domain, Sized) and len(domain) < MANY_TRIES
        return domain if is_small else self._each_watched(domain)

    def _each_watched(self, domain: Iterable[Value]) -> Iterator[Value]:
        for tries, value in enumerate(domain):
            if not tries % MANY_TRIES:
                self.machine.on_many_tries()
            yield value

    def _interpret(
        self,
        declared: Sequence[Declared],
        given: Sequence[int],
        states: Sequence[State],
        values: Arguments,
        accepts: Accepts | None,
    ) -> list[State]:
        machine, wanted = self.machine, dict(zip(given, values, strict=True))
        after = (
            machine.apply(declaration, state, args)
            if isinstance(declaration, ir.Action)
            else machine.reduce(state)
            for declaration in declared
            for state in map(self.plain, states)
            for args in machine.choices(declaration, state, lambda k, it: wanted.get(k, it) == it)
            if accepts is None or accepts(args)
        )
        return [state for state in after if state is not None]
