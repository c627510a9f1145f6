import Xval.Auto.Values

/-!
# Sets with the same members are equal

That needs both to keep their members in order, which every operation on sets does.
-/

namespace Xval.Auto

variable {α : Type} [Ord α]

def InOrder (s : FinSet α) : Prop := s.toList.Pairwise (compare · · = .lt)

/-- when: InOrder (∅ : FinSet α) -/
theorem empty_in_order : InOrder (∅ : FinSet α) := .nil

theorem filter_in_order {s : FinSet α} {keep : α → Bool} : InOrder s → InOrder (s.filter keep) :=
  List.Pairwise.filter keep

/-- when: InOrder (s.discard x) -/
theorem discard_in_order [DecidableEq α] (s : FinSet α) (x : α) : InOrder s → InOrder (s.discard x) :=
  filter_in_order

/-- when: InOrder (s ∩ t) -/
theorem inter_in_order [DecidableEq α] (s t : FinSet α) : InOrder s → InOrder (s ∩ t) := filter_in_order

/-- when: InOrder (s \ t) -/
theorem sdiff_in_order [DecidableEq α] (s t : FinSet α) : InOrder s → InOrder (s \ t) := filter_in_order

variable [Std.TransOrd α]

/-- when: Same s t -/
theorem set_ext (s t : FinSet α) : InOrder s → InOrder t → (∀ x : α, x ∈ s ↔ x ∈ t) → s = t := by
  intro left right same
  have lists : s.toList = t.toList :=
    ((List.perm_ext_iff_of_nodup s.nodup t.nodup).2 same).eq_of_pairwise
      (fun x y _ _ (less : compare x y = .lt) (more : compare y x = .lt) =>
        (Std.OrientedCmp.not_lt_of_lt less more).elim) left right
  cases s; cases t; cases lists; rfl

variable [DecidableEq α] [Std.LawfulEqOrd α]

/-- when: InOrder (s.add x) -/
theorem add_in_order (s : FinSet α) (x : α) : InOrder s → InOrder (s.add x) := by
  unfold FinSet.add
  split
  · exact id
  next fresh =>
    show s.toList.Pairwise _ → (insertSorted x s.toList).Pairwise _
    rw [← FinSet.mem_toList] at fresh
    generalize s.toList = xs at fresh
    intro ordered
    induction ordered with
    | nil => exact List.pairwise_singleton ..
    | @cons y rest least tail ih =>
      unfold insertSorted
      split
      next less =>
        refine .cons (List.forall_mem_cons.2 ⟨less, fun z h => ?_⟩) (.cons least tail)
        exact Std.TransCmp.lt_trans less (least z h)
      next more =>
        refine .cons (fun z h => ?_) (ih fun h => fresh (.tail _ h))
        rcases List.mem_cons.1 ((insertSorted_perm x rest).mem_iff.1 h) with rfl | h
        · match order : compare z y with
          | .lt => exact (more order).elim
          | .eq => exact (fresh (Std.LawfulEqOrd.eq_of_compare order ▸ .head _)).elim
          | .gt => exact Std.OrientedCmp.lt_of_gt order
        · exact least z h

/-- when: InOrder (FinSet.of xs) -/
theorem of_in_order (xs : List α) : InOrder (FinSet.of xs) := by
  induction xs with
  | nil => exact .nil
  | cons x rest ih => exact add_in_order _ x ih

/-- when: InOrder (s ∪ t) -/
theorem union_in_order (s t : FinSet α) : InOrder (s ∪ t) := of_in_order _

/-- when: InOrder t, t ∈ s.powerset -/
theorem subset_in_order (s t : FinSet α) : t ∈ s.powerset → InOrder t := by
  rw [FinSet.powerset, FinSet.mem_of]
  induction s.toList generalizing t with
  | nil => exact fun h => List.mem_singleton.1 h ▸ .nil
  | cons y rest ih =>
    simp only [List.foldr_cons, List.mem_append, List.mem_map]
    rintro (old | ⟨u, old, rfl⟩)
    · exact ih t old
    · exact add_in_order u y (ih u old)

omit [Ord α] [Std.TransOrd α] [DecidableEq α] [Std.LawfulEqOrd α]
variable {κ : Type} [Ord κ] [Std.TransOrd κ] [DecidableEq κ] [Std.LawfulEqOrd κ]

/-- when: InOrder d.keys -/
theorem keys_in_order (d : Dict κ α) : InOrder d.keys := of_in_order _

end Xval.Auto
