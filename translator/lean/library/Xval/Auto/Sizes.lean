import Xval.Auto.Values

/-! # Facts about the sizes of sets, majorities among them -/

namespace Xval.Auto

variable {α β : Type} {n : Nat}

/-- when: s.size -/
theorem size_nonneg (s : FinSet α) : 0 ≤ s.size := Int.natCast_nonneg _

/-- when: (∅ : FinSet α).size -/
theorem size_empty : (∅ : FinSet α).size = 0 := rfl

/-- when: s.size, x ∈ s -/
theorem size_pos (s : FinSet α) (x : α) : x ∈ s → 0 < s.size :=
  fun h => Int.natCast_pos.2 (List.length_pos_of_mem h)

/-- rarely when: s.size -/
theorem size_zero (s : FinSet α) : s.size ≤ 0 ∨ ∃ x : α, x ∈ s :=
  match s with
  | ⟨[], _⟩ => .inl (Int.le_refl 0)
  | ⟨x :: _, _⟩ => .inr ⟨x, .head _⟩

/-- rarely when: s.size, x ∈ s, y ∈ s -/
theorem size_two (s : FinSet α) (x y : α) : s.size ≤ 1 → x ∈ s → y ∈ s → x = y :=
  fun small left => (at_most_one .rfl).1 small x left y

/-- rarely when: s.size -/
theorem size_one (s : FinSet α) : (∀ x : α, x ∈ s → ∀ y : α, y ∈ s → x = y) → s.size ≤ 1 :=
  (at_most_one .rfl).2

theorem size_le_size {s t : FinSet α} (h : ∀ x ∈ s, x ∈ t) : s.size ≤ t.size :=
  Int.ofNat_le.2 (s.nodup.length_le_of_subset h)

/-- quietly when: s.size, t.size -/
theorem size_mono (s t : FinSet α) : (∀ x : α, x ∈ s → x ∈ t) → s.size ≤ t.size := size_le_size

/-- when: s.size -/
theorem size_le (s : FinSet (Fin n)) : s.size ≤ (n : Int) :=
  Int.ofNat_le.2 (List.length_finRange (n := n) ▸ s.nodup.length_le_of_subset fun i _ => mem_nodes i :)

/-- rarely when: s.size -/
theorem size_all (s : FinSet (Fin n)) : (∀ i : Fin n, i ∈ s) → (n : Int) ≤ s.size := fun h =>
  Int.ofNat_le.2 (List.length_finRange (n := n) ▸ (List.nodup_finRange n).length_le_of_subset fun i _ => h i :)

variable [DecidableEq α]

/-- when: (s \ t).size -/
theorem size_sdiff (s t : FinSet α) : (s \ t).size + (s ∩ t).size = s.size := by
  have parts := s.toList.length_eq_countP_add_countP (· ∈ t)
  simp only [List.countP_eq_length_filter, decide_eq_true_eq] at parts
  show ((s.toList.filter (· ∉ t)).length : Int) + (s.toList.filter (· ∈ t)).length = s.toList.length
  omega

/-- rarely when: s.size, t.size -/
theorem size_step (s t : FinSet α) :
    (∀ x : α, x ∈ s → x ∉ t → ∀ y : α, y ∈ s → y ∉ t → x = y) → s.size ≤ t.size + 1 := fun h => by
  have := size_sdiff s t
  have : (s ∩ t).size ≤ t.size := size_le_size (by simp)
  have := size_one (s \ t) (by simpa using h)
  omega

variable [Ord α]

/-- when: (s.add x).size | s.add x, s.size -/
theorem size_add (s : FinSet α) (x : α) :
    (x ∈ s → (s.add x).size = s.size) ∧ (x ∉ s → (s.add x).size = s.size + 1) := by
  constructor <;> intro h <;> simp [FinSet.add, h, FinSet.size, (insertSorted_perm x _).length_eq]

theorem size_congr {s t : FinSet β} (h : ∀ x, x ∈ s ↔ x ∈ t) : s.size = t.size :=
  FinSet.size_eq_length t.nodup h

