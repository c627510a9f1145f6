import Xval.Nodes
import Xval.Auto.Members

/-!
# Facts about ints, nodes, optionals, sets, tables and dicts

The prover reads each theorem whose comment begins with `when`, here and in the files beside this
one, and tries it wherever all the terms of one alternative occur. A lone variable stands for any
term of its type. `rarely when` marks a fact that is tried late, and `quietly when` one whose
witness is not soon given to the hypotheses.
-/

namespace Xval.Auto

variable {α κ : Type} {n : Nat}

/-- when: b -/
theorem bool_cases (b : Bool) : b = true ∨ b = false := by cases b <;> simp

/-- when: Same x y -/
theorem same_iff (x y : α) : Same x y ↔ x = y := .rfl

/-- when: o -/
theorem option_cases [Inhabited α] (o : Option α) : o = (none : Option α) ∨ o = some o.get! := by
  cases o <;> simp

/-- rarely when: o -/
theorem option_exists (o : Option α) : o = (none : Option α) ∨ ∃ x : α, o = some x := by
  cases o <;> simp

/-! ## Ints and nodes -/

/-- when: min a b -/
theorem min_int (a b : Int) : (a ≤ b → min a b = a) ∧ (b < a → min a b = b) := by omega

/-- when: max a b -/
theorem max_int (a b : Int) : (a ≤ b → max a b = b) ∧ (b < a → max a b = a) := by omega

/-- when: min i j -/
theorem min_node (i j : Fin n) :
    (number i ≤ number j → min i j = i) ∧ (¬number i ≤ number j → min i j = j) :=
  ite_value node_le

/-- when: max i j -/
theorem max_node (i j : Fin n) :
    (number i ≤ number j → max i j = j) ∧ (¬number i ≤ number j → max i j = i) :=
  ite_value node_le

/-- when: Int.fmod a b -/
theorem mod_range (a b : Int) : 0 < b → 0 ≤ Int.fmod a b ∧ Int.fmod a b < b :=
  fun h => ⟨Int.fmod_nonneg_of_pos a h, Int.fmod_lt_of_pos a h⟩

/-- when: Int.fmod a b -/
theorem mod_small (a b : Int) : 0 ≤ a → a < b → Int.fmod a b = a := Int.fmod_eq_of_lt

/-- when: Int.fmod a b -/
theorem mod_above (a b : Int) : b ≤ a → a < 2 * b → Int.fmod a b = a - b := fun _ _ => by
  rw [← mod_small (a - b) b (by omega) (by omega), Int.sub_fmod_right]

/-- when: Int.fmod a b -/
theorem mod_below (a b : Int) : a < 0 → 0 ≤ a + b → Int.fmod a b = a + b := fun _ _ => by
  rw [← mod_small (a + b) b (by omega) (by omega), Int.add_fmod_right]

/-- when: (n : Int) -/
theorem count_nonneg : 0 ≤ (n : Int) := Int.natCast_nonneg n

/-- when: number i -/
theorem number_range (i : Fin n) : 0 ≤ number i ∧ number i < (n : Int) :=
  ⟨Int.natCast_nonneg _, Int.ofNat_lt.2 i.isLt⟩

/-- when: i, (n : Int) -/
theorem count_of_node (i : Fin n) : 0 < (n : Int) := Int.natCast_pos.2 i.pos

/-- when: number i, number j -/
theorem number_inj (i j : Fin n) : number i = number j → i = j := fun h => Fin.ext (Int.ofNat_inj.1 h)

/-- when: (n : Int) -/
theorem count_pos [NeZero n] : 0 < (n : Int) := Int.natCast_pos.2 (Nat.pos_of_neZero n)

/-- rarely when: (n : Int) -/
theorem first_node : 0 < (n : Int) → ∃ i : Fin n, number i = 0 :=
  fun h => ⟨⟨0, Int.natCast_pos.1 h⟩, rfl⟩

/-- when: Py.get (List.finRange n) k -/
theorem node_at [NeZero n] (k : Int) :
    (0 ≤ k → k < (n : Int) → number (Py.get (List.finRange n) k) = k) ∧
      (k < 0 → 0 ≤ k + (n : Int) → number (Py.get (List.finRange n) k) = k + (n : Int)) := by
  have at_offset (h : Py.offset n k < n) : number (Py.get (List.finRange n) k) = Py.offset n k := by
    simp [Py.get, number, h]
  unfold Py.offset at at_offset
  omega

/-- when: i ∈ List.finRange n | i, List.finRange n -/
theorem mem_nodes (i : Fin n) : i ∈ List.finRange n := List.mem_finRange i

/-- when: x ∈ Py.range a b -/
theorem mem_range (a b x : Int) : x ∈ Py.range a b ↔ a ≤ x ∧ x < b := in_range

