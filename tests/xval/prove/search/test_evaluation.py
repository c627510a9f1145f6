"""The circuit means what CPython does, wherever CPython does not raise."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import get_args

import pytest

from tests.translator.campaign import draw
from translator import ir
from translator.depth import deep_recursion
from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from translator.ir.traversal import all_expressions
from xval.engines.cpython import Fault, Machine
from xval.engines.traces import Step
from xval.prove.search.circuit import FALSE, Solver, TooLarge
from xval.prove.search.evaluation import Evaluator
from xval.prove.search.operations import Operations
from xval.prove.search.scopes import counts_of
from xval.prove.search.statements import statement_of
from xval.prove.search.symbolic import read
from xval.prove.search.system import Transition

ROOT = Path(__file__).parents[4]
FILES = [
    "tests/translator/frontend/specs/constructs.py",
    "tests/translator/traps.py",
    "examples/chang_roberts.py",
    "examples/paxos.py",
    "specs/raymond.py",
    "specs/ricart_agrawala.py",
]


def outcomes(machine, action, state):
    """By arguments, the next state, None if it is not enabled, or Fault."""
    found = {}
    for args in machine.choices(action, state):
        try:
            found[args] = machine.apply(action, state, args)
        except Fault:
            found[args] = Fault
    return found


def some_states(machine, count):
    random = Random(0)
    states = machine.initial_states()[:2]
    for _ in range(12 * count if states else 0):
        with suppress(Fault):
            found = outcomes(machine, random.choice(machine.spec.actions), states[-1]).values()
            states += [it for it in found if it not in (None, Fault, *states)][-1:]
    return random.sample(states, min(count, len(states)))


def compare(spec, instance):
    """The state is an unknown choice among real ones, so that little folds to a constant."""
    machine = Machine(spec, instance)
    states = some_states(machine, 4)
    counts = Counter()
    if not states:
        return counts
    values = dict(instance.values)
    operations = Operations(spec, dict(counts_of(spec, values)), lambda: None)
    circuit, solver = operations.circuit, Solver(operations.circuit)
    picks = circuit.one_of(len(states))
    before = Evaluator(
        operations,
        {it.name: operations.constant(values[it.name], it.type) for it in spec.parameters},
        {
            it.name: operations.select(
                [
                    (pick, operations.constant(state[k], it.type))
                    for pick, state in zip(picks, states, strict=True)
                ]
            )
            for k, it in enumerate(spec.variables)
        },
    )

    def has_arguments(transition, action, args):
        given = transition.options[0][2]
        return circuit.every(
            operations.equal(given[it.name], operations.constant(value, it.type), it.type)
            for it, value in zip(action.args, args, strict=True)
        )

    for action in spec.actions:
        transition = Transition([action], before)
        for pick, state in zip(picks, states, strict=True):
            try:
                expected = outcomes(machine, action, state)
            except Fault:
                continue
            if transition.enabled == FALSE:
                assert set(expected.values()) <= {None, Fault}, action.name
                continue
            offered = [has_arguments(transition, action, args) for args in expected]
            assert not solver.satisfiable([pick, transition.enabled, -circuit.some(offered)])
            for literal, (args, after) in zip(offered, expected.items(), strict=True):
                if after is Fault:
                    continue
                is_enabled = solver.satisfiable([pick, transition.enabled, literal])
                assert is_enabled == (after is not None), (action.name, args, state)
                if is_enabled:
                    model, found = solver.model(), transition.after.state
                    assert transition.step(model) == Step(action.name, args)
                    got = tuple(read(found[it.name], it.type, model) for it in spec.variables)
                    assert got == after, (action.name, args, state)
                    counts["steps"] += 1
    for claim in (it for it in spec.claims if isinstance(it, ir.Invariant)):
        holds = before.value(statement_of(spec, claim).formula)
        for pick, state in zip(picks, states, strict=True):
            with suppress(Fault):
                if not machine.holds(claim, state):
                    assert not solver.satisfiable([pick, holds]), (claim.name, state)
                    counts["false claims"] += 1
    return counts


@pytest.mark.parametrize("name", FILES)
@deep_recursion()
def test_steps_of_written_specs(name):
    spec = compile_spec(ROOT / name, check_slips=False)
    instance = [it for it in spec.instances if not (it.reduce or it.deep)][-1]
    assert compare(spec, instance)["steps"] > 0


@deep_recursion()
def test_steps_and_claims_of_random_specs():
    counts, used = Counter(), set()
    for drawn in draw(60, seed=0):
        with suppress(SpecError, TooLarge, Fault):
            spec = compile_spec(Path("random_spec.py"), drawn.source.encode(), check_slips=False)
            counts += compare(spec, ir.Instance(spec.instances[0].values))
            counts["specs"] += 1
            used |= {getattr(expr, "op", "") for expr in all_expressions(spec)}
    assert counts["specs"] > 40
    assert counts["steps"] > 300
    assert counts["false claims"] > 0
    assert len({*get_args(ir.Operator), *get_args(ir.BinderKind)} - used) < 5