/-- when: (s.discard x).size | s.discard x, s.size -/
theorem size_discard (s : FinSet α) (x : α) :
    (x ∈ s → (s.discard x).size = s.size - 1) ∧ (x ∉ s → (s.discard x).size = s.size) := by
  refine ⟨fun h => ?_, fun h => size_congr (by grind)⟩
  have again := (size_add (s.discard x) x).2 (by simp)
  have same : ((s.discard x).add x).size = s.size := size_congr (by grind)
  omega

/-- when: (s ∪ t).size -/
theorem size_union (s t : FinSet α) : (s ∪ t).size + (s ∩ t).size = s.size + t.size := by
  have inside : ((s ∪ t) ∩ t).size = t.size := size_congr (by simp +contextual)
  have outside : ((s ∪ t) \ t).size = (s \ t).size := size_congr (by grind)
  have := size_sdiff (s ∪ t) t
  have := size_sdiff s t
  omega

/-- when: (FinSet.of (x :: xs)).size -/
theorem of_cons (x : α) (xs : List α) : FinSet.of (x :: xs) = (FinSet.of xs).add x := rfl

/-- when: FinSet.of ([] : List α) -/
theorem of_nil : FinSet.of ([] : List α) = (∅ : FinSet α) := rfl

/-- rarely when: s.size, t.size, y ∈ t -/
theorem size_less (s t : FinSet α) (y : α) :
    y ∈ t → y ∉ s → (∀ x : α, x ∈ s → x ∈ t) → s.size < t.size := fun inside outside h => by
  have := (size_add s y).2 outside
  have : (s.add y).size ≤ t.size := size_le_size (by grind)
  omega

/-- rarely when: s.size, t.size, u.size -/
theorem meet_within (s t u : FinSet α) :
    (∀ x : α, x ∈ s ∨ x ∈ t → x ∈ u) → u.size < s.size + t.size → ∃ x : α, x ∈ s ∧ x ∈ t := by
  intro h large
  have := size_union s t
  have : (s ∪ t).size ≤ u.size := size_le_size (by simpa using h)
  simpa using (size_zero (s ∩ t)).resolve_left (by omega)

/-- when: s.size, i ∈ s -/
theorem size_full (s : FinSet (Fin n)) (i : Fin n) : i ∈ s ∨ s.size < (n : Int) :=
  (Classical.em _).imp_right fun outside => by
    have := (size_add s i).2 outside
    have := size_le (s.add i)
    omega

theorem size_inter (s t : FinSet (Fin n)) : s.size + t.size ≤ (s ∩ t).size + n := by
  have := size_union s t
  have := size_le (s ∪ t)
  omega

/-- when: s.size, t.size -/
theorem meet (s t : FinSet (Fin n)) : (n : Int) < s.size + t.size → ∃ i : Fin n, i ∈ s ∧ i ∈ t := by
  intro large
  have := size_inter s t
  simpa using (size_zero (s ∩ t)).resolve_left (by omega)

/-- rarely when: s.size, t.size, u.size -/
theorem meet_three (s t u : FinSet (Fin n)) :
    2 * (n : Int) < s.size + t.size + u.size → ∃ i : Fin n, i ∈ s ∧ i ∈ t ∧ i ∈ u := by
  intro large
  have := size_inter t u
  simpa using meet s (t ∩ u) (by omega)

/-- rarely when: s.size, t.size, u.size -/
theorem meet_outside (s t u : FinSet (Fin n)) :
    (∀ i : Fin n, i ∈ s → i ∈ t → i ∈ u) → s.size + t.size ≤ u.size + (n : Int) := fun h => by
  have := size_inter s t
  have : (s ∩ t).size ≤ u.size := size_le_size (by simpa using h)
  omega

/-- rarely when: s.size, t.size, u.size -/
theorem size_cover (s t u : FinSet α) :
    (∀ x : α, x ∈ s → x ∈ t ∨ x ∈ u) → s.size ≤ t.size + u.size := fun h => by
  have := size_union t u
  have := size_nonneg (t ∩ u)
  have : s.size ≤ (t ∪ u).size := size_le_size (by simpa using h)
  omega

end Xval.Auto
