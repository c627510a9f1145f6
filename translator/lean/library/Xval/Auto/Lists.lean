import Xval.Auto.Sizes

/-! # Facts about lists and queues -/

namespace Xval.Auto

variable {α β : Type} {n : Nat}

/-! ## Lengths and members -/

/-- when: Py.len xs -/
theorem len_nonneg (xs : List α) : 0 ≤ Py.len xs := Int.natCast_nonneg _

/-- when: ([] : List α) -/
theorem len_nil : Py.len ([] : List α) = 0 := rfl

/-- when: x :: xs -/
theorem len_cons (x : α) (xs : List α) : Py.len (x :: xs) = Py.len xs + 1 := rfl

/-- when: Py.len xs, x ∈ xs -/
theorem len_pos (xs : List α) (x : α) : x ∈ xs → 0 < Py.len xs :=
  fun h => Int.natCast_pos.2 (List.length_pos_of_mem h)

/-- rarely when: Py.len xs -/
theorem len_zero (xs : List α) : 0 < Py.len xs → ∃ x : α, x ∈ xs :=
  fun h => List.exists_mem_of_length_pos (Int.natCast_pos.1 h)

/-- when: xs ++ ys -/
theorem len_append (xs ys : List α) : Py.len (xs ++ ys) = Py.len xs + Py.len ys := by simp

/-- when: x ∈ xs ++ ys | xs ++ ys, x ∈ xs | xs ++ ys, x ∈ ys -/
theorem mem_append (xs ys : List α) (x : α) : x ∈ xs ++ ys ↔ x ∈ xs ∨ x ∈ ys := List.mem_append

theorem offset_eq (length : Nat) (k : Int) :
    (0 ≤ k → Py.offset length k = k) ∧ (k < 0 → Py.offset length k = max (k + length) 0) := by
  unfold Py.offset; omega

/-- when: Py.drop xs k -/
theorem len_drop (xs : List α) (k : Int) :
    0 ≤ k → (k ≤ Py.len xs → Py.len (Py.drop xs k) = Py.len xs - k) ∧
      (Py.len xs < k → Py.len (Py.drop xs k) = 0) := by
  have := offset_eq xs.length k
  simp only [Py.len, Py.drop, List.length_drop]; omega

/-- when: Py.take xs k -/
theorem len_take (xs : List α) (k : Int) :
    (0 ≤ k → k ≤ Py.len xs → Py.len (Py.take xs k) = k) ∧
      (k < 0 → 0 ≤ k + Py.len xs → Py.len (Py.take xs k) = k + Py.len xs) ∧
      (k + Py.len xs < 0 → Py.len (Py.take xs k) = 0) := by
  have := offset_eq xs.length k
  simp only [Py.len, Py.take, List.length_take]; omega

/-- when: Py.take xs k -/
theorem take_all (xs : List α) (k : Int) : Py.len xs ≤ k → Py.take xs k = xs := fun h => by
  have := offset_eq xs.length k
  exact List.take_of_length_le (by rw [Py.len] at h; omega)

/-- when: Py.drop xs k -/
theorem drop_last (xs : List α) (k : Int) :
    (k < 0 → 0 ≤ k + Py.len xs → Py.drop xs k = Py.drop xs (k + Py.len xs)) := by
  have := offset_eq xs.length k
  have := offset_eq xs.length (k + xs.length)
  exact fun _ (_ : 0 ≤ k + xs.length) => congrArg xs.drop (by rw [Py.len]; omega)

/-- when: x ∈ Py.drop xs k -/
theorem mem_drop (xs : List α) (k : Int) (x : α) : x ∈ Py.drop xs k → x ∈ xs := List.mem_of_mem_drop

/-- when: x ∈ Py.take xs k -/
theorem mem_take (xs : List α) (k : Int) (x : α) : x ∈ Py.take xs k → x ∈ xs := List.mem_of_mem_take

/-- when: Py.set xs k v -/
theorem len_set (xs : List α) (k : Int) (v : α) : Py.len (Py.set xs k v) = Py.len xs := by
  simp [Py.set]

/-- when: x ∈ Py.set xs k v -/
theorem mem_set (xs : List α) (k : Int) (v x : α) : x ∈ Py.set xs k v → x ∈ xs ∨ x = v :=
  List.mem_or_eq_of_mem_set

/-- when: xs.reverse -/
theorem len_reverse (xs : List α) : Py.len xs.reverse = Py.len xs := by simp

/-- when: x ∈ xs.reverse | xs.reverse, x ∈ xs -/
theorem mem_reverse (xs : List α) (x : α) : x ∈ xs.reverse ↔ x ∈ xs := List.mem_reverse

