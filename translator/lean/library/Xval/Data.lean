/-!
# Python's values

Sets, per-node tables and dicts are plain data in one canonical order, so `=` on them is Python's
`==` and the kernel can compute with them. Where Python would raise, these return `default`.
-/

namespace Xval

instance [Ord α] [Ord β] : Ord (α × β) := lexOrd

/-- `x` placed before the first element that is greater. -/
def insertSorted [Ord α] (x : α) : List α → List α
  | [] => [x]
  | y :: rest => if compare x y = .lt then x :: y :: rest else y :: insertSorted x rest

theorem insertSorted_perm [Ord α] (x : α) (xs : List α) : (insertSorted x xs).Perm (x :: xs) := by
  induction xs with
  | nil => exact .refl _
  | cons y rest ih =>
    unfold insertSorted
    split
    · exact .refl _
    · exact (ih.cons y).trans (.swap x y rest)

/-- A finite set. Its operations keep the elements in increasing order. -/
structure FinSet (α : Type) where
  toList : List α
  nodup : toList.Nodup

namespace FinSet

instance [DecidableEq α] : DecidableEq (FinSet α) := fun s t =>
  decidable_of_iff (s.toList = t.toList) (by cases s; cases t; simp)

instance [Ord α] : Ord (FinSet α) := ⟨fun s t => compare s.toList t.toList⟩
instance : EmptyCollection (FinSet α) := ⟨⟨[], .nil⟩⟩
instance : Inhabited (FinSet α) := ⟨∅⟩
instance : Membership α (FinSet α) := ⟨fun s x => x ∈ s.toList⟩
instance : HasSubset (FinSet α) := ⟨fun s t => ∀ x ∈ s, x ∈ t⟩

instance [DecidableEq α] (x : α) (s : FinSet α) : Decidable (x ∈ s) :=
  inferInstanceAs (Decidable (x ∈ s.toList))

instance (P : α → Prop) [DecidablePred P] (s : FinSet α) : Decidable (∀ x ∈ s, P x) :=
  inferInstanceAs (Decidable (∀ x ∈ s.toList, P x))

instance (P : α → Prop) [DecidablePred P] (s : FinSet α) : Decidable (∃ x ∈ s, P x) :=
  inferInstanceAs (Decidable (∃ x ∈ s.toList, P x))

instance [DecidableEq α] (s t : FinSet α) : Decidable (s ⊆ t) :=
  inferInstanceAs (Decidable (∀ x ∈ s, x ∈ t))

def size (s : FinSet α) : Int := s.toList.length

def filter (s : FinSet α) (keep : α → Bool) : FinSet α :=
  ⟨s.toList.filter keep, s.nodup.sublist List.filter_sublist⟩

def discard [DecidableEq α] (s : FinSet α) (x : α) : FinSet α := s.filter (· ≠ x)

instance [DecidableEq α] : Inter (FinSet α) := ⟨fun s t => s.filter (· ∈ t)⟩
instance [DecidableEq α] : SDiff (FinSet α) := ⟨fun s t => s.filter (· ∉ t)⟩

def add [DecidableEq α] [Ord α] (s : FinSet α) (x : α) : FinSet α :=
  if h : x ∈ s then s
  else ⟨insertSorted x s.toList,
    (insertSorted_perm x s.toList).nodup_iff.2 (List.nodup_cons.2 ⟨h, s.nodup⟩)⟩

def of [DecidableEq α] [Ord α] (xs : List α) : FinSet α := xs.foldr (fun x s => s.add x) ∅

instance [DecidableEq α] [Ord α] : Union (FinSet α) := ⟨fun s t => of (s.toList ++ t.toList)⟩

def map [DecidableEq β] [Ord β] (s : FinSet α) (f : α → β) : FinSet β := of (s.toList.map f)

def flatMap [DecidableEq β] [Ord β] (s : FinSet α) (f : α → FinSet β) : FinSet β :=
  of (s.toList.flatMap fun x => (f x).toList)

