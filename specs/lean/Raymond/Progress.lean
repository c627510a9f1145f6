import Raymond.Preservation
import Raymond.ProgressQueues

/-!
# Nobody starves

A stuck node never gets the privilege again, since it could then serve its queue. So its holder
stays the same, and is stuck too, or it would answer the node's request. But holder pointers lead
to the privilege, so no node is stuck, and every queue serves all of its entries.
-/

namespace Raymond
open Xval

variable {p : Params} {run : Run (machine p)} {i v : Fin p.nodes}

/-- The run meets the three contracts, on a machine that keeps the invariant. -/
structure Live (run : Run (machine p)) : Prop where
  inv : (machine p).Invariant Inv
  reliable : ReliableDelivery run
  fair : WeakFairness run
  finite : FiniteCS run

/-- Only a node that has the privilege, or gets it, changes its holder. -/
theorem Step.holder_eq {s t : State p} {a : Action p} (step : Step s a t) (away : ¬IsRoot s i) :
    t.holder i = s.holder i := by
  cases step with
  | deliver source j flying =>
    exact (Table.get_set ..).trans (if_neg fun same : i = j => away (.inr ⟨source, same ▸ flying⟩))
  | enter j _ _ owner | pass j _ _ _ owner =>
    exact (Table.get_set ..).trans (if_neg fun same : i = j => away (.inl (same ▸ owner)))
  | _ => rfl

namespace Live

variable (live : Live run)
include live

/-- A root comes to have the privilege while it is not using it. -/
theorem root_gets_free (i : Fin p.nodes) :
    run.LeadsTo (IsRoot · i) (fun s => i ∈ s.owners ∧ s.mode i ≠ .in_cs) := by
  rintro k (owner | ⟨source, flying⟩)
  · exact live.finite.owner_leaves i k owner
  · exact (live.reliable.privilege_arrives live.inv source i).trans
      (live.finite.owner_leaves i) k flying

/-- A holder that is not stuck answers a demand, whichever stage that has come to. -/
theorem demand_answered (moves : ¬Stuck run v) (other : i ≠ v) :
    run.LeadsTo (fun s => s.asked i ∧ s.holder i = v) (IsRoot · i) := by
  have answered : run.LeadsTo (i ∈ ·.queue v) (IsRoot · i) :=
    (entry_served live.inv live.fair moves).mono (fun _ _ => id) fun _ _ granted =>
      .inr ⟨v, (if_neg other).mp granted⟩
  rintro k ⟨asked, rfl⟩
  have inv := live.inv _ (run.reachable k)
  obtain ⟨r, sent, fresh, rfl⟩ | queued | flying := inv.demand i asked other.symm
  · rw [(inv.pending r sent fresh).2.2.1] at answered
    exact (live.reliable.request_arrives r).trans answered k ⟨sent, fresh⟩
  · exact answered k queued
  · exact ⟨k, Nat.le_refl k, .inr ⟨_, flying⟩⟩

theorem stuck_not_root (stuck : Stuck run i) :
    run.Settles fun s => s.queue i ≠ [] ∧ ¬IsRoot s i := by
  obtain ⟨k, blocked⟩ := stuck
  refine ⟨k, fun j later => ⟨(blocked j later).1, fun root => ?_⟩⟩
  obtain ⟨l, after, owner, outside⟩ := live.root_gets_free i j root
  obtain ⟨waiting, cannot⟩ := blocked l (Nat.le_trans later after)
  exact cannot ⟨owner, outside, waiting⟩

theorem stuck_holder (stuck : Stuck run i) :
    run.Settles fun s => ¬IsRoot s i ∧ Stuck run (s.holder i) := by
  obtain ⟨k, waits⟩ := live.stuck_not_root stuck
  have same (j) (later : k ≤ j) :
      ¬IsRoot (run.state j) i ∧ (run.state j).holder i = (run.state k).holder i :=
    run.stays_unless (P := fun s => ¬IsRoot s i ∧ s.holder i = (run.state k).holder i)
      (Q := (IsRoot · i))
      (fun _ _ t _ ⟨away, same⟩ step => (Classical.em (IsRoot t i)).symm.imp_left
        (⟨·, ((step_iff.1 step).holder_eq away).trans same⟩))
      ⟨(waits k (Nat.le_refl k)).2, rfl⟩ (fun j later => (waits j later).2) j later
  suffices Stuck run ((run.state k).holder i) from
    ⟨k, fun j later => ⟨(same j later).1, (same j later).2 ▸ this⟩⟩
  -- Once the node is ready it has asked, and a holder that moved would answer.
  obtain ⟨j, later, ready⟩ := live.fair.gets_ready i k
  obtain ⟨waiting, away⟩ := waits j later
  have inv := live.inv _ (run.reachable j)
  have other : (run.state j).holder i ≠ i := fun self => away (.inl ((inv.holder_self i).1 self))
  rw [← (same j later).2]
  refine Classical.byContradiction fun moves => ?_
  obtain ⟨l, after, root⟩ :=
    live.demand_answered moves other.symm j ⟨inv.has_asked i other waiting ready, rfl⟩
  exact (waits l (Nat.le_trans later after)).2 root

/-- At some moment every stuck node points at a stuck node of lower rank, so there is none. -/
theorem not_stuck (i : Fin p.nodes) : ¬Stuck run i := by
  obtain ⟨k, descends⟩ :
      run.Settles fun s => ∀ i, Stuck run i → ¬IsRoot s i ∧ Stuck run (s.holder i) := by
    refine .forall fun i => ?_
    by_cases stuck : Stuck run i
    · exact (live.stuck_holder stuck).mono fun _ _ holds _ => holds
    · exact ⟨0, fun _ _ => (absurd · stuck)⟩
  obtain ⟨rank, falls⟩ := (live.inv _ (run.reachable k)).routed
  induction i using (measure rank).wf.induction with | _ i ih
  intro stuck
  obtain ⟨away, next⟩ := descends k (Nat.le_refl k) i stuck
  exact ih _ (falls i away) next

/-- A requesting node stands in its own queue, and being served there is entering. -/
theorem enters (i : Fin p.nodes) : run.LeadsTo (·.mode i = .requesting) (·.mode i = .in_cs) :=
  (entry_served live.inv live.fair (live.not_stuck i)).mono
    (fun s reachable => ((live.inv s reachable).self_queued i).2) fun _ _ => (if_pos rfl).mp

end Live

theorem starvation_freedom_under_liveness : Claim.starvation_freedom_under_liveness := by
  intro p tree run reliable fair finite i
  simpa [Premise.starvation_freedom_under_liveness, Goal.starvation_freedom_under_liveness, in_cs]
    using Live.enters ⟨fun _ => Inv.of_reachable tree, reliable, fair, finite⟩ i

end Raymond