/-- when: Py.len (Py.range a b) -/
theorem len_range (a b : Int) :
    (a ≤ b → Py.len (Py.range a b) = b - a) ∧ (b < a → Py.len (Py.range a b) = 0) := by
  simp only [Py.len, Py.range, List.length_map, List.length_range]; omega

/-- when: Py.len (List.finRange n) -/
theorem len_nodes : Py.len (List.finRange n) = (n : Int) := by simp

/-- when: Py.len s.toList -/
theorem len_toList (s : FinSet α) : Py.len s.toList = s.size := rfl

theorem len_map {xs : List α} {f : α → β} : Py.len (xs.map f) = Py.len xs := by simp

theorem len_filter {xs : List α} {keep : α → Bool} : Py.len (xs.filter keep) ≤ Py.len xs :=
  Int.ofNat_le.2 (List.length_filter_le ..)

theorem sum_const {xs : List α} {k : Int} : (xs.map fun _ => k).sum = k * Py.len xs := by
  induction xs with
  | nil => simp
  | cons x rest ih => rw [List.map_cons, List.sum_cons, ih, len_cons, Int.mul_add]; omega

theorem sum_count {xs : List α} {f : α → Int} (keep : α → Bool)
    (h : ∀ x, f x = if keep x then 1 else 0) : (xs.map f).sum = Py.len (xs.filter keep) := by
  induction xs with
  | nil => rfl
  | cons x rest ih => grind

/-! ## Lists with no duplicates -/

/-- when: (List.finRange n).Nodup -/
theorem nodup_nodes : (List.finRange n).Nodup := List.nodup_finRange n

/-- when: (Py.range a b).Nodup -/
theorem nodup_range (a b : Int) : (Py.range a b).Nodup :=
  List.Pairwise.map _ (by omega) List.nodup_range

/-- when: s.toList.Nodup -/
theorem nodup_toList (s : FinSet α) : s.toList.Nodup := s.nodup

/-- when: ([] : List α).Nodup -/
theorem nodup_nil : ([] : List α).Nodup := .nil

/-- when: (x :: xs).Nodup -/
theorem nodup_cons (x : α) (xs : List α) : (x :: xs).Nodup ↔ x ∉ xs ∧ xs.Nodup := List.nodup_cons

/-- when: (xs ++ ys).Nodup -/
theorem nodup_append (xs ys : List α) :
    (xs ++ ys).Nodup ↔ xs.Nodup ∧ ys.Nodup ∧ ∀ x : α, x ∈ xs → x ∉ ys := by
  grind [List.nodup_append]

/-- when: (Py.drop xs k).Nodup -/
theorem nodup_drop (xs : List α) (k : Int) : xs.Nodup → (Py.drop xs k).Nodup :=
  (List.drop_sublist ..).nodup

/-- when: (Py.take xs k).Nodup -/
theorem nodup_take (xs : List α) (k : Int) : xs.Nodup → (Py.take xs k).Nodup :=
  (List.take_sublist ..).nodup

theorem nodup_filter {xs : List α} {keep : α → Bool} : xs.Nodup → (xs.filter keep).Nodup :=
  List.filter_sublist.nodup

theorem nodup_map {xs : List α} {f : α → β} (nodup : xs.Nodup) :
    (xs.map f).Nodup ↔ ∀ x, x ∈ xs → ∀ y, y ∈ xs → f x = f y → x = y := by
  induction xs with
  | nil => simp
  | cons x rest ih => grind

section
variable [DecidableEq α] [Ord α]

/-- when: (FinSet.of xs).size -/
theorem size_of (xs : List α) :
    (FinSet.of xs).size ≤ Py.len xs ∧ ((FinSet.of xs).size = Py.len xs ↔ xs.Nodup) := by
  induction xs with
  | nil => exact ⟨Int.le_refl _, iff_of_true rfl .nil⟩
  | cons x rest ih =>
    have := size_add (FinSet.of rest) x
    rw [of_cons, len_cons, List.nodup_cons]
    grind

theorem len_filter_size {xs : List α} {keep : α → Bool} :
    xs.Nodup → Py.len (xs.filter keep) = (FinSet.of (xs.filter keep)).size :=
  fun h => (FinSet.size_of (nodup_filter h)).symm

theorem size_map {s : FinSet β} {f : β → α} :
    (s.map f).size ≤ s.size ∧
      ((s.map f).size = s.size ↔ ∀ x, x ∈ s → ∀ y, y ∈ s → f x = f y → x = y) := by
  have ⟨small, same⟩ := size_of (s.toList.map f)
  rw [len_map] at small same
  exact ⟨small, same.trans (nodup_map s.nodup)⟩