def powerset [DecidableEq α] [Ord α] (s : FinSet α) : FinSet (FinSet α) :=
  of (s.toList.foldr (fun x subsets => subsets ++ subsets.map (·.add x)) [∅])

def least [Min α] [Inhabited α] (s : FinSet α) : α := s.toList.min?.getD default

def greatest [Max α] [Inhabited α] (s : FinSet α) : α := s.toList.max?.getD default

end FinSet

/-- A value for each of `n` nodes. Write `table i` to read one. -/
structure Table (n : Nat) (α : Type) where
  toList : List α
  length_eq : toList.length = n

namespace Table

def get (table : Table n α) (i : Fin n) : α := table.toList[i.val]'(table.length_eq.symm ▸ i.isLt)

def set (table : Table n α) (i : Fin n) (value : α) : Table n α :=
  ⟨table.toList.set i.val value, by simp [table.length_eq]⟩

def of (value : Fin n → α) : Table n α := ⟨(List.finRange n).map value, by simp⟩

instance : CoeFun (Table n α) fun _ => Fin n → α := ⟨get⟩
instance [Inhabited α] : Inhabited (Table n α) := ⟨of fun _ => default⟩
instance [Ord α] : Ord (Table n α) := ⟨fun s t => compare s.toList t.toList⟩

instance [DecidableEq α] : DecidableEq (Table n α) := fun s t =>
  decidable_of_iff (s.toList = t.toList) (by cases s; cases t; simp)

attribute [coe] get

end Table

/-- A dict whose keys come and go. Its operations keep the entries in the order of their keys. -/
structure Dict (κ α : Type) where
  entries : List (κ × α)
  deriving DecidableEq, Ord

namespace Dict

instance : EmptyCollection (Dict κ α) := ⟨⟨[]⟩⟩
instance : Inhabited (Dict κ α) := ⟨∅⟩

def keys [DecidableEq κ] [Ord κ] (dict : Dict κ α) : FinSet κ := .of (dict.entries.map (·.1))

def get [DecidableEq κ] [Inhabited α] (dict : Dict κ α) (key : κ) : α :=
  (dict.entries.lookup key).getD default

def without [DecidableEq κ] (dict : Dict κ α) (key : κ) : Dict κ α :=
  ⟨dict.entries.filter (·.1 ≠ key)⟩

def set [DecidableEq κ] [Ord κ] (dict : Dict κ α) (key : κ) (value : α) : Dict κ α :=
  ⟨@insertSorted _ ⟨fun a b => compare a.1 b.1⟩ (key, value) (dict.without key).entries⟩

def ofList [DecidableEq κ] [Ord κ] (entries : List (κ × α)) : Dict κ α :=
  entries.foldl (fun dict (key, value) => dict.set key value) ∅

def of (keys : FinSet κ) (value : κ → α) : Dict κ α := ⟨keys.toList.map fun key => (key, value key)⟩

end Dict

/-! ## Lists, indexed as Python indexes them -/

namespace Py

/-- Where `index` falls in a list of this length, counting from the end if it is negative. -/
def offset (length : Nat) (index : Int) : Nat := (if index < 0 then index + length else index).toNat

def get [Inhabited α] (xs : List α) (index : Int) : α := xs[offset xs.length index]!

def set (xs : List α) (index : Int) (x : α) : List α := xs.set (offset xs.length index) x

/-- `xs[:index]` -/
def take (xs : List α) (index : Int) : List α := xs.take (offset xs.length index)

/-- `xs[index:]` -/
def drop (xs : List α) (index : Int) : List α := xs.drop (offset xs.length index)

def len (xs : List α) : Int := xs.length

def range (start stop : Int) : List Int :=
  (List.range (stop - start).toNat).map fun (k : Nat) => start + k

/-- A stable sort. -/
def sorted (xs : List α) (key : α → List Int) : List α :=
  xs.foldl (fun done x => @insertSorted _ ⟨fun a b => compare (key a) (key b)⟩ x done) []

end Py

end Xval
