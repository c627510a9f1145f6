import Raymond.Isolated
import Raymond.Statements

/-! # The pointers take a shortest way to the first owner -/

namespace Raymond
open Xval

variable {p : Params} {g : Graph p.nodes} {owner u : Fin p.nodes}

theorem Rooted.walk_in_graph (tree : Rooted p.toward owner)
    (edges : ∀ u v, Edge p u v ↔ g.Adjacent u v) (u : Fin p.nodes) :
    g.Walk u (walk p p.toward u) owner := by
  induction u using tree.induction with
  | base => rw [tree.walk_root]; exact .single owner
  | hop i below ih =>
    rw [tree.walk_hop below]
    exact .cons ((edges _ _).1 ⟨Ne.symm (mt tree.fixed_iff.1 below), .inl rfl⟩) ih

/-- An edge changes the number of hops to the owner by one, so no walk gets there sooner. -/
theorem Rooted.walk_shortest (tree : Rooted p.toward owner)
    (edges : ∀ u v, Edge p u v ↔ g.Adjacent u v) {path : List (Fin p.nodes)}
    (other : g.Walk u path owner) : (walk p p.toward u).length ≤ path.length := by
  induction other with
  | single u => rw [tree.walk_root]; exact Nat.le_refl _
  | @cons u v path last edge _ ih =>
    have nearer := ih tree
    have hop {i j} (different : i ≠ j) (points : p.toward i = j) :
        (walk p p.toward i).length = (walk p p.toward j).length + 1 := by
      have below : i ≠ last := fun same => different ((tree.fixed_iff.2 same).symm.trans points)
      rw [tree.walk_hop below, points, List.length_cons]
    rw [List.length_cons]
    obtain ⟨different, points | points⟩ := (edges u v).2 edge
    · have := hop different points; omega
    · have := hop (Ne.symm different) points; omega

theorem isolated_cost_is_graph_distance : Claim.isolated_cost_is_graph_distance := by
  intro p isTree g same owner u fixed s reachable inside
  obtain ⟨root, tree⟩ := toward_is_a_tree_iff.1 isTree
  obtain rfl : owner = root := tree.fixed_iff.1 fixed
  have edges (u v) : Edge p u v ↔ g.Adjacent u v :=
    (show adjacent p u v ↔ Edge p u v from decide_eq_true_iff).symm.trans (same u v)
  have cost := isolated_request_message_bound p isTree u s reachable
  obtain ⟨equal, hops⟩ := (of_decide_eq_true cost).resolve_left (not_not_intro inside)
  have nonempty : 0 < (walk p p.toward u).length := by
    by_cases atRoot : u = owner
    · rw [atRoot, tree.walk_root]; exact Nat.succ_pos _
    · rw [tree.walk_hop atRoot]; exact Nat.succ_pos _
  have hops : s.privilege_sends = ((walk p p.toward u).length : Int) - 1 := hops
  refine ⟨(walk p p.toward u).length - 1, ⟨⟨_, tree.walk_in_graph edges u, by omega⟩, ?_⟩,
    by omega, by omega⟩
  intro path other
  have := tree.walk_shortest edges other
  omega

end Raymond
