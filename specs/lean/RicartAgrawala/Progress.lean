import RicartAgrawala.Invariant
import RicartAgrawala.Priority

/-!
# Every request enters

By induction on priority. Suppose that a request waits forever, although all earlier ones enter.
It reaches each peer. A peer with an earlier request enters and leaves, and from then on makes only
later requests, so it replies. The replies arrive, and then entering stays enabled.
-/

namespace RicartAgrawala
open Xval

variable {p : Params} {run : Run (machine p)} {s s' : State p} {a : Action p}
  {r : Request p.nodes} {i j : Fin p.nodes} {t : Int}

/-- Node `j` has seen `r`, and has no request that could come before it. -/
abbrev Yields (s : State p) (r : Request p.nodes) (j : Fin p.nodes) : Prop :=
  (r, j) ∈ s.seen ∧ ∀ u, Active s j u → Earlier r ⟨u, j⟩

/-! ## What single steps keep -/

theorem Step.keeps_seen (h : Step s a s') (seen : x ∈ s.seen) : x ∈ s'.seen := by
  cases h with
  | receive => exact FinSet.mem_add.2 (.inr seen)
  | _ => exact seen

theorem Step.keeps_replied (h : Step s a s') (replied : x ∈ s.replied) : x ∈ s'.replied := by
  cases h with
  | reply => exact FinSet.mem_add.2 (.inr replied)
  | _ => exact replied

theorem Step.keeps_delivered (h : Step s a s') (arrived : x ∈ s.delivered) : x ∈ s'.delivered := by
  cases h with
  | deliver => exact FinSet.mem_add.2 (.inr arrived)
  | _ => exact arrived

theorem Step.keeps_wanted (h : Step s a s') (waits : s.mode i = .Wanted t) :
    s'.mode i = .Wanted t ∨ s'.mode i = .Held t := by
  cases h with
  | request | enter | leave => grind
  | _ => exact .inl waits

theorem Step.keeps_held (h : Step s a s') (holds : s.mode i = .Held t) :
    s'.mode i = .Held t ∨ s'.mode i = .Released := by
  cases h with
  | request | enter | leave => grind
  | _ => exact .inl holds

/-- The clock of `j` has passed `r`, so a new request of `j` is later. -/
theorem Step.keeps_yields (h : Step s a s') (inv : Inv s) (yields : Yields s r j) :
    Yields s' r j := by
  refine ⟨h.keeps_seen yields.1, fun u => ?_⟩
  have later := yields.2 u
  have passed := (inv.seen r j yields.1).2.2
  clear yields
  cases h with
  | request | enter | leave => grind
  | _ => exact later

/-! ## The stages of a request that waits forever -/

theorem held_leadsTo_released (finite : FiniteCS run) :
    run.LeadsTo (·.mode i = .Held t) (·.mode i = .Released) :=
  .of_not_starved (fun _ _ _ _ holds h => (Step.of_eq h).keeps_held holds) fun stuck =>
    Run.transient_iff.1 (finite i) (stuck.mono fun _ _ holds => held_iff.2 ⟨t, holds⟩)

theorem settles_seen (delivery : ReliableDelivery run) (sent : run.Settles (r ∈ ·.requests))
    (peer : j ≠ r.owner) : run.Settles ((r, j) ∈ ·.seen) := by
  obtain ⟨k, sent, arrived⟩ := sent.outlasts ((reliableDelivery_iff.1 delivery).1 r j)
  exact ⟨k, run.stays (fun _ _ _ _ seen h => (Step.of_eq h).keeps_seen seen)
    (Decidable.byContradiction fun no => arrived ⟨sent, peer, no⟩)⟩

/-- A peer yields at once, or when it has left with its earlier request. -/
theorem settles_yields (finite : FiniteCS run) (seen : run.Settles ((r, j) ∈ ·.seen))
    (earlier_enter : ∀ u, 0 < u → Earlier ⟨u, j⟩ r →
      run.LeadsTo (·.mode j = .Wanted u) (·.mode j = .Held u)) :
    run.Settles (Yields · r j) := by
  suffices ∃ k, Yields (run.state k) r j from this.imp fun _ =>
    run.stays fun s _ _ reachable yields h =>
      (Step.of_eq h).keeps_yields (invariant s reachable) yields
  obtain ⟨k, seen⟩ := seen
  have inv := invariant _ (run.reachable k)
  have seen_now := seen k (Nat.le_refl k)
  by_cases rival : ∃ u, Active (run.state k) j u ∧ Earlier ⟨u, j⟩ r
  · obtain ⟨u, active, earlier⟩ := rival
    have enters := earlier_enter u (inv.stamped _ (inv.requested j u active)).1 earlier
    obtain ⟨l, later, released⟩ := active.elim
      (enters.trans (held_leadsTo_released finite) k) (held_leadsTo_released finite k)
    exact ⟨l, seen l later, fun _ => by simp [Active, released]⟩
  · refine ⟨k, seen_now, fun u active => ?_⟩
    obtain later | same | earlier := Earlier.trichotomy r ⟨u, j⟩
    · exact later
    · exact absurd (congrArg Request.owner same) (inv.seen r j seen_now).2.1
    · exact absurd ⟨u, active, earlier⟩ rival

/-- A peer that yields to a waiting request is not held, as it would need that node's reply. -/
theorem Inv.mayReply (inv : Inv s) (waits : s.mode i = .Wanted t) (yields : Yields s ⟨t, i⟩ j) :
    MayReply s ⟨t, i⟩ j :=
  match mode : s.mode j with
  | .Released => .inl mode
  | .Wanted u => .inr ⟨u, mode, yields.2 u (.inl mode)⟩
  | .Held u => absurd (inv.held_earlier mode (inv.seen _ j yields.1).2.1 (.inl waits))
      (yields.2 u (.inr mode)).asymm

theorem settles_replied (fair : WeakFairness run) (waits : run.Settles (·.mode i = .Wanted t))
    (yields : run.Settles (Yields · ⟨t, i⟩ j)) : run.Settles ((⟨t, i⟩, j) ∈ ·.replied) := by
  suffices ∃ k, (⟨t, i⟩, j) ∈ (run.state k).replied from this.imp fun _ =>
    run.stays fun _ _ _ _ replied h => (Step.of_eq h).keeps_replied replied
  refine Classical.byContradiction fun never => ?_
  have silent : run.Settles ((⟨t, i⟩, j) ∉ ·.replied) := ⟨0, fun k _ h => never ⟨k, h⟩⟩
  obtain ⟨k, -, -, takes, -⟩ := (silent.and (waits.and yields)).takes (fair.1 ⟨t, i⟩ j)
    fun s reachable ⟨new, waits, yields⟩ =>
      enabled_reply yields.1 new ((invariant s reachable).mayReply waits yields)
  exact never ⟨k + 1, (Step.of_eq takes).replied⟩

theorem settles_delivered (delivery : ReliableDelivery run)
    (replied : run.Settles ((r, j) ∈ ·.replied)) : run.Settles ((r, j) ∈ ·.delivered) := by
  obtain ⟨k, replied, arrived⟩ := replied.outlasts ((reliableDelivery_iff.1 delivery).2 r j)
  exact ⟨k, run.stays (fun _ _ _ _ delivered h => (Step.of_eq h).keeps_delivered delivered)
    (Decidable.byContradiction fun no => arrived ⟨replied, no⟩)⟩

theorem not_granted_forever (fair : WeakFairness run) (waits : run.Settles (·.mode i = .Wanted t)) :
    ¬run.Settles (Granted · ⟨t, i⟩) := fun granted => by
  obtain ⟨k, -, ⟨still, -⟩, takes, -⟩ := (waits.and granted).takes (fair.2 i t)
    fun _ _ ⟨waits, granted⟩ => enabled_enter waits granted
  exact nomatch still.symm.trans (Step.of_eq takes).entered

/-- Timestamps are positive, so there is no endless chain of ever earlier requests. -/
theorem wanted_leadsTo_held (delivery : ReliableDelivery run) (fair : WeakFairness run)
    (finite : FiniteCS run) (i : Fin p.nodes) (t : Int) :
    run.LeadsTo (·.mode i = .Wanted t) (·.mode i = .Held t) := by
  refine .of_not_starved (fun _ _ _ _ waits h => (Step.of_eq h).keeps_wanted waits) fun waits => ?_
  refine not_granted_forever fair waits (.forall fun j => ?_)
  by_cases peer : j = i
  · exact .of_invariant fun _ _ other => absurd peer other
  have sent := waits.mono fun s reachable waits =>
    (invariant s reachable).requested i t (.inl waits)
  have yields := settles_yields finite (settles_seen delivery sent peer)
    fun u _positive _earlier => wanted_leadsTo_held delivery fair finite j u
  exact (settles_delivered delivery (settles_replied fair waits yields)).mono fun _ _ h _ => h
termination_by (t.toNat, i.val)
decreasing_by
  simp only [Earlier] at _earlier
  simp only [Prod.lex_def]
  omega

/-! ## The claims -/

theorem request_eventually_enters : Claim.request_eventually_enters :=
  fun _ _ delivery fair finite i t => (wanted_leadsTo_held delivery fair finite i t).mono
    (fun _ _ premise => of_decide_eq_true premise.2) fun _ _ holds => decide_eq_true holds

theorem deadlock_freedom_minimal_request : Claim.deadlock_freedom_minimal_request :=
  fun _ _ delivery fair finite i t => (wanted_leadsTo_held delivery fair finite i t).mono
    (fun _ _ premise => (of_decide_eq_true premise.2).1) fun _ _ holds => decide_eq_true holds

theorem node_eventually_enters : Claim.node_eventually_enters := by
  intro _ _ delivery fair finite i k premise
  obtain ⟨t, waits⟩ := wanted_iff.1 premise
  obtain ⟨l, later, holds⟩ := wanted_leadsTo_held delivery fair finite i t k waits
  exact ⟨l, later, held_iff.2 ⟨t, holds⟩⟩

theorem deadlock_freedom : Claim.deadlock_freedom := by
  intro p run delivery fair finite k premise
  obtain ⟨i, waits⟩ := of_decide_eq_true premise
  obtain ⟨l, later, holds⟩ := node_eventually_enters p run delivery fair finite i k waits
  exact ⟨l, later, decide_eq_true ⟨i, holds⟩⟩

end RicartAgrawala