end

/-! ## Positions -/

variable [Inhabited α]

theorem get_nat (xs : List α) (k : Nat) : Py.get xs k = xs[k]?.getD default := by
  have same : Py.offset xs.length k = k := by have := offset_eq xs.length k; omega
  rw [Py.get, same, List.getElem!_eq_getElem?_getD]

/-- when: Py.get xs i -/
theorem get_negative (xs : List α) (i : Int) :
    i < 0 → 0 ≤ i + Py.len xs → Py.get xs i = Py.get xs (i + Py.len xs) := by
  have := offset_eq xs.length i
  have := offset_eq xs.length (i + xs.length)
  exact fun _ (_ : 0 ≤ i + xs.length) => congrArg (fun k : Nat => xs[k]!) (by rw [Py.len]; omega)

/-- when: Py.get xs i -/
theorem get_mem (xs : List α) (i : Int) : 0 ≤ i → i < Py.len xs → Py.get xs i ∈ xs := by
  intro low high
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le low
  simp [get_nat, Int.ofNat_lt.1 high]

/-- rarely when: x ∈ xs -/
theorem mem_get (xs : List α) (x : α) : x ∈ xs → ∃ i : Int, 0 ≤ i ∧ i < Py.len xs ∧ Py.get xs i = x := by
  intro member
  obtain ⟨k, inside, rfl⟩ := List.getElem_of_mem member
  exact ⟨k, Int.natCast_nonneg k, Int.ofNat_lt.2 inside, by simp [get_nat, inside]⟩

/-- when: Py.drop xs k, x ∈ xs -/
theorem mem_tail (xs : List α) (k : Int) (x : α) :
    k = 1 → x ∈ xs → x = Py.get xs 0 ∨ x ∈ Py.drop xs k := by
  rintro rfl; cases xs <;> simp

/-- when: Py.drop xs k, xs.Nodup -/
theorem nodup_tail (xs : List α) (k : Int) : k = 1 → xs.Nodup → Py.get xs 0 ∉ Py.drop xs k := by
  rintro rfl; cases xs <;> simp +contextual

/-- when: x :: xs -/
theorem get_head (x : α) (xs : List α) : Py.get (x :: xs) 0 = x := Py.get_zero

/-- when: Py.get (x :: xs) i -/
theorem get_cons (x : α) (xs : List α) (i : Int) : 0 < i → Py.get (x :: xs) i = Py.get xs (i - 1) := by
  intro low
  obtain ⟨k, rfl⟩ := Int.eq_succ_of_zero_lt low
  rw [Int.add_sub_cancel]
  exact (get_nat _ (k + 1)).trans (get_nat xs k).symm

/-- when: Py.get (xs ++ ys) i | xs ++ ys, Py.get xs i -/
theorem get_left (xs ys : List α) (i : Int) :
    0 ≤ i → i < Py.len xs → Py.get (xs ++ ys) i = Py.get xs i := by
  intro low high
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le low
  rw [get_nat, get_nat, List.getElem?_append_left (Int.ofNat_lt.1 high)]

/-- when: Py.get (xs ++ ys) i -/
theorem get_right (xs ys : List α) (i : Int) :
    Py.len xs ≤ i → Py.get (xs ++ ys) i = Py.get ys (i - Py.len xs) := by
  intro low
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le (Int.le_trans (len_nonneg xs) low)
  have low := Int.ofNat_le.1 low
  rw [Py.len, ← Int.ofNat_sub low, get_nat, get_nat, List.getElem?_append_right low]

/-- when: xs ++ x :: ys -/
theorem get_appended (xs : List α) (x : α) (ys : List α) : Py.get (xs ++ x :: ys) (Py.len xs) = x := by
  rw [get_right _ _ _ (Int.le_refl _), Int.sub_self, get_head]

/-- when: Py.get (Py.drop xs k) i -/
theorem get_drop (xs : List α) (k i : Int) :
    0 ≤ k → 0 ≤ i → Py.get (Py.drop xs k) i = Py.get xs (i + k) := by
  intro first second
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le first
  obtain ⟨i, rfl⟩ := Int.eq_ofNat_of_zero_le second
  have same : Py.offset xs.length k = k := by have := offset_eq xs.length k; omega
  rw [← Int.natCast_add, get_nat, get_nat, Py.drop, same, List.getElem?_drop, Nat.add_comm]

/-- rarely when: Py.drop xs k, Py.get xs i -/
theorem get_dropped (xs : List α) (k i : Int) :
    0 ≤ k → k ≤ i → Py.get (Py.drop xs k) (i - k) = Py.get xs i := fun first second => by
  rw [get_drop xs k _ first (by omega), Int.sub_add_cancel]

