import Xval.Temporal
import Raymond.Statements
import Raymond.Steps
import Raymond.Walk

/-!
# The contracts can be met, and none can be spared

Each run here takes a few steps and then idles forever, so its last state decides which contracts
it meets.
-/

namespace Raymond
open Xval

variable {p : Params} {s : State p} {run : Run (machine p)}

/-- No message is on its way. -/
abbrev Delivered (s : State p) : Prop := (∀ r ∈ s.sent, ¬unreceived s r) ∧ ¬in_flight s

/-- No handler is waiting to run. -/
abbrev Handled (s : State p) : Prop := ∀ i, s.phase i = .ready

/-- Nobody is in the critical section. -/
abbrev Vacant (s : State p) : Prop := ∀ i, ¬in_cs s i

theorem Delivered.reliableDelivery (h : Delivered s) (ends : run.EndsIn s) : ReliableDelivery run :=
  ⟨fun r => ends.transient_iff.2 fun pending => h.1 r pending.1 pending.2, ends.transient_iff.2 h.2⟩

theorem Handled.weakFairness (h : Handled s) (ends : run.EndsIn s) : WeakFairness run := by
  constructor <;> refine fun i => ends.weaklyFair (Machine.not_enabled ?_)
  · simp [machine, step, assign, h i]
  · simp [machine, step, make_request, h i]

theorem Vacant.finiteCS (h : Vacant s) (ends : run.EndsIn s) : FiniteCS run :=
  fun i => ends.transient_iff.2 (h i)

/-- Two nodes, of which node 0 has the privilege. -/
abbrev pair : Params :=
  { nodes := 2, toward := ⟨[0, 0], rfl⟩, budget := none, nodes_ne_zero := by decide }

theorem pair_is_a_tree : toward_is_a_tree pair := by decide +kernel

/-- Node 1 starves if the run stops after actions that leave it requesting. -/
theorem starves_after (actions : List (Action pair)) (P : State pair → Prop) [DecidablePred P]
    (h : ((machine pair).initial.any fun s =>
      ((machine pair).follow s actions).any fun t => P t ∧ t.mode 1 = .requesting) = true) :
    ∃ (run : Run (machine pair)) (s : State pair), run.EndsIn s ∧ P s ∧
      ¬∀ i, run.LeadsTo (Premise.starvation_freedom_under_liveness · i)
        (Goal.starvation_freedom_under_liveness · i) := by
  obtain ⟨s, reachable, holds, requesting⟩ := Machine.exists_reachable actions h
  obtain ⟨run, ends⟩ := Run.exists_endsIn reachable
  refine ⟨run, s, ends, holds, fun served => ends.not_leadsTo ?_ ?_ (served 1)⟩
  · simp [Premise.starvation_freedom_under_liveness, requesting]
  · simp [Goal.starvation_freedom_under_liveness, in_cs, requesting]

/-- Node 1's request never arrives. -/
theorem reliable_delivery_needed : Claim.reliable_delivery_needed :=
  have ⟨run, _, ends, ⟨handled, vacant⟩, starves⟩ :=
    starves_after [.request 1, .assign 1, .make_request 1] (fun s => Handled s ∧ Vacant s)
      (by decide +kernel)
  ⟨pair, pair_is_a_tree, run, Handled.weakFairness handled ends,
    Vacant.finiteCS vacant ends, starves⟩

/-- Node 1's handlers never run. -/
theorem weak_fairness_needed : Claim.weak_fairness_needed :=
  have ⟨run, _, ends, ⟨delivered, vacant⟩, starves⟩ :=
    starves_after [.request 1] (fun s => Delivered s ∧ Vacant s) (by decide +kernel)
  ⟨pair, pair_is_a_tree, run, Delivered.reliableDelivery delivered ends,
    Vacant.finiteCS vacant ends, starves⟩

/-- Node 0 enters, hears node 1's request, and never leaves. -/
theorem finite_cs_needed : Claim.finite_cs_needed :=
  have ⟨run, _, ends, ⟨delivered, handled⟩, starves⟩ :=
    starves_after
      [.request 0, .assign 0, .make_request 0, .request 1, .assign 1, .make_request 1,
        .receive ⟨1, 0, 0⟩, .assign 0, .make_request 0]
      (fun s => Delivered s ∧ Handled s) (by decide +kernel)
  ⟨pair, pair_is_a_tree, run, Delivered.reliableDelivery delivered ends,
    Handled.weakFairness handled ends, starves⟩

