import Xval.Lemmas
import Xval.Auto.Logic

/-!
# Membership and quantifiers, in plain logic

Each rule takes one operation off a set or list. `F` is what the rest comes to.
-/

namespace Xval.Auto

variable {α β γ : Type} {P Q : α → Prop} {c A B C F : Prop} {s t : FinSet α} {xs ys : List α}
variable {x y : α} {keep : α → Bool} {n : Nat}

/-- A node as an int. -/
def number (i : Fin n) : Int := i.val

/-- Equality that may have to be shown part by part. -/
def Same (x y : α) : Prop := x = y

theorem node_lt {i j : Fin n} : i < j ↔ number i < number j := Int.ofNat_lt.symm
theorem node_le {i j : Fin n} : i ≤ j ↔ number i ≤ number j := Int.ofNat_le.symm

/-! ## Quantifiers -/

theorem any_iff [Membership α γ] {source : γ} (h : (∀ x ∈ source, ¬P x) ↔ F) :
    (∃ x ∈ source, P x) ↔ ¬F := by
  simp [← h]

theorem mem_iff [Membership α γ] {source : γ} (h : (∀ y ∈ source, ¬x = y) ↔ F) :
    x ∈ source ↔ ¬F := by
  simp [← h]

theorem list_all (h : (∀ x ∈ xs, keep x = true) ↔ F) : xs.all keep = true ↔ F :=
  List.all_eq_true.trans h

theorem list_any (h : (∃ x ∈ xs, keep x = true) ↔ F) : xs.any keep = true ↔ F :=
  List.any_eq_true.trans h

theorem set_all (h : (∀ x ∈ s, keep x = true) ↔ F) : s.toList.all keep = true ↔ F := list_all h
theorem set_any (h : (∃ x ∈ s, keep x = true) ↔ F) : s.toList.any keep = true ↔ F := list_any h

theorem all_nodes {P Q : Fin n → Prop} (h : ∀ i, P i ↔ Q i) :
    (∀ i ∈ List.finRange n, P i) ↔ ∀ i, Q i := by
  simp [h, List.mem_finRange]

theorem all_nil : (∀ x ∈ ([] : List α), P x) ↔ True := iff_of_true nofun trivial
theorem all_empty : (∀ x ∈ (∅ : FinSet α), P x) ↔ True := all_nil
theorem all_single (h : P y ↔ A) : (∀ x ∈ [y], P x) ↔ A := List.forall_mem_singleton.trans h

theorem all_cons (head : P y ↔ A) (tail : (∀ x ∈ xs, P x) ↔ B) : (∀ x ∈ y :: xs, P x) ↔ A ∧ B :=
  List.forall_mem_cons.trans (and_congr head tail)

theorem all_ite [Membership α γ] {_ : Decidable c} {u v : γ} (test : c ↔ C)
    (yes : (∀ x ∈ u, P x) ↔ A) (no : (∀ x ∈ v, P x) ↔ B) :
    (∀ x ∈ (if c then u else v), P x) ↔ (C → A) ∧ (¬C → B) :=
  ite_iff (fun source => ∀ x ∈ source, P x) test yes no

theorem all_list_filter (h : (∀ x ∈ xs, keep x = true → P x) ↔ F) :
    (∀ x ∈ xs.filter keep, P x) ↔ F :=
  List.forall_mem_filter.trans h

theorem all_list_map {xs : List β} {f : β → α} (h : (∀ y ∈ xs, P (f y)) ↔ F) :
    (∀ x ∈ xs.map f, P x) ↔ F :=
  List.forall_mem_map.trans h

theorem all_list_flat_map {xs : List β} {f : β → List α} (h : (∀ y ∈ xs, ∀ x ∈ f y, P x) ↔ F) :
    (∀ x ∈ xs.flatMap f, P x) ↔ F :=
  List.forall_mem_flatMap.trans h

theorem all_set_filter (h : (∀ x ∈ s, keep x = true → P x) ↔ F) : (∀ x ∈ s.filter keep, P x) ↔ F :=
  all_list_filter h

theorem subset_iff (h : (∀ x ∈ s, x ∈ t) ↔ F) : s ⊆ t ↔ F := h

theorem list_empty (h : (∀ x ∈ xs, False) ↔ F) : xs = [] ↔ F := List.eq_nil_iff_forall_not_mem.trans h

theorem length_zero : xs = [] ↔ Py.len xs = 0 := by simp

