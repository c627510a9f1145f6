import Xval.Temporal
import Raymond.Generated.Claims
import Raymond.Invariant

/-!
# What each contract gives

Handlers finish, messages arrive, and an owner comes out of the critical section.
-/

namespace Raymond
open Xval

variable {p : Params} {s t : State p} {run : Run (machine p)} {i : Fin p.nodes}

theorem Step.assign_phase (step : Step s (.assign i) t) : t.phase i = .make_request := by
  cases step <;> simp

theorem Step.make_request_phase (step : Step s (.make_request i) t) : t.phase i = .ready := by
  cases step <;> simp

theorem Step.assign_exists (due : s.phase i = .assign) : ∃ t, Step s (.assign i) t := by
  by_cases grants : i ∈ s.owners ∧ s.mode i ≠ .in_cs ∧ s.queue i ≠ []
  · obtain ⟨owner, outside, waiting⟩ := grants
    obtain ⟨j, rest, queue⟩ := List.exists_cons_of_ne_nil waiting
    by_cases self : j = i
    · exact ⟨_, .enter i rest due owner outside (self ▸ queue)⟩
    · exact ⟨_, .pass i j rest due owner outside queue self⟩
  · exact ⟨_, .skip_assign i due grants⟩

theorem Step.make_request_exists (due : s.phase i = .make_request) :
    ∃ t, Step s (.make_request i) t := by
  by_cases asks : s.holder i ≠ i ∧ s.queue i ≠ [] ∧ s.asked i = false
  · exact ⟨_, .ask i due asks.1 asks.2.1 asks.2.2⟩
  · exact ⟨_, .skip_ask i due asks⟩

/-- A phase does not last if a weakly fair handler is enabled in it, and moves on to another. -/
theorem phase_passes {a : Action p} {now next : Phase} (fair : run.WeaklyFair a)
    (enabled : ∀ {s}, s.phase i = now → ∃ t, Step s a t)
    (moves : ∀ {s t}, Step s a t → t.phase i = next) (different : now ≠ next) :
    ¬run.Settles (·.phase i = now) := fun lasts =>
  have ⟨_, _, still, taken, _⟩ := lasts.takes fair fun _ _ due =>
    (enabled due).imp fun _ step =>
      ⟨step_iff.2 step, fun same => different (due.symm.trans (same ▸ moves step))⟩
  different (still.symm.trans (moves (step_iff.1 taken)))

theorem WeakFairness.assigns (fair : WeakFairness run) (i : Fin p.nodes) :
    ¬run.Settles (·.phase i = .assign) :=
  phase_passes (fair.1 i) Step.assign_exists Step.assign_phase nofun

theorem WeakFairness.makes_request (fair : WeakFairness run) (i : Fin p.nodes) :
    ¬run.Settles (·.phase i = .make_request) :=
  phase_passes (fair.2 i) Step.make_request_exists Step.make_request_phase nofun

/-- Each node is ready again and again. -/
theorem WeakFairness.gets_ready (fair : WeakFairness run) (i : Fin p.nodes) (k : Nat) :
    ∃ j, k ≤ j ∧ (run.state j).phase i = .ready := by
  have first : run.LeadsTo (·.phase i = .assign) (·.phase i = .make_request) :=
    .of_not_starved (fun _ _ _ _ _ step => by cases step_iff.1 step <;> grind) (fair.assigns i)
  have second : run.LeadsTo (·.phase i = .make_request) (·.phase i = .ready) :=
    .of_not_starved (fun _ _ _ _ _ step => by cases step_iff.1 step <;> grind)
      (fair.makes_request i)
  cases phase : (run.state k).phase i with
  | ready => exact ⟨k, Nat.le_refl k, phase⟩
  | assign => exact first.trans second k phase
  | make_request => exact second k phase

/-- A request on its way comes to stand in its destination's queue. -/
theorem ReliableDelivery.request_arrives (reliable : ReliableDelivery run) (r : Request p.nodes) :
    run.LeadsTo (fun s => r ∈ s.sent ∧ r ∉ s.received) (r.sender ∈ ·.queue r.destination) := by
  refine .of_not_starved (fun _ _ _ _ pending step => ?_) fun lasts =>
    Run.transient_iff.1 (reliable.1 r) (lasts.mono fun _ _ => by simp [unreceived])
  cases step_iff.1 step with
  | receive other => by_cases same : r = other <;> simp [same, pending]
  | ask => exact .inl ⟨FinSet.mem_add.2 (.inr pending.1), pending.2⟩
  | _ => exact .inl pending

/-- The node that the privilege flies to comes to own it. -/
theorem ReliableDelivery.privilege_arrives (reliable : ReliableDelivery run)
    (inv : (machine p).Invariant Inv) (source i : Fin p.nodes) :
    run.LeadsTo (·.flight = some ⟨source, i⟩) (i ∈ ·.owners) := by
  refine .of_not_starved (fun s _ _ reachable flying step => ?_) fun lasts =>
    Run.transient_iff.1 reliable.2 (lasts.mono fun _ _ flying => by simp [in_flight, flying])
  cases step_iff.1 step with
  | deliver _ _ same => cases flying.symm.trans same; exact .inr (FinSet.mem_add.2 (.inl rfl))
  | pass j _ _ _ owner => cases flying.symm.trans ((inv s reachable).owner_no_flight j owner)
  | _ => exact .inl flying

/-- An owner is later outside the critical section, and still the owner. -/
theorem FiniteCS.owner_leaves (finite : FiniteCS run) (i : Fin p.nodes) :
    run.LeadsTo (i ∈ ·.owners) (fun s => i ∈ s.owners ∧ s.mode i ≠ .in_cs) := by
  have leaves : run.LeadsTo (fun s => i ∈ s.owners ∧ s.mode i = .in_cs)
      (fun s => i ∈ s.owners ∧ s.mode i ≠ .in_cs) :=
    .of_not_starved (fun _ _ _ _ _ step => by cases step_iff.1 step <;> grind) fun lasts =>
      Run.transient_iff.1 (finite i) (lasts.mono fun _ _ inside => by simp [in_cs, inside.2])
  intro k owner
  by_cases inside : (run.state k).mode i = .in_cs
  · exact leaves k ⟨owner, inside⟩
  · exact ⟨k, Nat.le_refl k, owner, inside⟩

end Raymond
