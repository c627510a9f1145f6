import Raymond.Generated.Model
import Xval.Lemmas

/-!
# Following pointers

The spec's `walk` is a loop that gives up after a hop per node. Where the pointers form a tree it
never has to give up: a path down a falling rank repeats no node, so it is short enough.
-/

namespace Raymond
open Xval

variable {p : Params} {pointer : Table p.nodes (Fin p.nodes)} {root i j : Fin p.nodes}
  {path : List (Fin p.nodes)}

/-- The pointers form a tree: the root points at itself, and some rank falls along the others. -/
structure Rooted (pointer : Table p.nodes (Fin p.nodes)) (root : Fin p.nodes) : Prop where
  fixed : pointer root = root
  ranked : ∃ rank : Fin p.nodes → Nat, ∀ i, i ≠ root → rank (pointer i) < rank i

/-- `walk` as a recursion on the number of hops left. -/
private def trail (pointer : Table p.nodes (Fin p.nodes)) : Nat → Fin p.nodes → List (Fin p.nodes)
  | 0, i => [i]
  | hops + 1, i => if pointer i = i then [i] else i :: trail pointer hops (pointer i)

private theorem trail_fixed (fixed : pointer i = i) (hops : Nat) : trail pointer hops i = [i] := by
  cases hops <;> simp [trail, fixed]

private theorem walk_eq_trail : walk p pointer i = trail pointer p.nodes i := by
  have loop (hop : List (Fin p.nodes) → Fin p.nodes → List (Fin p.nodes))
      (hop_eq : ∀ done i turn, hop (done ++ [i]) turn =
        if pointer i = i then done ++ [i] else done ++ [i] ++ [pointer i])
      (turns : List (Fin p.nodes)) :
      ∀ done i, turns.foldl hop (done ++ [i]) = done ++ trail pointer turns.length i := by
    induction turns with
    | nil => exact fun _ _ => rfl
    | cons turn turns ih =>
      intro done i
      rw [List.foldl_cons, hop_eq]
      split <;> rw [ih]
      next fixed => simp only [trail_fixed fixed]
      next moves => simp [trail, moves]
  exact (loop _ (by simp) (List.finRange p.nodes) [] i).trans (by simp)

/-- The list holds the nodes from `i` to the root. -/
private inductive Path (pointer : Table p.nodes (Fin p.nodes)) (root : Fin p.nodes) :
    Fin p.nodes → List (Fin p.nodes) → Prop
  | stop : pointer root = root → Path pointer root root [root]
  | hop {i : Fin p.nodes} {path : List (Fin p.nodes)} :
    pointer i ≠ i → Path pointer root (pointer i) path → Path pointer root i (i :: path)

private theorem Path.trail_eq (h : Path pointer root i path) :
    ∀ hops, path.length ≤ hops → trail pointer hops i = path := by
  induction h with
  | stop fixed => exact fun hops _ => trail_fixed fixed hops
  | hop moves _ ih =>
    rintro (_ | hops) enough
    · cases enough
    · rw [trail, if_neg moves, ih hops (Nat.le_of_succ_le_succ enough)]

