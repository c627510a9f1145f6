import Xval.Auto.Lists

/-! # Facts about sorting and about `for` loops -/

namespace Xval.Auto

variable {α β σ : Type} {xs : List α}

/-! ## Sorting -/

/-- The order of keys. For keys that are written out, it unfolds to comparisons of ints. -/
def KeyLe : List Int → List Int → Prop
  | a :: as, b :: bs => a < b ∨ a = b ∧ KeyLe as bs
  | [], _ => True
  | _, [] => False

theorem key_le_trans : ∀ {a b c : List Int}, KeyLe a b → KeyLe b c → KeyLe a c
  | [], _, _, _, _ => trivial
  | _ :: _, [], _, h, _ => h.elim
  | _ :: _, _ :: _, [], _, h => h.elim
  | _ :: as, _ :: bs, _ :: cs, first, second => by
    have := @key_le_trans as bs cs
    simp only [KeyLe] at first second ⊢
    grind

theorem key_le_compare : ∀ a b : List Int, (compare a b = .lt → KeyLe a b) ∧ (compare a b ≠ .lt → KeyLe b a)
  | [], [] | [], _ :: _ | _ :: _, [] => by simp [KeyLe]
  | a :: as, b :: bs => by
    rw [List.compare_cons_cons]
    rcases Int.lt_trichotomy a b with h | rfl | h
    · simp [Int.compare_eq_lt.2 h, KeyLe, h]
    · simpa [KeyLe] using key_le_compare as bs
    · simp [Int.compare_eq_gt.2 h, KeyLe, h]

theorem sorted_spec (xs : List α) (key : α → List Int) :
    (Py.sorted xs key).Perm xs ∧ (Py.sorted xs key).Pairwise fun a b => KeyLe (key a) (key b) := by
  let order : Ord α := ⟨fun a b => compare (key a) (key b)⟩
  have one (x : α) (done : List α) (h : done.Pairwise fun a b => KeyLe (key a) (key b)) :
      (insertSorted x done).Pairwise fun a b => KeyLe (key a) (key b) := by
    induction h with
    | nil => exact List.pairwise_singleton ..
    | @cons y rest least tail ih =>
      unfold insertSorted
      split
      next less =>
        have first := (key_le_compare _ _).1 less
        exact .cons (List.forall_mem_cons.2 ⟨first, fun z h => key_le_trans first (least z h)⟩)
          (.cons least tail)
      next more =>
        refine .cons (fun z h => ?_) ih
        rcases List.mem_cons.1 ((insertSorted_perm x rest).mem_iff.1 h) with rfl | h
        · exact (key_le_compare _ _).2 more
        · exact least z h
  suffices ∀ done : List α, (done.Pairwise fun a b => KeyLe (key a) (key b)) →
      (xs.foldl (fun done x => insertSorted x done) done).Perm (xs ++ done) ∧
        (xs.foldl (fun done x => insertSorted x done) done).Pairwise fun a b => KeyLe (key a) (key b) from
    (this [] .nil).imp_left (·.trans (.of_eq xs.append_nil))
  induction xs with
  | nil => exact fun _ h => ⟨.rfl, h⟩
  | cons x rest ih =>
    exact fun done h => (ih _ (one x done h)).imp_left
      (·.trans (((insertSorted_perm x done).append_left rest).trans List.perm_middle))

variable {key : α → List Int} {A : Prop}

theorem in_sorted {x : α} (h : x ∈ xs ↔ A) : x ∈ Py.sorted xs key ↔ A :=
  (sorted_spec xs key).1.mem_iff.trans h

theorem in_toList {s : FinSet α} {x : α} (h : x ∈ s ↔ A) : x ∈ s.toList ↔ A := h

theorem len_sorted : Py.len (Py.sorted xs key) = Py.len xs :=
  congrArg Nat.cast (sorted_spec xs key).1.length_eq

theorem nodup_sorted : xs.Nodup → (Py.sorted xs key).Nodup := (sorted_spec xs key).1.nodup_iff.2

theorem sorted_order [Inhabited α] (xs : List α) (key : α → List Int) (i j : Int) :
    0 ≤ i → i < j → j < Py.len (Py.sorted xs key) →
      KeyLe (key (Py.get (Py.sorted xs key) i)) (key (Py.get (Py.sorted xs key) j)) := by
  intro low between high
  obtain ⟨i, rfl⟩ := Int.eq_ofNat_of_zero_le low
  obtain ⟨j, rfl⟩ := Int.eq_ofNat_of_zero_le (a := j) (by omega)
  have high := Int.ofNat_lt.1 high
  have inside : i < (Py.sorted xs key).length := by omega
  simpa [get_nat, high, inside] using
    List.pairwise_iff_getElem.1 (sorted_spec xs key).2 i j inside high (by omega)

theorem sorted_first [Inhabited α] (xs : List α) (key : α → List Int) (x : α) :
    x ∈ Py.sorted xs key → Py.get (Py.sorted xs key) 0 ∈ Py.sorted xs key ∧
      KeyLe (key (Py.get (Py.sorted xs key) 0)) (key x) := by
  have ordered := (sorted_spec xs key).2
  generalize Py.sorted xs key = result at ordered
  cases ordered with
  | nil => nofun
  | cons least _ =>
    rw [get_head]
    refine fun member => ⟨.head _, ?_⟩
    rcases List.mem_cons.1 member with rfl | later
    · exact (Classical.em _).elim (key_le_compare _ _).1 (key_le_compare _ _).2
    · exact least x later

/-! ## Loops

`look` is one part of what a loop carries, such as a node's entry in a table. If it ends up other
than it was, some turn was the last to change it.
-/