/-- rarely when: Py.range a b, x -/
theorem range_has (a b x : Int) : a ≤ x → x < b → x ∈ Py.range a b :=
  fun low high => in_range.2 ⟨low, high⟩

/-! ## Tables -/

/-- when: t.set i v -/
theorem table_set (t : Table n α) (i : Fin n) (v : α) : (t.set i v).get i = v := by simp

/-- when: (t.set i v).get j | t.set i v, t.get j -/
theorem table_other (t : Table n α) (i : Fin n) (v : α) (j : Fin n) :
    j = i ∨ (t.set i v).get j = t.get j :=
  (Classical.em _).imp_right Table.get_set_of_ne

/-- when: Same t u -/
theorem table_ext (t u : Table n α) : (∀ i : Fin n, t.get i = u.get i) → t = u := Table.ext

/-! ## Sets -/

/-- when: x ∈ (∅ : FinSet α) -/
theorem mem_empty (x : α) : x ∉ (∅ : FinSet α) := FinSet.not_mem_empty

/-- when: x ∈ ([] : List α) -/
theorem mem_nil (x : α) : x ∉ ([] : List α) := List.not_mem_nil

/-- when: x ∈ y :: xs | y :: xs, x ∈ xs -/
theorem mem_cons (y : α) (xs : List α) (x : α) : x ∈ y :: xs ↔ x = y ∨ x ∈ xs := List.mem_cons

/-- when: y :: xs -/
theorem mem_head (y : α) (xs : List α) : y ∈ y :: xs := .head _

/-- when: x ∈ s.toList | s.toList, x ∈ s -/
theorem mem_toList (s : FinSet α) (x : α) : x ∈ s.toList ↔ x ∈ s := .rfl

theorem extreme_of {r : α → α → Prop} {pick : α → α → α}
    (picks : ∀ a b, (pick a b = a ∨ pick a b = b) ∧ r (pick a b) a ∧ r (pick a b) b)
    (refl : ∀ a, r a a) (trans : ∀ a b c, r a b → r b c → r a c) (xs : List α) :
    ∀ a, ∀ x ∈ a :: xs, xs.foldl pick a ∈ a :: xs ∧ r (xs.foldl pick a) x := by
  induction xs with
  | nil => simp [refl]
  | cons b rest ih =>
    intro a x member
    obtain ⟨inside, best⟩ := ih (pick a b) _ (.head _)
    obtain ⟨either, left, right⟩ := picks a b
    constructor
    · rcases List.mem_cons.1 inside with same | later
      · rw [List.foldl_cons, same]; rcases either with h | h <;> simp [h]
      · exact .tail _ (.tail _ later)
    · rcases member with _ | ⟨_, _ | ⟨_, later⟩⟩
      · exact trans _ _ _ best left
      · exact trans _ _ _ best right
      · exact (ih _ x (.tail _ later)).2

theorem least_by [Min α] [Inhabited α] (key : α → Int)
    (picks : ∀ a b, (min a b = a ∨ min a b = b) ∧ key (min a b) ≤ key a ∧ key (min a b) ≤ key b) :
    ∀ (s : FinSet α), ∀ x ∈ s, s.least ∈ s ∧ key s.least ≤ key x
  | ⟨a :: xs, _⟩ =>
    extreme_of (r := (key · ≤ key ·)) picks (fun _ => Int.le_refl _) (fun _ _ _ => Int.le_trans) xs a
  | ⟨[], _⟩ => nofun

theorem greatest_by [Max α] [Inhabited α] (key : α → Int)
    (picks : ∀ a b, (max a b = a ∨ max a b = b) ∧ key a ≤ key (max a b) ∧ key b ≤ key (max a b)) :
    ∀ (s : FinSet α), ∀ x ∈ s, s.greatest ∈ s ∧ key x ≤ key s.greatest
  | ⟨a :: xs, _⟩ =>
    extreme_of (r := fun a b => key b ≤ key a) picks (fun _ => Int.le_refl _)
      (fun _ _ _ h k => Int.le_trans k h) xs a
  | ⟨[], _⟩ => nofun

/-- when: s.least, x ∈ s -/
theorem least_int (s : FinSet Int) (x : Int) : x ∈ s → s.least ∈ s ∧ s.least ≤ x :=
  least_by (fun a : Int => a) (by omega) s x

/-- when: s.greatest, x ∈ s -/
theorem greatest_int (s : FinSet Int) (x : Int) : x ∈ s → s.greatest ∈ s ∧ x ≤ s.greatest :=
  greatest_by (fun a : Int => a) (by omega) s x

