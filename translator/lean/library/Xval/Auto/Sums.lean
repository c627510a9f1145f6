import Xval.Auto.Lists

/-! # Facts about sums -/

namespace Xval.Auto

variable {α : Type} {xs ys : List α} {f g : α → Int}

theorem sum_same {k : Int} : (∀ x, x ∈ xs → f x = k) → (xs.map f).sum = k * Py.len xs :=
  fun h => List.map_congr_left h ▸ sum_const

theorem sum_nonneg : (∀ x, x ∈ xs → 0 ≤ f x) → 0 ≤ (xs.map f).sum := by
  induction xs with
  | nil => exact fun _ => Int.le_refl 0
  | cons y rest ih =>
    exact fun h => Int.add_nonneg (h y (.head _)) (ih fun x later => h x (.tail _ later))

theorem sum_bound (y : α) : y ∈ xs → (∀ x, x ∈ xs → 0 ≤ f x) → f y ≤ (xs.map f).sum := by
  intro member h
  obtain ⟨early, late, rfl⟩ := List.append_of_mem member
  have := sum_nonneg (xs := early) (f := f) fun x inside => h x (by simp [inside])
  have := sum_nonneg (xs := late) (f := f) fun x inside => h x (by simp [inside])
  simp only [List.map_append, List.map_cons, List.sum_append, List.sum_cons]
  omega

theorem sum_append : ((xs ++ ys).map f).sum = (xs.map f).sum + (ys.map f).sum := by
  rw [List.map_append, List.sum_append]

theorem sum_tail [Inhabited α] {k : Int} : k = 1 → 0 < Py.len xs →
    (xs.map f).sum = f (Py.get xs 0) + ((Py.drop xs k).map f).sum := by
  intro one some
  subst one
  cases xs with
  | nil => simp [Py.len] at some
  | cons x rest => rw [get_head]; rfl

variable [DecidableEq α]

/-- What `x` adds to the sum. -/
def share (xs : List α) (f : α → Int) (x : α) : Int := if x ∈ xs then f x else 0

theorem share_eq {x : α} {A : Prop} (h : x ∈ xs ↔ A) :
    (A → share xs f x = f x) ∧ (¬A → share xs f x = 0) :=
  ite_value h

theorem share_without (i x : α) : share (xs.filter (· ≠ i)) f x = if x = i then 0 else share xs f x := by
  by_cases h : x = i <;> simp [share, h]

theorem sum_without (f : α → Int) (i : α) (nodup : xs.Nodup) :
    (xs.map f).sum = share xs f i + ((xs.filter (· ≠ i)).map f).sum := by
  induction xs with
  | nil => rfl
  | cons x rest ih => grind [share]

theorem sum_congr : xs.Nodup → ys.Nodup → (∀ x, share xs f x = share ys g x) →
    (xs.map f).sum = (ys.map g).sum := by
  intro left right same
  induction xs generalizing ys with
  | nil =>
    have zero := sum_same (xs := ys) (f := g) (k := 0) fun x h => by simpa [share, h] using (same x).symm
    simp [zero]
  | cons x rest ih =>
    have ⟨fresh, left⟩ := List.nodup_cons.1 left
    have others := ih left (nodup_filter (keep := (· ≠ x)) right) fun y => by
      rw [share_without, ← same y]
      by_cases h : y = x <;> simp [share, h, fresh]
    rw [sum_without g x right, ← same x, ← others]
    simp [share]

theorem sum_one (i : α) : xs.Nodup → ys.Nodup → (∀ x, x = i ∨ share xs f x = share ys g x) →
    (xs.map f).sum + share ys g i = (ys.map g).sum + share xs f i := by
  intro left right same
  have := sum_without f i left
  have := sum_without g i right
  have := sum_congr (f := f) (g := g) (nodup_filter (keep := (· ≠ i)) left)
    (nodup_filter (keep := (· ≠ i)) right) fun x => by
      rw [share_without, share_without]
      rcases same x with h | h <;> simp [h]
  omega

theorem sum_two (i j : α) : xs.Nodup → ys.Nodup → ¬j = i →
    (∀ x, x = i ∨ x = j ∨ share xs f x = share ys g x) →
    (xs.map f).sum + share ys g i + share ys g j = (ys.map g).sum + share xs f i + share xs f j := by
  intro left right other same
  have := sum_without f i left
  have := sum_without g i right
  have one := sum_one (f := f) (g := g) j (nodup_filter (keep := (· ≠ i)) left)
    (nodup_filter (keep := (· ≠ i)) right) fun x => by
      rw [share_without, share_without]
      rcases same x with h | h | h <;> simp [h]
  rw [share_without, share_without, if_neg other, if_neg other] at one
  omega

/-- when: a * b -/
theorem product (a b : Int) : a * b = b * a ∧ (a = 0 → a * b = 0) ∧ (a = 1 → a * b = b) :=
  ⟨Int.mul_comm a b, by simp +contextual, by simp +contextual⟩

end Xval.Auto
