"""Asks the solver for a run that breaks a statement, where random runs are unlikely to."""

from contextlib import suppress

from translator.ir.datatypes import INT, ListType
from translator.ir.traversal import writes
from xval.engines.cpython import Fault
from xval.prove.search.circuit import FALSE, Solver
from xval.prove.search.evaluation import Evaluator
from xval.prove.search.samples import Sample, Sampler
from xval.prove.search.statements import Statement
from xval.prove.search.system import System, Transition

SWEEPS = 4
MOST_GATES = 400_000
CONFLICTS = 1_000


class Unrolling:
    """The runs in which the actions take turns, for a few sweeps. Each may pass or repeat.

    That reaches much further than as many steps in any order, for the same effort.
    """

    def __init__(self, system: System) -> None:
        self._system = system
        self._solver = Solver(system.circuit)
        self._turns: list[Transition] = []
        circuit, spec = system.circuit, system.spec
        conditions = [system.assumed, system.start.enabled]
        evaluator = system.start.after
        most_gates = len(circuit.operands) + MOST_GATES
        for _ in range(SWEEPS if system.start.enabled != FALSE else 0):
            for action in spec.actions:
                for _ in range(min(3, 1 + len(action.args))):
                    system.check()
                    self._turns.append(Transition([action], evaluator, optional=True))
                    evaluator = self._turns[-1].after
                # Starting afresh from the same state keeps its ints and lists within the scope.
                state = dict(evaluator.state)
                for variable in spec.variables:
                    can_grow = any(
                        it == INT or isinstance(it, ListType) for it in variable.type.walk()
                    )
                    if can_grow and variable.name in writes(action.body):
                        old, state[variable.name] = state[variable.name], system.unknown(variable)
                        conditions.append(
                            system.operations.equal(old, state[variable.name], variable.type)
                        )
                evaluator = Evaluator(system.operations, system.parameters, state)
            if len(circuit.operands) > most_gates:
                break
        self._last = evaluator
        self._is_run = circuit.every(conditions)

    def run_against(self, statement: Statement, sampler: Sampler) -> list[Sample]:
        """The states of such a run, as CPython takes it, or none."""
        system = self._system
        if self._is_run == FALSE or not statement.is_hypothesis:
            return []
        if not self._solver.satisfiable(
            [self._is_run, -self._last.value(statement.formula)], CONFLICTS
        ):
            return []
        model = self._solver.model()
        instance = system.instance(model)
        run = [sampler.sample(instance, system.state(model, "start"))]
        with suppress(Fault):
            for step in (turn.step(model) for turn in self._turns if model[turn.enabled]):
                after = run[-1].machine.take(run[-1].state, step)
                assert after is not None, f"CPython and the solver differ on {step}"
                run.append(sampler.sample(instance, after, run[-1], step))
        return run
