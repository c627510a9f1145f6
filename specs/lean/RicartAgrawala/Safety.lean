import RicartAgrawala.Invariant
import RicartAgrawala.Priority

/-! # The safety claims, read off the invariant -/

namespace RicartAgrawala
open Xval

variable {p : Params} {s s' : State p} {a : Action p}

theorem Step.clock_le (h : Step s a s') (j : Fin p.nodes) : s.clock j ≤ s'.clock j := by
  cases h with
  | request | receive => grind
  | _ => exact Int.le_refl _

theorem Step.request_clock (h : Step s (.request j) s') : s'.clock j = s.clock j + 1 := by
  cases h
  grind

theorem Step.receive_clock (h : Step s (.receive r j) s') :
    s'.clock j = max (s.clock j) r.timestamp + 1 := by
  cases h
  grind

theorem lamport_clock_condition : Claim.lamport_clock_condition := fun _ s _ _ _ takes =>
  decide_eq_true fun j =>
    ⟨(Step.of_eq takes.1).clock_le j,
      (Decidable.not_or_of_imp fun h => (Step.of_eq h).request_clock).symm,
      fun r _ h => (Step.of_eq (s := s) (a := .receive r j) h).receive_clock⟩

theorem permission_order : Claim.permission_order := fun _ => invariant.mono fun _ inv =>
  decide_eq_true fun (r, j) replied t active =>
    request_less_iff.2 (inv.permission r j t replied (mem_active.1 active))

theorem reachable_invariant : Claim.reachable_invariant := by
  intro p s reachable
  have inv := invariant s reachable
  refine decide_eq_true ⟨fun i t active => ?_, inv.delivered, inv.replied,
    fun (r, j) => inv.seen r j, permission_order p s reachable,
    fun i t _ holds => has_every_reply_iff.2 (inv.granted i t holds)⟩
  have requested := inv.requested i t (mem_active.1 active)
  exact ⟨requested, (inv.stamped _ requested).2⟩

/-- Of two held nodes, each would have the earlier request. -/
theorem mutual_exclusion_safety : Claim.mutual_exclusion_safety := by
  refine fun _ => invariant.mono fun s inv => decide_eq_true fun i first j second => ?_
  obtain ⟨t, first⟩ := held_iff.1 first
  obtain ⟨u, second⟩ := held_iff.1 second
  refine Decidable.byContradiction fun different => ?_
  exact (inv.held_earlier second different (.inr first)).asymm
    (inv.held_earlier first (Ne.symm different) (.inr second))

theorem reply_deferral_until_release : Claim.reply_deferral_until_release := fun _ =>
  invariant.mono fun _ inv => decide_eq_true fun ⟨(r, j), replied, t, active, later⟩ =>
    (inv.permission r j t replied (mem_active.1 active)).asymm (request_less_iff.1 later)

theorem historical_request_clock : Claim.historical_request_clock := fun _ =>
  invariant.mono fun _ inv => decide_eq_true fun r requested => (inv.stamped r requested).2

theorem Inv.next_is_new (inv : Inv s) (i : Fin p.nodes) : ⟨s.clock i + 1, i⟩ ∉ s.requests :=
  fun requested => Int.lt_irrefl (s.clock i) (inv.stamped _ requested).2

theorem fresh_request_unique : Claim.fresh_request_unique := fun _ =>
  invariant.mono fun _ inv i => decide_eq_true (inv.next_is_new i)

theorem no_stale_reply_for_fresh_request : Claim.no_stale_reply_for_fresh_request := by
  refine fun _ => invariant.mono fun s inv i j => ?_
  have unanswered : (⟨s.clock i + 1, i⟩, j) ∉ s.replied :=
    fun replied => inv.next_is_new i (inv.seen _ j (inv.replied _ replied)).1
  exact decide_eq_true ⟨unanswered, mt (inv.delivered _) unanswered⟩

end RicartAgrawala
