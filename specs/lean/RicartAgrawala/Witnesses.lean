import RicartAgrawala.Invariant
import RicartAgrawala.Statements

/-!
# The contracts can be met, and each is needed

Every run here comes to rest, so its last state decides which contracts it meets.
-/

namespace RicartAgrawala
open Xval

variable {p : Params} {run : Run (machine p)} {s : State p} {i : Fin p.nodes}

/-! ## Runs at rest -/

/-- No message is on its way. -/
abbrev Drained (s : State p) : Prop :=
  (∀ r ∈ s.requests, ∀ j, j ≠ r.owner → (r, j) ∈ s.seen) ∧ ∀ x ∈ s.replied, x ∈ s.delivered

/-- No node can reply or enter. -/
abbrev Blocked (s : State p) : Prop :=
  (∀ x ∈ s.seen, x ∉ s.replied → ¬MayReply s x.1 x.2) ∧
  ∀ r ∈ s.requests, s.mode r.owner = .Wanted r.timestamp → ¬Granted s r

theorem reliableDelivery_iff_drained (ends : run.EndsIn s) : ReliableDelivery run ↔ Drained s := by
  simp only [reliableDelivery_iff, ends.transient_iff, not_and, Decidable.not_not]
  exact ⟨fun ⟨seen, delivered⟩ => ⟨fun r sent j => seen r j sent, fun (r, j) => delivered r j⟩,
    fun ⟨seen, delivered⟩ => ⟨fun r j sent => seen r sent j, fun r j => delivered (r, j)⟩⟩

theorem weakFairness_of_blocked (ends : run.EndsIn s) (inv : Inv s) (blocked : Blocked s) :
    WeakFairness run := by
  refine ⟨fun r j => ends.weaklyFair ?_, fun i t => ends.weaklyFair ?_⟩ <;> intro ⟨_, h, _⟩
  · cases Step.of_eq h with
    | reply seen new may => exact blocked.1 _ seen new may
  · cases Step.of_eq h with
    | enter waits granted => exact blocked.2 _ (inv.requested i t (.inl waits)) waits granted

theorem finiteCS_of_none_held (ends : run.EndsIn s) (free : ∀ i, ¬held s i) : FiniteCS run :=
  fun i => ends.transient_iff.2 (free i)

/-! ## Without fairness, or with an endless critical section -/

theorem starves (ends : run.EndsIn s) (waits : s.mode i = .Wanted t) :
    ¬run.LeadsTo (fun s => t ∈ active s i ∧ Premise.request_eventually_enters s i t)
      (Goal.request_eventually_enters · i t) :=
  ends.not_leadsTo ⟨mem_active.2 (.inl waits), decide_eq_true waits⟩
    fun holds => nomatch waits.symm.trans (of_decide_eq_true holds)

/-- A node on its own requests, and never takes the step that enters. -/
theorem weak_fairness_needed : Claim.weak_fairness_needed := by
  let p : Params := { nodes := 1, budget := none }
  let node : Fin p.nodes := (0 : Fin 1)
  obtain ⟨s, reachable, drained, free, waits⟩ : ∃ s, (machine p).Reachable s ∧
      Drained s ∧ (∀ i, ¬held s i) ∧ s.mode node = .Wanted 1 :=
    Machine.exists_reachable [.request node] (by decide +kernel)
  obtain ⟨run, ends⟩ := Run.exists_endsIn reachable
  exact ⟨p, run, (reliableDelivery_iff_drained ends).2 drained, finiteCS_of_none_held ends free,
    fun enters => starves ends waits (enters node 1)⟩

/-- One node enters and stays, and so defers the other's request forever. -/
theorem finite_cs_needed : Claim.finite_cs_needed := by
  let p : Params := { nodes := 2, budget := none }
  let a : Fin p.nodes := (0 : Fin 2)
  let b : Fin p.nodes := (1 : Fin 2)
  obtain ⟨s, reachable, drained, blocked, waits⟩ : ∃ s, (machine p).Reachable s ∧
      Drained s ∧ Blocked s ∧ s.mode b = .Wanted 3 :=
    Machine.exists_reachable
      [.request a, .receive ⟨1, a⟩ b, .reply ⟨1, a⟩ b, .deliver ⟨1, a⟩ b, .enter a 1,
        .request b, .receive ⟨3, b⟩ a]
      (by decide +kernel)
  obtain ⟨run, ends⟩ := Run.exists_endsIn reachable
  exact ⟨p, run, (reliableDelivery_iff_drained ends).2 drained,
    weakFairness_of_blocked ends (invariant s reachable) blocked,
    fun enters => starves ends waits (enters b 3)⟩

/-! ## One request, on any number of nodes -/

/-- Node `i` waits with the only request ever made, and each peer that saw it has answered. -/
structure Alone (s : State p) (i : Fin p.nodes) : Prop where
  reachable : (machine p).Reachable s
  mode : ∀ j, s.mode j = if j = i then .Wanted 1 else .Released
  requests : ∀ r, r ∈ s.requests ↔ r = ⟨1, i⟩
  replied : s.replied = s.seen
  delivered : s.delivered = s.seen

theorem Alone.waits (alone : Alone s i) : s.mode i = .Wanted 1 := (alone.mode i).trans (if_pos rfl)

theorem Alone.none_held (alone : Alone s i) (j : Fin p.nodes) : ¬held s j := by
  rw [held_iff, alone.mode]
  split <;> simp

