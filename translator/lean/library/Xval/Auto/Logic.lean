import Xval.Machine

/-!
# The rules of generated proofs

A generated proof is a term made of these rules, so Lean checks it and searches for nothing. Each
rule takes first the premise from which Lean can infer the others.
-/

namespace Xval.Auto

variable {a b c A B C : Prop} {α β : Type}

/-! ## Using a fact -/

theorem not_not (h : ¬¬a) : a := Classical.not_not.1 h
theorem nor_left (h : ¬(a ∨ b)) : ¬a := fun x => h (.inl x)
theorem nor_right (h : ¬(a ∨ b)) : ¬b := fun x => h (.inr x)
theorem premise (h : ¬(a → b)) : a := not_not fun no => h fun x => (no x).elim
theorem conclusion (h : ¬(a → b)) : ¬b := fun x => h fun _ => x
theorem contrapose (h : a → b) (no : ¬b) : ¬a := fun x => no (h x)
theorem nand_left (h : ¬(a ∧ b)) (y : b) : ¬a := fun x => h ⟨x, y⟩
theorem nand_right (h : ¬(a ∧ b)) (x : a) : ¬b := fun y => h ⟨x, y⟩
theorem neither_left (h : a ↔ b) (no : ¬b) : ¬a := fun x => no (h.1 x)
theorem neither_right (h : a ↔ b) (no : ¬a) : ¬b := fun y => no (h.2 y)
theorem xor_not_left (h : ¬(a ↔ b)) (y : b) : ¬a := fun x => h (iff_of_true x y)
theorem xor_not_right (h : ¬(a ↔ b)) (x : a) : ¬b := fun y => h (iff_of_true x y)
theorem xor_left (h : ¬(a ↔ b)) (no : ¬b) : a := not_not fun x => h (iff_of_false x no)
theorem xor_right (h : ¬(a ↔ b)) (no : ¬a) : b := not_not fun y => h (iff_of_false no y)
theorem not_at {P : α → Prop} (h : ¬∃ x, P x) (x : α) : ¬P x := fun y => h ⟨x, y⟩
theorem not_all {P : α → Prop} (h : ¬∀ x, P x) : ∃ x, ¬P x := Classical.not_forall.1 h
theorem clash (h : a) (no : ¬a) : False := no h

/-! ## Showing a fact -/

theorem not_not_of (h : a) : ¬¬a := fun no => no h
theorem nand_of_left (no : ¬a) : ¬(a ∧ b) := fun h => no h.1
theorem nand_of_right (no : ¬b) : ¬(a ∧ b) := fun h => no h.2
theorem nor_of (x : ¬a) (y : ¬b) : ¬(a ∨ b) := fun h => h.elim x y
theorem vacuous (no : ¬a) : a → b := fun x => (no x).elim
theorem anyway (y : b) : a → b := fun _ => y
theorem not_implies (x : a) (no : ¬b) : ¬(a → b) := fun h => no (h x)
theorem both (x : a) (y : b) : a ↔ b := iff_of_true x y
theorem neither (x : ¬a) (y : ¬b) : a ↔ b := iff_of_false x y
theorem xor_of_left (x : a) (no : ¬b) : ¬(a ↔ b) := fun h => no (h.1 x)
theorem xor_of_right (no : ¬a) (y : b) : ¬(a ↔ b) := fun h => no (h.2 y)

/-! ## Equality -/

theorem move (h : a) (same : a = b) : b := same ▸ h
theorem move_not (h : ¬a) (same : a = b) : ¬b := same ▸ h

theorem differ {x y u v : α} (h : ¬x = y) (left : x = u) (right : y = v) : ¬u = v :=
  left ▸ right ▸ h

theorem differ_swapped {x y u v : α} (h : ¬x = y) (left : x = v) (right : y = u) : ¬u = v :=
  fun same => differ h left right same.symm

theorem distinct {x y : α} (same : x = y) (index : α → Nat)
    (other : (index x).beq (index y) = false) : False :=
  Nat.ne_of_beq_eq_false other (congrArg index same)

theorem distinct_strings {x y : String} (same : x = y) (other : ¬x = y := by decide) : False :=
  other same

/-! ## Naming what exists. A kind of node may be empty, so each choice needs a `fallback`. -/

theorem witness (fallback : α) (P : α → Prop) : ∃ x, (∃ y, P y) → P x :=
  (Classical.em (∃ y, P y)).elim (fun ⟨y, h⟩ => ⟨y, fun _ => h⟩) fun no => ⟨fallback, vacuous no⟩

