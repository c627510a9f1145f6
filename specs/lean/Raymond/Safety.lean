import Raymond.Preservation
import Raymond.Statements
import Xval.Temporal

/-!
# The safety claims

Each follows from the invariant. The work is to pass from the spec's counts and walks to the
memberships and ranks that the invariant speaks of.
-/

namespace Raymond
open Xval

variable {p : Params} {s : State p} {i u v : Fin p.nodes}

/-! ## The privilege -/

theorem Conserved.counts_one (h : Conserved s) : Holds.privilege_conservation_invariant s := by
  obtain ⟨root, owner | ⟨source, flying⟩⟩ := h.has_root
  · have one : s.owners.size = 1 :=
      FinSet.size_eq_one fun i => ⟨fun other => h.owner_unique i root other owner, (· ▸ owner)⟩
    simp [Holds.privilege_conservation_invariant, one, h.owner_no_flight root owner]
  · have zero : s.owners.size = 0 :=
      FinSet.size_eq_zero fun i owner => by simp [h.owner_no_flight i owner] at flying
    simp [Holds.privilege_conservation_invariant, zero, flying]

theorem privilege_conservation_invariant : Claim.privilege_conservation_invariant :=
  fun _ tree _ reachable => (Inv.of_reachable tree reachable).toConserved.counts_one

theorem in_cs_is_owner : Claim.in_cs_is_owner := fun _ tree _ reachable => by
  simpa [Holds.in_cs_is_owner, in_cs] using (Inv.of_reachable tree reachable).in_cs_owner

theorem Conserved.exclusive (h : Conserved s) : Holds.mutual_exclusion_safety s := by
  simp only [Holds.mutual_exclusion_safety, in_cs, decide_eq_true_eq]
  exact fun i first j second => h.owner_unique i j (h.in_cs_owner i first) (h.in_cs_owner j second)

theorem mutual_exclusion_safety : Claim.mutual_exclusion_safety :=
  fun _ tree _ reachable => (Inv.of_reachable tree reachable).toConserved.exclusive

theorem Conserved.of_reachable {owner : Fin p.nodes} (reachable : (ownedBy p owner).Reachable s) :
    Conserved s := by
  induction reachable with
  | initial start =>
    obtain ⟨first, usual, rfl⟩ := List.mem_map.1 start
    obtain rfl := initial_iff.1 usual
    refine ⟨⟨owner, .inl ?_⟩, ?_, ?_, ?_⟩ <;> simp +contextual [initialState]
  | step _ step ih => exact ih.step (.of_step step)

theorem privilege_conservation_for_any_pointers : Claim.privilege_conservation_for_any_pointers :=
  fun _ _ _ reachable => (Conserved.of_reachable reachable).counts_one

theorem mutual_exclusion_for_any_pointers : Claim.mutual_exclusion_for_any_pointers :=
  fun _ _ _ reachable => (Conserved.of_reachable reachable).exclusive

/-! ## The pointers -/

theorem adjacent_iff : adjacent p u v ↔ Edge p u v := decide_eq_true_iff

/-- Queue entries and flights lie along holder pointers, and those follow the tree. -/
theorem edge_locality : Claim.edge_locality := by
  intro p tree s reachable
  have h := Inv.of_reachable tree reachable
  have edge {u v} (other : u ≠ v) (points : s.holder u = v) : Edge p u v :=
    points ▸ h.holder_edge u (points ▸ other.symm)
  simp only [Holds.edge_locality, adjacent_iff, decide_eq_true_eq]
  refine ⟨h.sent_edge, ?_, fun v u queued => ?_, fun u => ?_⟩
  · match flying : s.flight with
    | none => exact .inl rfl
    | some ⟨v, u⟩ =>
      obtain ⟨other, -, points⟩ := h.flying u v flying
      exact .inr ⟨other.symm, (edge other points).2.symm⟩
  · exact Decidable.or_iff_not_imp_left.2 fun other => edge other (h.queued u v queued other).2.1
  · exact Decidable.or_iff_not_imp_left.2 (h.holder_edge u)

theorem is_root_iff : is_root s i ↔ IsRoot s i := by
  rcases flying : s.flight with _ | ⟨source, destination⟩ <;> simp [is_root, IsRoot, flying]

/-- With the root's own pointer ignored, the holder pointers form a tree. -/
theorem Inv.path_to_root (h : Inv s) (i : Fin p.nodes) :
    is_root s (Py.get (path_to_root s i) (-1)) ∧ (path_to_root s i).Nodup ∧
      (path_to_root s i).length ≤ p.nodes := by
  obtain ⟨root, isRoot⟩ := h.has_root
  obtain ⟨rank, falls⟩ := h.routed
  have tree : Rooted (.of fun i => if is_root s i then i else s.holder i) root := by
    refine ⟨by simp [is_root_iff.2 isRoot], rank, fun i other => ?_⟩
    have below : ¬IsRoot s i := fun also => other (h.root_unique also isRoot)
    simpa [mt is_root_iff.1 below] using falls i below
  exact ⟨is_root_iff.2 ((tree.walk_last (i := i)).symm ▸ isRoot), tree.walk_nodup,
    tree.walk_length_le⟩