/-- when: Py.get (Py.take xs k) i | Py.take xs k, Py.get xs i -/
theorem get_take (xs : List α) (k i : Int) :
    0 ≤ i → i < Py.len (Py.take xs k) → Py.get (Py.take xs k) i = Py.get xs i := by
  intro low high
  rw [← get_left _ (Py.drop xs k) i low high, Py.take, Py.drop, List.take_append_drop]

/-- when: Py.get (Py.set xs k v) i | Py.set xs k v, Py.get xs i -/
theorem get_set (xs : List α) (k : Int) (v : α) (i : Int) :
    0 ≤ i → i < Py.len xs → 0 ≤ k + Py.len xs →
      (i = k ∨ i = k + Py.len xs → Py.get (Py.set xs k v) i = v) ∧
        (i = k ∨ i = k + Py.len xs ∨ Py.get (Py.set xs k v) i = Py.get xs i) := by
  intro low
  obtain ⟨i, rfl⟩ := Int.eq_ofNat_of_zero_le low
  have := offset_eq xs.length k
  rw [get_nat, get_nat, Py.set, List.getElem?_set, Py.len]
  grind

/-- when: Py.get xs.reverse i -/
theorem get_reverse (xs : List α) (i : Int) :
    0 ≤ i → i < Py.len xs → Py.get xs.reverse i = Py.get xs (Py.len xs - 1 - i) := by
  intro low high
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le low
  have high := Int.ofNat_lt.1 high
  have same : Py.len xs - 1 - k = (xs.length - 1 - k : Nat) := by rw [Py.len]; omega
  rw [same, get_nat, get_nat, List.getElem?_reverse high]

theorem get_map [Inhabited β] {xs : List α} {f : α → β} (i : Int) :
    0 ≤ i → i < Py.len xs → Py.get (xs.map f) i = f (Py.get xs i) := by
  intro low high
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le low
  simp [get_nat, Int.ofNat_lt.1 high]

/-- when: Py.get (Py.range a b) i -/
theorem get_range (a b i : Int) : 0 ≤ i → i < b - a → Py.get (Py.range a b) i = a + i := by
  intro low high
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le low
  have inside : k < (b - a).toNat := by omega
  simp [get_nat, Py.range, inside]

/-- when: Same xs ys -/
theorem list_ext (xs ys : List α) :
    Py.len xs = Py.len ys → (∀ i : Int, 0 ≤ i → i < Py.len xs → Py.get xs i = Py.get ys i) → xs = ys :=
  fun length same => List.ext_getElem (Int.ofNat_inj.1 length) fun k left right => by
    simpa [get_nat, left, right] using same k (Int.natCast_nonneg k) (Int.ofNat_lt.2 left)

/-- when: xs.Nodup, Py.get xs i, Py.get xs j -/
theorem nodup_get (xs : List α) (i j : Int) :
    xs.Nodup → 0 ≤ i → i < j → j < Py.len xs → Py.get xs i ≠ Py.get xs j := by
  intro nodup low between high
  obtain ⟨i, rfl⟩ := Int.eq_ofNat_of_zero_le low
  obtain ⟨j, rfl⟩ := Int.eq_ofNat_of_zero_le (a := j) (by omega)
  have high := Int.ofNat_lt.1 high
  have inside : i < xs.length := by omega
  simpa [get_nat, high, inside] using List.pairwise_iff_getElem.1 nodup i j inside high (by omega)

def position [DecidableEq α] (xs : List α) (x : α) : Int := Int.ofNat (xs.idxOf x)

/-- when: position xs x -/
theorem position_mem [DecidableEq α] (xs : List α) (x : α) :
    0 ≤ position xs x ∧ (x ∈ xs → position xs x < Py.len xs ∧ Py.get xs (position xs x) = x) := by
  refine ⟨Int.natCast_nonneg _, fun member => ?_⟩
  have inside := List.idxOf_lt_length_of_mem member
  exact ⟨Int.ofNat_lt.2 inside, (get_nat xs _).trans (by simp [inside])⟩

/-- when: position xs x, Py.get xs i -/
theorem position_first [DecidableEq α] (xs : List α) (x : α) (i : Int) :
    0 ≤ i → i < position xs x → Py.get xs i ≠ x := by
  intro low high
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le low
  have high : k < xs.idxOf x := Int.ofNat_lt.1 high
  have inside := Nat.lt_of_lt_of_le high List.idxOf_le_length
  simpa [get_nat, inside] using List.not_of_lt_findIdx high

end Xval.Auto
