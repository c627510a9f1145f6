import Xval.Data

/-!
# Lemmas on Python's values

What `simp` and `grind` need in order to see a `FinSet` as its members and a `Table` as a function.
-/

namespace Xval

namespace FinSet

variable {α : Type} {s t : FinSet α} {x y : α}

@[simp, grind =] theorem mem_toList : x ∈ s.toList ↔ x ∈ s := .rfl

@[simp, grind ←] theorem not_mem_empty : x ∉ (∅ : FinSet α) := List.not_mem_nil

@[grind =] theorem subset_iff : s ⊆ t ↔ ∀ x ∈ s, x ∈ t := .rfl

@[simp, grind =] theorem mem_filter {keep : α → Bool} : x ∈ s.filter keep ↔ x ∈ s ∧ keep x :=
  List.mem_filter

@[simp, grind =] theorem size_empty : (∅ : FinSet α).size = 0 := rfl

/-- A set is as large as any list that has its members once each. -/
theorem size_eq_length {xs : List α} (nodup : xs.Nodup) (same : ∀ x, x ∈ s ↔ x ∈ xs) :
    s.size = xs.length :=
  congrArg Nat.cast ((List.perm_ext_iff_of_nodup s.nodup nodup).2 same).length_eq

theorem size_eq_zero (empty : ∀ x, x ∉ s) : s.size = 0 :=
  size_eq_length (xs := []) .nil (by simpa using empty)

theorem size_eq_one (only : ∀ x, x ∈ s ↔ x = y) : s.size = 1 :=
  size_eq_length (xs := [y]) (by simp) (by simpa using only)

variable [DecidableEq α]

@[simp, grind =] theorem mem_discard : x ∈ s.discard y ↔ x ∈ s ∧ x ≠ y := by simp [discard]

@[simp, grind =] theorem mem_inter : x ∈ s ∩ t ↔ x ∈ s ∧ x ∈ t := mem_filter.trans (by simp)

@[simp, grind =] theorem mem_sdiff : x ∈ s \ t ↔ x ∈ s ∧ x ∉ t := mem_filter.trans (by simp)

variable [Ord α]

@[simp, grind =] theorem mem_add : x ∈ s.add y ↔ x = y ∨ x ∈ s := by
  unfold add
  split
  next present => exact ⟨.inr, fun h => h.elim (· ▸ present) id⟩
  next => exact (insertSorted_perm y s.toList).mem_iff.trans List.mem_cons

@[simp, grind =] theorem mem_of {xs : List α} : x ∈ of xs ↔ x ∈ xs := by
  induction xs with
  | nil => exact .rfl
  | cons y rest ih => exact mem_add.trans (by rw [List.mem_cons, ← ih]; rfl)

@[simp, grind =] theorem mem_union : x ∈ s ∪ t ↔ x ∈ s ∨ x ∈ t := mem_of.trans List.mem_append

@[simp, grind =] theorem mem_map {β : Type} {s : FinSet β} {f : β → α} :
    x ∈ s.map f ↔ ∃ y ∈ s, f y = x :=
  mem_of.trans List.mem_map

@[simp, grind =] theorem mem_flatMap {β : Type} {s : FinSet β} {f : β → FinSet α} :
    x ∈ s.flatMap f ↔ ∃ y ∈ s, x ∈ f y :=
  mem_of.trans List.mem_flatMap

/-- How Python says that a list has no duplicate: `len(set(xs)) == len(xs)`. -/
theorem size_of {xs : List α} (nodup : xs.Nodup) : (of xs).size = Py.len xs :=
  size_eq_length nodup fun _ => mem_of

end FinSet

namespace Table

variable {n : Nat} {α : Type}

@[simp, grind =] theorem get_of (value : Fin n → α) (i : Fin n) : (of value).get i = value i := by
  simp [get, of]

@[simp, grind =] theorem get_set (table : Table n α) (i j : Fin n) (value : α) :
    (table.set i value).get j = if j = i then value else table.get j := by
  simp [get, set, List.getElem_set, Fin.ext_iff, eq_comm (a := i.val)]

theorem get_set_of_ne {table : Table n α} {i j : Fin n} {value : α} (other : j ≠ i) :
    (table.set i value).get j = table.get j := by
  simp [other]

@[ext] theorem ext {s t : Table n α} (same : ∀ i, s.get i = t.get i) : s = t := by
  obtain ⟨xs, rfl⟩ := s
  obtain ⟨ys, length⟩ := t
  congr 1
  exact List.ext_getElem length.symm fun i inside _ => same ⟨i, inside⟩

end Table

namespace Py

variable {α : Type} {x : α} {xs : List α}

@[simp, grind =] theorem len_eq : len xs = xs.length := rfl

@[simp, grind =] theorem get_zero [Inhabited α] : get (x :: xs) 0 = x := by simp [get, offset]

@[simp, grind =] theorem drop_one : drop xs 1 = xs.tail := by simp [drop, offset]

@[simp, grind =] theorem get_last [Inhabited α] : get (xs ++ [x]) (-1) = x := by
  have last : offset (xs ++ [x]).length (-1) = xs.length := by simp [offset]; omega
  rw [get, last]
  simp

end Py

end Xval
