import Raymond.TreesGraph
import Raymond.Walk

/-! # Every tree, with any owner, is an instance of the spec -/

namespace Raymond
open Xval

theorem tree_initialization_exists : Claim.tree_initialization_exists := by
  intro n g connected acyclic owner budget
  obtain ⟨pointer, rank, fixed, falls, edges⟩ := Graph.exists_orientation connected acyclic owner
  have fixed : Table.of pointer owner = owner := (Table.get_of ..).trans fixed
  refine ⟨.of pointer, toward_is_a_tree_iff.2 ⟨owner, fixed, rank, ?_⟩, fixed, fun u v => ?_⟩
  · simpa using falls
  · simp [adjacent, ← edges, Graph.ofPointers]

/-! The hypotheses can be met, and they do exclude a cycle. -/

/-- The graph with every edge. -/
private def complete (n : Nat) : Graph n := ⟨(· ≠ ·), Ne.symm, fun _ different => different rfl⟩

example : (complete 2).Connected := fun u v =>
  if same : u = v then ⟨[u], same ▸ .single u⟩ else ⟨[u, v], .cons same (.single v)⟩

example : (complete 2).Acyclic := fun ⟨_, _, _, _, nodup, long, _⟩ =>
  absurd (Nat.le_trans long (nodup.length_le_of_subset fun i _ => List.mem_finRange i)) (by decide)

example : ¬(complete 3).Acyclic := fun acyclic =>
  have walk : (complete 3).Walk 0 [0, 1, 2] 2 :=
    .cons (v := 1) nofun (.cons (v := 2) nofun (.single 2))
  acyclic ⟨_, _, _, walk, by decide, by decide, nofun⟩

end Raymond
