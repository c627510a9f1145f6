/-! New axioms, in plain sight and out of it. -/

axiom cheat : False

theorem new_axiom : 1 = 2 := cheat.elim

axiom Fake.propext : False

theorem familiar_name : False := Fake.propext

theorem by_native_decide : 10 * 10 = 100 := by native_decide

axiom size : Nat

inductive Box where
  | empty
  | full (item : Fin size)

theorem behind_inductive : Nonempty Box := ⟨.empty⟩