theorem exists_greatest (s : FinSet α) (P : α → Prop) (key : α → Int) (x : α) :
    x ∈ s → P x → ∃ y, y ∈ s ∧ P y ∧ ∀ z, z ∈ s → P z → key z ≤ key y := by
  classical
  intro member holds
  have best (z : α) (inside : z ∈ s) (also : P z) :=
    greatest_int ((s.filter (P ·)).map key) (key z)
      (FinSet.mem_map.2 ⟨z, FinSet.mem_filter.2 ⟨inside, decide_eq_true also⟩, rfl⟩)
  obtain ⟨y, kept, same⟩ := FinSet.mem_map.1 (best x member holds).1
  have ⟨inside, also⟩ := FinSet.mem_filter.1 kept
  exact ⟨y, inside, of_decide_eq_true also, fun z h k => same ▸ (best z h k).2⟩

/-- when: s.least, i ∈ s -/
theorem least_node [NeZero n] (s : FinSet (Fin n)) (i : Fin n) :
    i ∈ s → s.least ∈ s ∧ number s.least ≤ number i := by
  refine least_by number (fun a b => ?_) s i
  by_cases h : number a ≤ number b
  · simp [(min_node a b).1 h, h]
  · simp [(min_node a b).2 h, Int.le_of_not_le h]

/-- when: s.greatest, i ∈ s -/
theorem greatest_node [NeZero n] (s : FinSet (Fin n)) (i : Fin n) :
    i ∈ s → s.greatest ∈ s ∧ number i ≤ number s.greatest := by
  refine greatest_by number (fun a b => ?_) s i
  by_cases h : number a ≤ number b
  · simp [(max_node a b).1 h, h]
  · simp [(max_node a b).2 h, Int.le_of_not_le h]

variable [DecidableEq α]

/-- when: x ∈ s.discard y | s.discard y, x ∈ s -/
theorem mem_discard (s : FinSet α) (y x : α) : x ∈ s.discard y ↔ x ∈ s ∧ x ≠ y := FinSet.mem_discard

/-- Stating it gives a hypothesis about all sets one more set to be about. -/
theorem not_mem_discard (s : FinSet α) (x : α) : x ∉ s.discard x := by simp

/-- when: x ∈ s ∩ t | s ∩ t, x ∈ s | s ∩ t, x ∈ t -/
theorem mem_inter (s t : FinSet α) (x : α) : x ∈ s ∩ t ↔ x ∈ s ∧ x ∈ t := FinSet.mem_inter

/-- when: x ∈ s \ t | s \ t, x ∈ s -/
theorem mem_sdiff (s t : FinSet α) (x : α) : x ∈ s \ t ↔ x ∈ s ∧ x ∉ t := FinSet.mem_sdiff

variable [Ord α]

/-- when: x ∈ s.add y | s.add y, x ∈ s -/
theorem mem_add (s : FinSet α) (y x : α) : x ∈ s.add y ↔ x = y ∨ x ∈ s := FinSet.mem_add

/-- when: s.add y -/
theorem mem_added (s : FinSet α) (y : α) : y ∈ s.add y := FinSet.mem_add.2 (.inl rfl)

/-- when: x ∈ s ∪ t | s ∪ t, x ∈ s | s ∪ t, x ∈ t -/
theorem mem_union (s t : FinSet α) (x : α) : x ∈ s ∪ t ↔ x ∈ s ∨ x ∈ t := FinSet.mem_union

/-- when: x ∈ FinSet.of xs | FinSet.of xs, x ∈ xs -/
theorem mem_of (xs : List α) (x : α) : x ∈ FinSet.of xs ↔ x ∈ xs := FinSet.mem_of

/-- rarely when: t ∈ s.powerset, x ∈ t -/
theorem mem_powerset (s t : FinSet α) (x : α) : t ∈ s.powerset → x ∈ t → x ∈ s := by
  rw [FinSet.powerset, FinSet.mem_of, ← FinSet.mem_toList (s := s)]
  induction s.toList generalizing t with
  | nil => simp +contextual
  | cons y rest ih =>
    simp only [List.foldr_cons, List.mem_append, List.mem_map, List.mem_cons]
    rintro (old | ⟨u, old, rfl⟩) member
    · exact .inr (ih t old member)
    · exact (FinSet.mem_add.1 member).imp_right (ih u old)

/-! ## Dicts -/

section
omit [DecidableEq α] [Ord α]
variable [DecidableEq κ]

theorem lookup_without (entries : List (κ × α)) {k j : κ} (other : j ≠ k) :
    (entries.filter (·.1 ≠ k)).lookup j = entries.lookup j := by
  induction entries with
  | nil => rfl
  | cons entry rest ih => grind