theorem holder_graph_acyclicity : Claim.holder_graph_acyclicity := by
  intro p tree s reachable i
  obtain ⟨arrives, nodup, -⟩ := (Inv.of_reachable tree reachable).path_to_root i
  exact decide_eq_true ⟨arrives, FinSet.size_of nodup⟩

theorem effective_holder_termination : Claim.effective_holder_termination := by
  intro p tree s reachable i
  obtain ⟨arrives, -, short⟩ := (Inv.of_reachable tree reachable).path_to_root i
  exact decide_eq_true ⟨arrives, by rw [Py.len_eq]; omega⟩

/-- Node 0 has sent the privilege to node 1, which still points at 0. -/
theorem raw_holder_two_cycle_reachable : Claim.raw_holder_two_cycle_reachable :=
  ⟨{ nodes := 2, toward := ⟨[0, 0], rfl⟩, budget := none, nodes_ne_zero := by decide },
    by decide +kernel,
    Machine.exists_reachable
      [.request (1 : Fin 2), .assign (1 : Fin 2), .make_request (1 : Fin 2),
        .receive (⟨1, 0, 0⟩ : Request 2), .assign (0 : Fin 2)]
      (by decide +kernel)⟩

/-! ## The requests -/

theorem queue_nodup_preservation : Claim.queue_nodup_preservation :=
  fun _ tree _ reachable i =>
    decide_eq_true (FinSet.size_of ((Inv.of_reachable tree reachable).nodup i))

/-- A request from `u` is on its way to `v`. -/
def Travelling (s : State p) (u v : Fin p.nodes) : Prop :=
  ∃ r, r ∈ s.sent ∧ r ∉ s.received ∧ r.sender = u ∧ r.destination = v

open Classical in
/-- No stage holds a demand twice, so the count is of the stages that hold it. -/
theorem Balanced.demand_eq_stages (h : Balanced s) :
    Raymond.demand s u v = (if Travelling s u v then 1 else 0) + (if u ∈ s.queue v then 1 else 0) +
      (if s.flight = some ⟨v, u⟩ then 1 else 0) := by
  simp only [Raymond.demand]
  congr 2
  · split
    next travelling =>
      obtain ⟨r, sent, fresh, rfl, rfl⟩ := travelling
      refine FinSet.size_eq_one (y := r) fun r' => ⟨?_, by simp +contextual [sent, fresh]⟩
      simp only [FinSet.mem_filter, FinSet.mem_sdiff, decide_eq_true_eq]
      exact fun ⟨⟨sent', fresh'⟩, same, _⟩ => h.pending_unique r' r sent' fresh' sent fresh same
    next absent => exact FinSet.size_eq_zero (by simpa [Travelling] using absent)
  · have count : ((s.queue v).filter (· = u)).length = if u ∈ s.queue v then 1 else 0 :=
      List.count_eq_length_filter.symm.trans (h.nodup v).count
    rw [Py.len_eq, count]
    split <;> rfl

/-- The stages exclude each other, and one holds the demand just if the node has asked there. -/
theorem Balanced.demand_eq (h : Balanced s) (other : u ≠ v) :
    Raymond.demand s u v = if s.asked u ∧ s.holder u = v then 1 else 0 := by
  rw [h.demand_eq_stages]
  by_cases travelling : Travelling s u v
  · rw [if_pos travelling]
    obtain ⟨r, sent, fresh, rfl, rfl⟩ := travelling
    simp [h.pending r sent fresh]
  by_cases queued : u ∈ s.queue v
  · simp [travelling, queued, h.queued u v queued other]
  by_cases flying : s.flight = some ⟨v, u⟩
  · simp [travelling, queued, flying, h.flying u v flying]
  have unasked : ¬(s.asked u ∧ s.holder u = v) := by
    rintro ⟨asked, rfl⟩
    obtain ⟨r, sent, fresh, rfl⟩ :=
      (h.demand u asked other.symm).resolve_right (·.elim queued flying)
    exact travelling ⟨r, sent, fresh, rfl, (h.pending r sent fresh).2.2.1.symm⟩
  simp only [travelling, queued, flying, unasked, if_false, Int.add_zero]

theorem request_balance : Claim.request_balance := by
  intro p tree s reachable u v
  have h := Inv.of_reachable tree reachable
  by_cases same : u = v
  · simp [Holds.request_balance, same, h.self_queued]
  · simp [Holds.request_balance, same, h.demand_eq same]

theorem credit_routing : Claim.credit_routing := by
  intro p tree s reachable u v
  simp only [Holds.credit_routing, decide_eq_true_eq, Decidable.or_iff_not_imp_left]
  intro other elsewhere
  simp [(Inv.of_reachable tree reachable).demand_eq other, elsewhere]

end Raymond