/-- The owner has this mode, phase and queue; the others rest, and no message has been sent. -/
structure Alone (owner : Fin p.nodes) (mode : Mode) (phase : Phase) (queue : List (Fin p.nodes))
    (s : State p) : Prop where
  owns : owner ∈ s.owners
  modes : ∀ i, s.mode i = if i = owner then mode else .idle
  phases : ∀ i, s.phase i = if i = owner then phase else .ready
  queue : s.queue owner = queue
  sent : s.sent = ∅
  flight : s.flight = none

namespace Alone

variable {owner : Fin p.nodes} {mode : Mode}

theorem request (fixed : p.toward owner = owner)
    (allowed : ∀ limit, p.budget = some limit → 0 < limit) :
    ∃ t, Step (initialState p) (.request owner) t ∧ Alone owner .requesting .assign [owner] t := by
  refine ⟨_, .request owner (Table.get_of ..) ?_ (Table.get_of ..), ?_⟩
  · cases budget : p.budget <;> simp [may_request, initialState, budget, allowed]
  · constructor <;> simp [initialState, fixed]

theorem enter (h : Alone owner .requesting .assign [owner] s) :
    ∃ t, Step s (.assign owner) t ∧ Alone owner .in_cs .make_request [] t :=
  ⟨_, .enter owner [] (by simp [h.phases]) h.owns (by simp [h.modes]) h.queue, h.owns,
    by simp +contextual [h.modes], by simp +contextual [h.phases], by simp, h.sent, h.flight⟩

theorem leave (h : Alone owner .in_cs .ready [] s) :
    ∃ t, Step s (.leave owner) t ∧ Alone owner .idle .assign [] t :=
  ⟨_, .leave owner (by simp [h.modes]) (by simp [h.phases]), h.owns,
    by simp +contextual [h.modes], by simp +contextual [h.phases], h.queue, h.sent, h.flight⟩

theorem skip_assign (h : Alone owner mode .assign [] s) :
    ∃ t, Step s (.assign owner) t ∧ Alone owner mode .make_request [] t :=
  ⟨_, .skip_assign owner (by simp [h.phases]) (·.2.2 h.queue), h.owns, h.modes,
    by simp +contextual [h.phases], h.queue, h.sent, h.flight⟩

theorem skip_ask (h : Alone owner mode .make_request [] s) :
    ∃ t, Step s (.make_request owner) t ∧ Alone owner mode .ready [] t :=
  ⟨_, .skip_ask owner (by simp [h.phases]) (·.2.1 h.queue), h.owns, h.modes,
    by simp +contextual [h.phases], h.queue, h.sent, h.flight⟩

end Alone

theorem Step.follow {t last : State p} {a : Action p} {actions : List (Action p)}
    (step : Step s a t) (rest : (machine p).follow t actions = some last) :
    (machine p).follow s (a :: actions) = some last :=
  Option.bind_eq_some_iff.2 ⟨t, step_iff.2 step, rest⟩

/-- The first owner enters and leaves, which takes no message. -/
theorem contracts_satisfiable : Claim.contracts_satisfiable := by
  intro p tree allowed
  obtain ⟨owner, fixed, -⟩ := toward_is_a_tree_iff.1 tree
  obtain ⟨_, requests, alone⟩ := Alone.request fixed allowed
  obtain ⟨_, enters, inside⟩ := alone.enter
  obtain ⟨_, settles, alone⟩ := inside.skip_ask
  obtain ⟨_, leaves, alone⟩ := alone.leave
  obtain ⟨_, keeps, alone⟩ := alone.skip_assign
  obtain ⟨last, rests, alone⟩ := alone.skip_ask
  obtain ⟨run, ends, k, rfl⟩ := Run.exists_through
    (.step (.step (.initial (initial_iff.2 rfl)) (step_iff.2 requests)) (step_iff.2 enters))
    (settles.follow <| leaves.follow <| keeps.follow <| rests.follow (actions := []) rfl)
  have delivered : Delivered last := by simp [Delivered, in_flight, alone.sent, alone.flight]
  have handled : Handled last := by simp [Handled, alone.phases]
  have vacant : Vacant last := by simp [Vacant, in_cs, alone.modes]
  exact ⟨run, delivered.reliableDelivery ends, handled.weakFairness ends, vacant.finiteCS ends,
    k, owner, by simp [in_cs, inside.modes]⟩

end Raymond