theorem lookup_insert (order : Ord (κ × α)) (entries : List (κ × α)) (k j : κ) (v : α)
    (fresh : ∀ entry ∈ entries, entry.1 ≠ k) :
    (insertSorted (k, v) entries).lookup j = if j = k then some v else entries.lookup j := by
  induction entries with
  | nil => grind [insertSorted]
  | cons entry rest ih => grind [insertSorted]

/-- when: (d.without k).get j | d.without k, d.get j -/
theorem get_without [Inhabited α] (d : Dict κ α) (k j : κ) : j = k ∨ (d.without k).get j = d.get j :=
  (Classical.em _).imp_right fun other =>
    congrArg (Option.getD · default) (lookup_without d.entries other)

variable [Ord κ]

theorem mem_keys {d : Dict κ α} {k : κ} : k ∈ d.keys ↔ ∃ entry ∈ d.entries, entry.1 = k :=
  FinSet.mem_of.trans List.mem_map

/-- when: (∅ : Dict κ α).keys -/
theorem keys_empty : (∅ : Dict κ α).keys = (∅ : FinSet κ) := rfl

/-- when: j ∈ (d.without k).keys | d.without k, j ∈ d.keys -/
theorem keys_without (d : Dict κ α) (k j : κ) : j ∈ (d.without k).keys ↔ j ∈ d.keys ∧ j ≠ k := by
  simp only [mem_keys, Dict.without, List.mem_filter, decide_eq_true_eq]
  exact ⟨fun ⟨e, ⟨a, b⟩, c⟩ => ⟨⟨e, a, c⟩, c ▸ b⟩, fun ⟨⟨e, a, c⟩, b⟩ => ⟨e, ⟨a, c ▸ b⟩, c⟩⟩

/-- when: j ∈ (d.set k v).keys | d.set k v, j ∈ d.keys -/
theorem keys_set (d : Dict κ α) (k : κ) (v : α) (j : κ) :
    j ∈ (d.set k v).keys ↔ j = k ∨ j ∈ d.keys := by
  have split : j ∈ (d.set k v).keys ↔ k = j ∨ j ∈ (d.without k).keys := by
    simp only [mem_keys, Dict.set, (@insertSorted_perm _ ⟨_⟩ _ _).mem_iff, List.mem_cons,
      exists_eq_or_imp]
  rw [split, keys_without, eq_comm]
  by_cases h : j = k <;> simp [h]

/-- when: d.set k v -/
theorem key_set (d : Dict κ α) (k : κ) (v : α) : k ∈ (d.set k v).keys := (keys_set ..).2 (.inl rfl)

theorem dict_get_set [Inhabited α] (d : Dict κ α) (k : κ) (v : α) (j : κ) :
    (d.set k v).get j = if j = k then v else (d.without k).get j := by
  rw [Dict.get, Dict.set, lookup_insert _ _ _ _ _ (by simp [Dict.without])]
  split <;> rfl

/-- when: d.set k v -/
theorem dict_set [Inhabited α] (d : Dict κ α) (k : κ) (v : α) : (d.set k v).get k = v :=
  (dict_get_set ..).trans (if_pos rfl)

/-- when: (d.set k v).get j | d.set k v, d.get j -/
theorem dict_other [Inhabited α] (d : Dict κ α) (k : κ) (v : α) (j : κ) :
    j = k ∨ (d.set k v).get j = d.get j :=
  (Classical.em _).imp_right fun other => by
    rw [dict_get_set, if_neg other, (get_without d k j).resolve_left other]

/-- when: Same d (∅ : Dict κ α) -/
theorem dict_empty (d : Dict κ α) : d = (∅ : Dict κ α) ∨ ∃ k : κ, k ∈ d.keys :=
  match d with
  | ⟨[]⟩ => .inl rfl
  | ⟨entry :: _⟩ => .inr ⟨entry.1, mem_keys.2 ⟨entry, .head _, rfl⟩⟩

/-- when: d.keys.size, (d.set k v).keys.size -/
theorem size_keys_set (d : Dict κ α) (k : κ) (v : α) :
    (d.set k v).keys.size = (d.keys.add k).size :=
  FinSet.size_eq_length (d.keys.add k).nodup fun j => (keys_set d k v j).trans FinSet.mem_add.symm

theorem keys_of {s : FinSet κ} {f : κ → α} {k : κ} {A : Prop} (h : k ∈ s ↔ A) :
    k ∈ (Dict.of s f).keys ↔ A := by
  simp [← h, Dict.keys, Dict.of]

omit [Ord κ] in
theorem get_of [Inhabited α] {s : FinSet κ} {f : κ → α} {k : κ} {A : Prop} (h : k ∈ s ↔ A) :
    A → (Dict.of s f).get k = f k := by
  rw [← h, ← FinSet.mem_toList, Dict.get, Dict.of]
  induction s.toList <;> grind

end

end Xval.Auto
