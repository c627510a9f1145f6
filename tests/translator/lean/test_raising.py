"""Where Python raises, Lean can refute the statement, though its total definitions go on."""

from pathlib import Path

import pytest

from lean_bridge import Theorem
from translator import lean
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from translator.lean.crossing import Crossing, crossed_files, crossed_module, crossed_names
from xval.engines.lean import lean_workspace
from xval.system.limits import Limits

SOURCE = """\
from typing import Self
from xval import (
    LeadsTo, Spec, action, assumption, contract, initial, invariant, law, needs, parameter,
    progress, require, scenario, step_property, transient, witness,
)


class Ledger(Spec):
    size: int = parameter(6)
    key: int
    owed: dict[int, int]
    paid: list[int]

    @assumption
    def is_small(self) -> bool:
        assert self.size != 1
        return self.size < 9

    @initial
    def start(self) -> None:
        self.key, self.owed, self.paid = 6 // self.size, {}, []

    @action
    def bill(self) -> None:
        self.owed[self.key] = 5

    @action(times=lambda self: {1, 2})
    def pay(self, times: int) -> None:
        require(len(self.paid) < 2)
        self.paid.append(times * self.owed[self.key])

    @invariant
    def asserts(self) -> bool:
        assert len(self.paid) < 1
        return True

    @invariant
    def in_a_loop(self) -> bool:
        total = 5
        for amount in self.paid:
            total = 5 // (total - amount)
        return total == total or any(self.owed[amount] > 0 for amount in self.paid)

    @invariant(n=lambda self: {self.paid[0]})
    def in_its_domain(self, n: int) -> bool:
        return n == n

    @law(n=lambda self: {self.paid[0]})
    def divides(self, n: int) -> bool:
        return 0 // n == 0

    @invariant(only={pay: lambda self, times, n: self.paid[n] > times}, n=lambda self: {0})
    def in_a_guard(self, n: int) -> bool:
        return n == 0

    @step_property
    def in_a_step(self, after: Self) -> bool:
        return self.steps_to(after, self.pay, 1) or True

    @witness
    def pays(self) -> bool:
        return 5 in self.paid

    @witness
    def pays_nothing(self) -> bool:
        return 0 in self.paid

    @transient
    def is_owed(self) -> bool:
        return self.owed[self.key] > 9

    Settled = contract("", is_owed)

    @progress(n=lambda self: self.owed)
    def settles(self, n: int) -> LeadsTo:
        return LeadsTo(True, self.owed[n] == self.owed[n])

    settled_needed = needs("", settles, Settled)

    @scenario()
    def bills_and_pays(self) -> None:
        self.bill()
        self.pay(1)
        self.refused(self.pay, 3)

    @scenario()
    def pays_unbilled(self) -> None:
        self.pay(1)
"""
BY_HAND = """\
import Ledger.Generated.Claims
import Xval.Follow
namespace Ledger

theorem a_step_raises : ¬Claim.no_step_raises := fun claim =>
  (machine ⟨6⟩).refute_invariant (claim ⟨6⟩ rfl).2 [] (by decide +kernel)

theorem the_start_raises : ¬Claim.no_step_raises := fun claim =>
  absurd (claim ⟨0⟩ rfl).1 (by decide +kernel)

theorem a_contract_raises : ¬Claim.settles := fun claim =>
  (machine ⟨6⟩).refute_invariant (claim ⟨6⟩ rfl).1 [] (by decide +kernel)

theorem only_by_raising :
    (machine ⟨6⟩).arrives [.pay 1] Holds.pays_nothing ∧
    ¬((machine ⟨6⟩).only Allowed.no_step_raises).arrives [.pay 1] Holds.pays_nothing := by
  decide +kernel
"""
REFUTATIONS = ["a_step_raises", "the_start_raises", "a_contract_raises", "only_by_raising"]
SPEC = compile_spec(Path("ledger.py"), SOURCE.encode())
BILL, PAY = (SPEC.actions[0], ()), (SPEC.actions[1], (1,))
TRACES = {
    "asserts": ([BILL, PAY], ()),
    "in_a_loop": ([BILL, PAY], ()),
    "divides": ([], (0,)),
    "in_a_guard": ([], (0,)),
    "in_a_step": ([BILL], ()),
    "pays": ([BILL, PAY], ()),
}


@pytest.fixture(scope="module")
def checked():
    names, instance = lean.Names(SPEC), bind(SPEC.parameters, {})
    crossings = [Crossing(SPEC.claim(name), instance, *trace) for name, trace in TRACES.items()]
    files = lean.package_files(["Ledger"]) | lean.spec_files(SPEC) | crossed_files(SPEC, crossings)
    files["Ledger/ByHand.lean"] = BY_HAND
    wanted = {it.claim.name: crossed_names(it.claim, names)[0] for it in crossings}
    wanted |= {name: f"Ledger.{name}" for name in REFUTATIONS}
    modules = [crossed_module(names), "Ledger.ByHand", "Ledger.Generated.Scenarios"]
    with lean_workspace({path: text.encode() for path, text in files.items()}, Limits()) as package:
        result = package.verify(modules, list(map(Theorem, wanted.values())), replay=False)
    return files, result, dict(zip(wanted, result.theorems, strict=True))


@pytest.mark.parametrize("name", [*TRACES, *REFUTATIONS])
def test_the_kernel_sees_what_python_does(name, checked):
    _, result, theorems = checked
    assert theorems[name].proved, result.findings()


def test_only_the_scenario_that_raises_is_refused(checked):
    files, result, _ = checked
    [problem] = result.problems
    before = files[problem.file].splitlines()[: problem.line]
    assert [line for line in before if line.startswith("theorem")][-1].split()[1] == "pays_unbilled"