theorem set_empty (h : (∀ x ∈ s, False) ↔ F) : s = ∅ ↔ F := by
  refine .trans ⟨congrArg FinSet.toList, fun same => ?_⟩ (list_empty h)
  cases s; cases same; rfl

theorem at_most_one (h : (∀ x ∈ s, ∀ y ∈ s, x = y) ↔ F) : s.size ≤ 1 ↔ F := by
  refine .trans ?_ h
  obtain ⟨xs, nodup⟩ := s
  show (xs.length : Int) ≤ 1 ↔ ∀ x ∈ xs, ∀ y ∈ xs, x = y
  match xs, nodup with
  | [], _ | [_], _ => simp
  | x :: y :: _, nodup =>
    refine iff_of_false (by simp only [List.length_cons]; omega) fun same => ?_
    exact (List.nodup_cons.1 nodup).1 (same x (.head _) y (.tail _ (.head _)) ▸ .head _)

theorem each_member {P : β → Prop} {f : α → List β} (h : ∀ x ∈ s, ∀ t ∈ f x, P t) :
    ∀ t ∈ s.toList.flatMap f, P t :=
  each_choice h

/-! ## Members -/

theorem in_nodes {i : Fin n} : i ∈ List.finRange n ↔ True := iff_of_true (List.mem_finRange i) trivial

theorem in_range {a b x : Int} : x ∈ Py.range a b ↔ a ≤ x ∧ x < b := by
  simp only [Py.range, List.mem_map, List.mem_range]
  exact ⟨fun ⟨k, _, _⟩ => by omega, fun _ => ⟨(x - a).toNat, by omega, by omega⟩⟩

theorem in_nil : x ∈ ([] : List α) ↔ False := List.mem_nil_iff x
theorem in_empty : x ∈ (∅ : FinSet α) ↔ False := in_nil
theorem in_single : x ∈ [y] ↔ x = y := List.mem_singleton
theorem in_cons (h : x ∈ xs ↔ A) : x ∈ y :: xs ↔ x = y ∨ A := List.mem_cons.trans (or_congr_right h)

theorem in_append (left : x ∈ xs ↔ A) (right : x ∈ ys ↔ B) : x ∈ xs ++ ys ↔ A ∨ B :=
  List.mem_append.trans (or_congr left right)

theorem in_ite [Membership α γ] {_ : Decidable c} {u v : γ} (test : c ↔ C) (yes : x ∈ u ↔ A)
    (no : x ∈ v ↔ B) : x ∈ (if c then u else v) ↔ (C → A) ∧ (¬C → B) :=
  ite_iff (x ∈ ·) test yes no

theorem in_list_filter (member : x ∈ xs ↔ A) (kept : keep x = true ↔ B) :
    x ∈ xs.filter keep ↔ A ∧ B :=
  List.mem_filter.trans (and_congr member kept)

theorem in_set_filter (member : x ∈ s ↔ A) (kept : keep x = true ↔ B) : x ∈ s.filter keep ↔ A ∧ B :=
  in_list_filter member kept

variable [DecidableEq α]

theorem in_inter (left : x ∈ s ↔ A) (right : x ∈ t ↔ B) : x ∈ s ∩ t ↔ A ∧ B :=
  FinSet.mem_inter.trans (and_congr left right)

theorem in_sdiff (left : x ∈ s ↔ A) (right : x ∈ t ↔ B) : x ∈ s \ t ↔ A ∧ ¬B :=
  FinSet.mem_sdiff.trans (and_congr left (not_congr right))

variable [Ord α]

theorem in_union (left : x ∈ s ↔ A) (right : x ∈ t ↔ B) : x ∈ s ∪ t ↔ A ∨ B :=
  FinSet.mem_union.trans (or_congr left right)

theorem in_of (h : x ∈ xs ↔ A) : x ∈ FinSet.of xs ↔ A := FinSet.mem_of.trans h

theorem all_of (h : (∀ x ∈ xs, P x) ↔ F) : (∀ x ∈ FinSet.of xs, P x) ↔ F :=
  (forall_congr' fun _ => imp_congr_left FinSet.mem_of).trans h

theorem all_set_map {s : FinSet β} {f : β → α} (h : (∀ y ∈ s, P (f y)) ↔ F) :
    (∀ x ∈ s.map f, P x) ↔ F :=
  all_of (all_list_map h)

theorem all_set_flat_map {s : FinSet β} {f : β → FinSet α} (h : (∀ y ∈ s, ∀ x ∈ f y, P x) ↔ F) :
    (∀ x ∈ s.flatMap f, P x) ↔ F :=
  all_of (all_list_flat_map h)

end Xval.Auto
