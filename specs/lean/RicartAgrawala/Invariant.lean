import RicartAgrawala.Steps
import Xval.Temporal

/-!
# The inductive invariant

Its heart is `permission`: a request that `j` has replied to is earlier than `j`'s own. If `j` was
already waiting, it compared the two before it replied. If it made its request afterwards, its clock
had passed the other timestamp when that request arrived.
-/

namespace RicartAgrawala
open Xval

variable {p : Params} {s s' : State p} {a : Action p}

structure Inv (s : State p) : Prop where
  clock_nonneg : ∀ i, 0 ≤ s.clock i
  requested : ∀ i t, Active s i t → ⟨t, i⟩ ∈ s.requests
  stamped : ∀ r ∈ s.requests, 0 < r.timestamp ∧ r.timestamp ≤ s.clock r.owner
  seen : ∀ r j, (r, j) ∈ s.seen → r ∈ s.requests ∧ r.owner ≠ j ∧ r.timestamp < s.clock j
  replied : ∀ x ∈ s.replied, x ∈ s.seen
  delivered : ∀ x ∈ s.delivered, x ∈ s.replied
  permission : ∀ r j t, (r, j) ∈ s.replied → Active s j t → Earlier r ⟨t, j⟩
  granted : ∀ i t, s.mode i = .Held t → Granted s ⟨t, i⟩

theorem Inv.fresh : Inv (fresh p) := by
  constructor <;> simp [RicartAgrawala.fresh, Active]

/-- Each case proves anew only the clauses that read what the step changes. -/
theorem Inv.step (inv : Inv s) (h : Step s a s') : Inv s' := by
  cases h with
  | request =>
    exact { inv with
      clock_nonneg := by have := inv.clock_nonneg; grind
      requested := by have := inv.requested; grind
      stamped := by have := inv.stamped; have := inv.clock_nonneg; grind
      seen := by have := inv.seen; grind
      permission := fun r j t replied => by
        have := inv.permission r j t replied
        have := inv.seen r j (inv.replied _ replied)
        grind
      granted := fun i t holds => inv.granted i t (by grind) }
  | receive =>
    exact { inv with
      clock_nonneg := by have := inv.clock_nonneg; grind
      stamped := by have := inv.stamped; grind
      seen := by have := inv.seen; grind
      replied := fun x replied => FinSet.mem_add.2 (.inr (inv.replied x replied)) }
  | reply =>
    exact { inv with
      replied := by have := inv.replied; grind
      delivered := fun x delivered => FinSet.mem_add.2 (.inr (inv.delivered x delivered))
      permission := fun r j t => by have := inv.permission r j t; grind }
  | deliver =>
    exact { inv with
      delivered := by have := inv.delivered; grind
      granted := fun i t holds j peer => FinSet.mem_add.2 (.inr (inv.granted i t holds j peer)) }
  | enter | leave =>
    exact { inv with
      requested := fun i t active => inv.requested i t (by grind)
      permission := fun r j t replied active => inv.permission r j t replied (by grind)
      granted := fun i t => by have := inv.granted i t; grind }

theorem invariant : (machine p).Invariant Inv :=
  .induction (fun _ h => mem_initial.1 h ▸ .fresh) fun _ _ _ _ inv h => inv.step (.of_eq h)

/-- A held node has every other node's reply, so its request is the earliest. -/
theorem Inv.held_earlier (inv : Inv s) (holds : s.mode i = .Held t) (peer : j ≠ i)
    (active : Active s j u) : Earlier ⟨t, i⟩ ⟨u, j⟩ :=
  inv.permission _ j u (inv.delivered _ (inv.granted i t holds j peer)) active

end RicartAgrawala