private theorem Path.unique {other} (h : Path pointer root i path)
    (h' : Path pointer root i other) : path = other :=
  (h.trail_eq _ (Nat.le_max_left _ other.length)).symm.trans (h'.trail_eq _ (Nat.le_max_right ..))

private theorem Path.ends (h : Path pointer root i path) : ∃ before, path = before ++ [root] := by
  induction h with
  | stop => exact ⟨[], rfl⟩
  | @hop i _ _ _ ih => exact ih.elim fun before ends => ⟨i :: before, congrArg _ ends⟩

/-- A trail is the path to its last node, if that points at itself. -/
private theorem trail_path (hops : Nat) (i : Fin p.nodes) :
    ∃ before last, trail pointer hops i = before ++ [last] ∧
      (pointer last = last → Path pointer last i (trail pointer hops i)) := by
  fun_induction trail pointer hops i with
  | case1 i => exact ⟨[], i, rfl, .stop⟩
  | case2 _ i => exact ⟨[], i, rfl, .stop⟩
  | case3 _ i moves ih =>
    obtain ⟨before, last, ends, path⟩ := ih
    exact ⟨i :: before, last, congrArg _ ends, fun fixed => .hop moves (path fixed)⟩

private theorem length_le_nodes (nodup : path.Nodup) : path.length ≤ p.nodes := by
  simpa using nodup.length_le_of_subset fun i _ => List.mem_finRange i

namespace Rooted

/-- What holds of the root, and of a node if of the one that it points at, holds of all. -/
theorem induction (tree : Rooted pointer root) {motive : Fin p.nodes → Prop} (base : motive root)
    (hop : ∀ i, i ≠ root → motive (pointer i) → motive i) (i : Fin p.nodes) : motive i := by
  obtain ⟨rank, falls⟩ := tree.ranked
  induction i using (measure rank).wf.induction with | _ i ih
  by_cases atRoot : i = root
  · exact atRoot ▸ base
  · exact hop i atRoot (ih _ (falls i atRoot))

theorem fixed_iff (tree : Rooted pointer root) : pointer i = i ↔ i = root := by
  obtain ⟨fixed, rank, falls⟩ := tree
  grind

private theorem simple_path (tree : Rooted pointer root) (i : Fin p.nodes) :
    Path pointer root i (walk p pointer i) ∧ (walk p pointer i).Nodup := by
  obtain ⟨rank, falls⟩ := tree.ranked
  obtain ⟨path, leads, nodup, -⟩ :
      ∃ path, Path pointer root i path ∧ path.Nodup ∧ ∀ j ∈ path, rank j ≤ rank i := by
    induction i using tree.induction with
    | base => exact ⟨[root], .stop tree.fixed, by simp, by simp⟩
    | hop i below ih =>
      obtain ⟨path, leads, nodup, lower⟩ := ih
      have := falls i below
      exact ⟨i :: path, .hop (mt tree.fixed_iff.1 below) leads, by grind, by grind⟩
  rw [walk_eq_trail, leads.trail_eq _ (length_le_nodes nodup)]
  exact ⟨leads, nodup⟩

theorem walk_root (tree : Rooted pointer root) : walk p pointer root = [root] :=
  walk_eq_trail.trans (trail_fixed tree.fixed _)

theorem walk_hop (tree : Rooted pointer root) (below : i ≠ root) :
    walk p pointer i = i :: walk p pointer (pointer i) :=
  (tree.simple_path i).1.unique (.hop (mt tree.fixed_iff.1 below) (tree.simple_path _).1)

theorem walk_last (tree : Rooted pointer root) : Py.get (walk p pointer i) (-1) = root := by
  obtain ⟨before, ends⟩ := (tree.simple_path i).1.ends
  rw [ends, Py.get_last]

theorem walk_nodup (tree : Rooted pointer root) : (walk p pointer i).Nodup := (tree.simple_path i).2

theorem walk_length_le (tree : Rooted pointer root) : (walk p pointer i).length ≤ p.nodes :=
  length_le_nodes tree.walk_nodup

/-- If every walk ends at the root, the length of the walk is a rank. -/
theorem of_walk_last (fixed : pointer root = root)
    (arrives : ∀ i, Py.get (walk p pointer i) (-1) = root) : Rooted pointer root := by
  have leads (i) : Path pointer root i (walk p pointer i) := by
    obtain ⟨before, last, ends, path⟩ := trail_path (pointer := pointer) p.nodes i
    obtain rfl : last = root := by simpa [walk_eq_trail, ends] using arrives i
    exact walk_eq_trail ▸ path fixed
  refine ⟨fixed, fun i => (walk p pointer i).length, fun i below => ?_⟩
  have moves : pointer i ≠ i := fun stays => below <| by
    simpa [walk_eq_trail, trail_fixed stays, Py.get, Py.offset] using arrives i
  simp [(leads i).unique (.hop moves (leads _))]

end Rooted

/-- The spec's assumption, without the loop. -/
theorem toward_is_a_tree_iff : toward_is_a_tree p ↔ ∃ owner, Rooted p.toward owner := by
  simp only [toward_is_a_tree, decide_eq_true_eq]
  exact exists_congr fun _ =>
    ⟨fun h => .of_walk_last h.1 h.2, fun tree => ⟨tree.fixed, fun _ => tree.walk_last⟩⟩

end Raymond