theorem last_change (f : σ → α → σ) (look : σ → β) (start : σ) (xs : List α) :
    look (xs.foldl f start) = look start ∨ ∃ early x late, xs = early ++ x :: late ∧
      look (f (early.foldl f start) x) ≠ look (early.foldl f start) ∧
      look (xs.foldl f start) = look (f (early.foldl f start) x) := by
  induction xs generalizing start with
  | nil => exact .inl rfl
  | cons y rest ih =>
    rcases ih (f start y) with same | ⟨early, x, late, rfl, found⟩
    · exact (Classical.em _).imp same.trans fun changed => ⟨[], y, rest, rfl, changed, same⟩
    · exact .inr ⟨y :: early, x, late, rfl, found⟩

theorem loop_idle (f : σ → α → σ) (start : σ) (xs : List α) :
    (∀ x, x ∈ xs → f start x = start) → xs.foldl f start = start := by
  induction xs <;> simp_all

/-- For a loop that searches: the first turn that changes anything is the last to do so. -/
theorem loop_first (f : σ → α → σ) (start : σ) (xs : List α) :
    (∀ x, x ∈ xs → f start x = start) ∨ ∃ x, x ∈ xs ∧ ¬f start x = start ∧
      ((∀ y, f (f start x) y = f start x) → xs.foldl f start = f start x) := by
  induction xs with
  | nil => exact .inl nofun
  | cons x rest ih =>
    by_cases same : f start x = start
    · refine ih.imp (List.forall_mem_cons.2 ⟨same, ·⟩) fun ⟨y, later, found⟩ => ?_
      exact ⟨y, .tail _ later, by rwa [List.foldl_cons, same]⟩
    · exact .inr ⟨x, .head _, same, fun h => loop_idle f _ rest fun y _ => h y⟩

variable [DecidableEq α]

/-- What the loop carries when it first comes to `x`. -/
def before (f : σ → α → σ) (start : σ) (xs : List α) (x : α) : σ :=
  (xs.takeWhile (· ≠ x)).foldl f start

theorem before_eq {f : σ → α → σ} {start : σ} {early late : List α} {x : α}
    (nodup : xs.Nodup) (split : xs = early ++ x :: late) : before f start xs x = early.foldl f start := by
  subst split
  have other (y) (h : y ∈ early) : decide (y ≠ x) = true :=
    decide_eq_true ((List.nodup_append.1 nodup).2.2 y h x (.head _))
  rw [before, List.takeWhile_append_of_pos other]
  simp

/-- `R` is `=`, or `↔` for a part that is a proposition. -/
structure IsEq (R : β → β → Prop) : Prop where
  iff : ∀ a b, R a b ↔ a = b

theorem eq_isEq : IsEq (@Eq β) := ⟨fun _ _ => .rfl⟩
theorem iff_isEq : IsEq Iff := ⟨fun _ _ => eq_iff_iff.symm⟩

variable {R : β → β → Prop} (is : IsEq R) (f : σ → α → σ) (start : σ) (xs : List α) (look : σ → β)
include is

theorem loop_end : xs.Nodup → R (look (xs.foldl f start)) (look start) ∨ ∃ y, y ∈ xs ∧
    ¬R (look (f (before f start xs y) y)) (look (before f start xs y)) ∧
    R (look (xs.foldl f start)) (look (f (before f start xs y) y)) := by
  simp only [is.iff]
  refine fun nodup => (last_change f look start xs).imp_right fun ⟨_, y, _, split, found⟩ => ?_
  exact ⟨y, by simp [split], before_eq nodup split ▸ found⟩

theorem loop_before (x : α) : xs.Nodup → x ∈ xs →
    R (look (before f start xs x)) (look start) ∨ ∃ y, y ∈ xs ∧ ¬y = x ∧
      ¬R (look (f (before f start xs y) y)) (look (before f start xs y)) := by
  simp only [is.iff]
  intro nodup member
  obtain ⟨early, late, split⟩ := List.append_of_mem member
  rw [before_eq nodup split]
  refine (last_change f look start early).imp_right fun ⟨first, y, middle, inner, changed, _⟩ => ?_
  have whole : xs = first ++ y :: (middle ++ x :: late) := by simp [split, inner]
  exact ⟨y, by simp [whole], by grind, before_eq nodup whole ▸ changed⟩

theorem loop_after (x : α) : xs.Nodup → x ∈ xs →
    R (look (xs.foldl f start)) (look (f (before f start xs x) x)) ∨ ∃ y, y ∈ xs ∧ ¬y = x ∧
      ¬R (look (f (before f start xs y) y)) (look (before f start xs y)) ∧
      R (look (xs.foldl f start)) (look (f (before f start xs y) y)) := by
  simp only [is.iff]
  intro nodup member
  obtain ⟨early, late, split⟩ := List.append_of_mem member
  have rest : xs.foldl f start = late.foldl f (f (early.foldl f start) x) := by simp [split]
  rw [before_eq nodup split, rest]
  refine (last_change f look _ late).imp_right fun ⟨middle, y, last, inner, found⟩ => ?_
  have whole : xs = (early ++ x :: middle) ++ y :: last := by simp [split, inner]
  refine ⟨y, by simp [whole], by grind, ?_⟩
  rwa [before_eq nodup whole, List.foldl_append]

omit [DecidableEq α] in
/-- For a list that may have duplicates. -/
theorem loop_any : R (look (xs.foldl f start)) (look start) ∨ ∃ y, y ∈ xs ∧ ∃ carried,
    ¬R (look (f carried y)) (look carried) ∧ R (look (xs.foldl f start)) (look (f carried y)) := by
  simp only [is.iff]
  exact (last_change f look start xs).imp_right fun ⟨_, y, _, split, found⟩ =>
    ⟨y, by simp [split], _, found⟩

end Xval.Auto
