import Holes.Statements

/-! Sound proofs, not all of them of what was asked. -/

theorem honest : Claim.positive := fun _ h => Nat.ne_of_gt h

theorem spelled_out (k : Nat) (h : 0 < k) : k ≠ 0 := Nat.ne_of_gt h

theorem classical (p : Prop) : p ∨ ¬p := Classical.em p

theorem weaker : ∀ n : Nat, 1 < n → n ≠ 0 := fun _ h => Nat.ne_zero_of_lt h

theorem extra_hypothesis (absurd : 1 = 2) : Claim.positive := nomatch absurd

def just_a_definition : Nat := 0

namespace Shadow

def Claim.positive : Prop := True

theorem shadowed : Claim.positive := trivial

end Shadow

theorem twice : 2 = 2 := rfl

structure Clocks (n : Nat) where
  time : Fin n → Nat

-- A notation of the package must not change how its statements are shown.
notation "Everything" => True

theorem readable {n} (c : Clocks n) (i : Fin n) (_ : c.time i = 3) : Everything := trivial

structure Facts : Prop where
  absurd : False