theorem first_request (allowed : ∀ limit, p.budget = some limit → 0 < limit) (i : Fin p.nodes) :
    ∃ s, Step (fresh p) (.request i) s ∧ Alone s i ∧ s.seen = ∅ :=
  have h := Step.request (s := fresh p) (i := i) (Table.get_of ..) (may_request_fresh allowed)
  ⟨_, h, ⟨.step (.initial (mem_initial.2 rfl)) h.eq, by simp [fresh], by simp [fresh], rfl, rfl⟩,
    rfl⟩

theorem withheld_run : Claim.withheld_run := by
  intro p two allowed i
  obtain ⟨s, first, alone, unseen⟩ := first_request allowed i
  obtain ⟨j, peer⟩ : ∃ j, j ≠ i :=
    if zero : i.val = 0 then ⟨⟨1, two⟩, Fin.ne_of_val_ne (by simp [zero])⟩
    else ⟨⟨0, i.pos⟩, Fin.ne_of_val_ne (Ne.symm zero)⟩
  have lost : (⟨1, i⟩, j) ∉ s.seen := unseen ▸ FinSet.not_mem_empty
  let run : Run (machine p) := {
    state := fun | 0 => fresh p | _ + 1 => s
    starts := mem_initial.2 rfl
    steps := fun | 0 => .inr ⟨_, first.eq⟩ | _ + 1 => .inl rfl }
  have idles : ∀ k, 1 ≤ k → run.state k = s := fun | _ + 1, _ => rfl
  have ends : run.EndsIn s := ⟨1, idles⟩
  have blocked : Blocked s := by
    refine ⟨fun _ seen new => absurd (alone.replied ▸ seen) new, fun r sent _ granted => ?_⟩
    cases (alone.requests r).1 sent
    exact lost (alone.delivered ▸ granted j peer)
  refine ⟨run, first.eq, idles, weakFairness_of_blocked ends (invariant s alone.reachable) blocked,
    finiteCS_of_none_held ends alone.none_held, fun delivery => ?_,
    fun k later => idles k later ▸ wanted_iff.2 ⟨1, alone.waits⟩, fun k => ?_⟩
  · obtain ⟨seen, -⟩ := (reliableDelivery_iff_drained ends).1 delivery
    exact lost (seen _ ((alone.requests _).2 rfl) j peer)
  · cases k with
    | zero => exact fun j => show ¬held (fresh p) j by simp [held_iff, fresh]
    | succ => exact alone.none_held

/-- The peers receive and answer, one after another. -/
theorem Alone.answered (alone : Alone s i) (peers : List (Fin p.nodes)) :
    ∃ s, Alone s i ∧ ∀ j ∈ peers, j ≠ i → (⟨1, i⟩, j) ∈ s.seen := by
  induction peers with
  | nil => exact ⟨s, alone, nofun⟩
  | cons j rest ih =>
    obtain ⟨s, alone, others⟩ := ih
    by_cases done : j ≠ i → (⟨1, i⟩, j) ∈ s.seen
    · exact ⟨s, alone, List.forall_mem_cons.2 ⟨done, others⟩⟩
    obtain ⟨peer, new⟩ := Classical.not_imp.1 done
    have added {set : FinSet (Request p.nodes × Fin p.nodes)} : (⟨1, i⟩, j) ∈ set.add (⟨1, i⟩, j) :=
      FinSet.mem_add.2 (.inl rfl)
    have received := alone.reachable.step (Step.receive ((alone.requests _).2 rfl) peer new).eq
    have replied := received.step <| Step.eq <|
      .reply added (show _ ∉ s.replied from alone.replied ▸ new)
        (.inl ((alone.mode j).trans (if_neg peer)))
    have delivered := replied.step <| Step.eq <|
      .deliver added (show _ ∉ s.delivered from alone.delivered ▸ new)
    exact ⟨_, ⟨delivered, alone.mode, alone.requests, by simp only [alone.replied],
        by simp only [alone.delivered]⟩,
      List.forall_mem_cons.2
        ⟨fun _ => added, fun k listed peer => FinSet.mem_add.2 (.inr (others k listed peer))⟩⟩

/-- One node requests, collects every reply, enters and leaves. -/
theorem contracts_satisfiable : Claim.contracts_satisfiable := by
  intro p one allowed
  let i : Fin p.nodes := ⟨0, one⟩
  obtain ⟨_, -, alone, -⟩ := first_request allowed i
  obtain ⟨s, alone, seen⟩ := alone.answered (List.finRange p.nodes)
  replace seen j := seen j (List.mem_finRange j)
  have enters := Step.enter alone.waits fun j peer => alone.delivered ▸ seen j peer
  have leaves := Step.leave enters.entered
  have inside := alone.reachable.step enters.eq
  obtain ⟨run, ends, k, there⟩ := Run.exists_through (actions := [.leave i 1]) inside
    (Option.bind_eq_some_iff.2 ⟨_, leaves.eq, rfl⟩)
  have released (j) : ((s.mode.set i (.Held 1)).set i .Released) j = .Released := by
    simp +contextual [alone.mode]
  refine ⟨run, (reliableDelivery_iff_drained ends).2 ⟨fun r sent => ?_, fun x replied => ?_⟩,
    weakFairness_of_blocked ends (invariant _ (inside.step leaves.eq))
      ⟨fun x seen new => absurd (show x ∈ s.replied from alone.replied ▸ seen) new,
        fun r _ waits => nomatch (released r.owner).symm.trans waits⟩,
    finiteCS_of_none_held ends fun j holds => ?_,
    k, i, there ▸ held_iff.2 ⟨1, enters.entered⟩⟩
  · exact (alone.requests r).1 sent ▸ seen
  · exact (alone.replied.trans alone.delivered.symm ▸ replied : x ∈ s.delivered)
  · obtain ⟨_, holds⟩ := held_iff.1 holds
    exact nomatch (released j).symm.trans holds

end RicartAgrawala