theorem counterexample (fallback : α) (P : α → Prop) : ∃ x, (¬∀ y, P y) → ¬P x :=
  (witness fallback fun y => ¬P y).imp fun _ h no => h (not_all no)

theorem for_each {P : α → β → Prop} (h : ∀ x, ∃ y, P x y) : ∃ f : α → β, ∀ x, P x (f x) :=
  Classical.skolem.1 h

theorem some_or_none (n : Nat) (some : Fin n → a) (none : (Fin n → False) → a) : a :=
  not_not fun no => no (none fun i => no (some i))

theorem no_witness {P : α → Prop} (h : ∃ x, P x) (empty : α → False) : False :=
  h.elim fun x _ => empty x

theorem no_counterexample {P : α → Prop} (h : ¬∀ x, P x) (empty : α → False) : False :=
  no_witness (not_all h) empty

theorem count_zero {n : Nat} (empty : Fin n → False) : (n : Int) = 0 :=
  congrArg Nat.cast (Nat.eq_zero_of_not_pos fun positive => empty ⟨0, positive⟩)

theorem count_ne_zero {n : Nat} (i : Fin n) : NeZero n := ⟨Nat.ne_of_gt i.pos⟩

/-! ## From the model's `Bool`s and `Option`s to propositions -/

theorem forth (h : a) (same : a ↔ b) : b := same.1 h
theorem back (h : b) (same : a ↔ b) : a := same.2 h

theorem decide_iff {_ : Decidable c} (h : c ↔ C) : decide c = true ↔ C := decide_eq_true_iff.trans h

theorem bool_eq {x y : Bool} (left : x = true ↔ A) (right : y = true ↔ B) : x = y ↔ (A ↔ B) :=
  Bool.eq_iff_iff.trans (iff_congr left right)

theorem ite_iff (P : α → Prop) {_ : Decidable c} {x y : α} (test : c ↔ C) (yes : P x ↔ A)
    (no : P y ↔ B) : P (if c then x else y) ↔ (C → A) ∧ (¬C → B) := by
  split <;> simp_all

theorem ite_true {_ : Decidable c} {x y : Bool} (test : c ↔ C) (yes : x = true ↔ A)
    (no : y = true ↔ B) : (if c then x else y) = true ↔ (C → A) ∧ (¬C → B) :=
  ite_iff (· = true) test yes no

theorem ite_eq {_ : Decidable c} {x y z : α} (test : c ↔ C) (yes : x = z ↔ A) (no : y = z ↔ B) :
    (if c then x else y) = z ↔ (C → A) ∧ (¬C → B) :=
  ite_iff (· = z) test yes no

theorem ite_value {_ : Decidable c} {x y : α} (test : c ↔ C) :
    (C → (if c then x else y) = x) ∧ (¬C → (if c then x else y) = y) :=
  ⟨fun h => if_pos (test.2 h), fun h => if_neg (neither_left test h)⟩

theorem require_iff {_ : Decidable c} {x : Option α} {t : α} (test : c ↔ C) (yes : x = some t ↔ A) :
    (if c then x else none) = some t ↔ C ∧ A :=
  Option.ite_none_right_eq_some.trans (and_congr test yes)

/-! ## Steps -/

/-- What holds after a step, if it is enabled. -/
def After (result : Option α) (P : α → Prop) : Prop := ∀ t, result = some t → P t

theorem after_none {P : α → Prop} : After none P := nofun
theorem after_some {P : α → Prop} {t : α} (h : P t) : After (some t) P := fun _ e => Option.some.inj e ▸ h

theorem after_ite {P : α → Prop} {_ : Decidable c} {x y : Option α} (yes : After x P)
    (no : After y P) : After (if c then x else y) P := by
  split <;> assumption

theorem frame {s t : α} (same : t = s) (P : α → Prop) (h : P s) : P t := same ▸ h

theorem each_choice {P : β → Prop} {xs : List α} {f : α → List β} (h : ∀ x ∈ xs, ∀ t ∈ f x, P t) :
    ∀ t ∈ xs.flatMap f, P t :=
  List.forall_mem_flatMap.2 h

theorem each_result {P : α → Prop} {result : Option α} (h : After result P) :
    ∀ t ∈ result.toList, P t :=
  fun t member => h t (Option.mem_toList.1 member)

theorem induction {m : Machine α β} {P : α → Prop} (start : ∀ s ∈ m.initial, P s)
    (next : ∀ s, P s → ∀ a, After (m.step s a) P) : m.Invariant P := by
  intro s reachable
  induction reachable with
  | initial h => exact start _ h
  | step _ h before => exact next _ before _ _ h

end Xval.Auto
