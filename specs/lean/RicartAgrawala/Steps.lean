import RicartAgrawala.Generated.Claims
import Xval.Lemmas

/-!
# The steps as a relation

The generated model is a program. This module says what it computes in propositions, which the
other modules reason with.
-/

namespace RicartAgrawala
open Xval

variable {p : Params} {s s' : State p} {a : Action p} {r : Request p.nodes} {i j : Fin p.nodes}
  {t : Int}

/-- Priority: the smaller timestamp wins, and then the smaller node. -/
abbrev Earlier (a b : Request n) : Prop :=
  a.timestamp < b.timestamp ∨ a.timestamp = b.timestamp ∧ a.owner < b.owner

/-- Node `i` waits for the critical section, or is in it, with timestamp `t`. -/
abbrev Active (s : State p) (i : Fin p.nodes) (t : Int) : Prop :=
  s.mode i = .Wanted t ∨ s.mode i = .Held t

/-- Node `j` has no reason to defer its reply to `r`. -/
abbrev MayReply (s : State p) (r : Request p.nodes) (j : Fin p.nodes) : Prop :=
  s.mode j = .Released ∨ ∃ t, s.mode j = .Wanted t ∧ Earlier r ⟨t, j⟩

/-- Every other node's reply to `r` has arrived. -/
abbrev Granted (s : State p) (r : Request p.nodes) : Prop :=
  ∀ j, j ≠ r.owner → (r, j) ∈ s.delivered

theorem request_less_iff {a b : Request p.nodes} : request_less p a b ↔ Earlier a b :=
  decide_eq_true_iff

theorem has_every_reply_iff : has_every_reply s r ↔ Granted s r := decide_eq_true_iff

theorem mem_active : t ∈ active s i ↔ Active s i t := by
  unfold active Active
  cases s.mode i <;> simp [Mode.isReleased, Mode.timestamp, eq_comm]

theorem wanted_iff : wanted s i ↔ ∃ t, s.mode i = .Wanted t := by
  unfold wanted
  cases s.mode i <;> simp [Mode.isWanted]

theorem held_iff : held s i ↔ ∃ t, s.mode i = .Held t := by
  unfold held
  cases s.mode i <;> simp [Mode.isHeld]

theorem isReleased_iff {mode : Mode} : mode.isReleased ↔ mode = .Released := by
  cases mode <;> simp [Mode.isReleased]

theorem mayReply_iff : MayReply s r j ↔
    (s.mode j).isReleased ∨ (s.mode j).isWanted ∧ request_less p r ⟨(s.mode j).timestamp, j⟩ := by
  unfold MayReply
  cases s.mode j <;> simp [Mode.isReleased, Mode.isWanted, Mode.timestamp, request_less_iff]

instance : Decidable (MayReply s r j) := decidable_of_iff _ mayReply_iff.symm

/-- The one initial state. -/
def fresh (p : Params) : State p where
  mode := .of fun _ => .Released
  clock := .of fun _ => 0
  requests := ∅
  seen := ∅
  replied := ∅
  delivered := ∅
  used := .of fun _ => 0

theorem mem_initial : s ∈ (machine p).initial ↔ s = fresh p := List.mem_singleton

theorem may_request_fresh (allowed : ∀ limit, p.budget = some limit → 0 < limit) :
    may_request (fresh p) i := by
  cases budget : p.budget with
  | none => simp [may_request, budget]
  | some limit => simpa [may_request, budget, fresh] using allowed limit budget

/-- When each action is enabled, and what it does. -/
inductive Step (s : State p) : Action p → State p → Prop
  | request {i : _} (released : s.mode i = .Released) (allowed : may_request s i) :
    Step s (.request i) { s with
      mode := s.mode.set i (.Wanted (s.clock i + 1))
      clock := s.clock.set i (s.clock i + 1)
      requests := s.requests.add ⟨s.clock i + 1, i⟩
      used := if p.budget ≠ none then s.used.set i (s.used i + 1) else s.used }
  | receive {r j : _} (sent : r ∈ s.requests) (peer : j ≠ r.owner) (new : (r, j) ∉ s.seen) :
    Step s (.receive r j) { s with
      clock := s.clock.set j (max (s.clock j) r.timestamp + 1)
      seen := s.seen.add (r, j) }
  | reply {r j : _} (seen : (r, j) ∈ s.seen) (new : (r, j) ∉ s.replied) (may : MayReply s r j) :
    Step s (.reply r j) { s with replied := s.replied.add (r, j) }
  | deliver {r j : _} (replied : (r, j) ∈ s.replied) (new : (r, j) ∉ s.delivered) :
    Step s (.deliver r j) { s with delivered := s.delivered.add (r, j) }
  | enter {i t : _} (waits : s.mode i = .Wanted t) (granted : Granted s ⟨t, i⟩) :
    Step s (.enter i t) { s with mode := s.mode.set i (.Held t) }
  | leave {i t : _} (holds : s.mode i = .Held t) :
    Step s (.leave i t) { s with mode := s.mode.set i .Released }

theorem Step.of_eq (h : (machine p).step s a = some s') : Step s a s' := by
  cases a <;>
    simp only [machine, step, RicartAgrawala.request, RicartAgrawala.receive, RicartAgrawala.reply,
      RicartAgrawala.deliver, RicartAgrawala.enter, RicartAgrawala.leave, FinSet.mem_sdiff,
      Option.ite_none_right_eq_some, Option.some.injEq] at h
  case request => exact h.2 ▸ .request (isReleased_iff.1 h.1.1) h.1.2
  case receive => exact h.2.2 ▸ .receive h.1 h.2.1.1 h.2.1.2
  case reply => exact h.2.2 ▸ .reply h.1.1 h.1.2 (mayReply_iff.2 h.2.1)
  case deliver => exact h.2 ▸ .deliver h.1.1 h.1.2
  case enter => exact h.2.2 ▸ .enter h.2.1.1 (has_every_reply_iff.1 h.2.1.2)
  case leave => exact h.2.2 ▸ .leave h.2.1

theorem Step.eq (h : Step s a s') : (machine p).step s a = some s' := by
  cases h with
  | request released allowed => exact if_pos ⟨isReleased_iff.2 released, allowed⟩
  | receive sent peer new => exact (if_pos sent).trans (if_pos ⟨peer, new⟩)
  | reply seen new may =>
    exact (if_pos (FinSet.mem_sdiff.2 ⟨seen, new⟩)).trans (if_pos (mayReply_iff.1 may))
  | deliver replied new => exact if_pos (FinSet.mem_sdiff.2 ⟨replied, new⟩)
  | enter waits granted =>
    exact (if_pos (mem_active.2 (.inl waits))).trans (if_pos ⟨waits, has_every_reply_iff.2 granted⟩)
  | leave holds => exact (if_pos (mem_active.2 (.inr holds))).trans (if_pos holds)

/-! ## What the contracts speak of -/

theorem Step.replied (h : Step s (.reply r j) s') : (r, j) ∈ s'.replied := by
  cases h
  simp

theorem Step.entered (h : Step s (.enter i t) s') : s'.mode i = .Held t := by
  cases h
  simp

theorem enabled_reply (seen : (r, j) ∈ s.seen) (new : (r, j) ∉ s.replied) (may : MayReply s r j) :
    (machine p).Enabled (.reply r j) s :=
  have h := Step.reply seen new may
  ⟨_, h.eq, fun same => new (same ▸ h.replied)⟩

theorem enabled_enter (waits : s.mode i = .Wanted t) (granted : Granted s ⟨t, i⟩) :
    (machine p).Enabled (.enter i t) s :=
  have h := Step.enter waits granted
  ⟨_, h.eq, fun same => nomatch waits.symm.trans (same ▸ h.entered : s.mode i = .Held t)⟩

theorem reliableDelivery_iff {run : Run (machine p)} : ReliableDelivery run ↔
    (∀ r j, run.Transient fun s => r ∈ s.requests ∧ j ≠ r.owner ∧ (r, j) ∉ s.seen) ∧
    ∀ r j, run.Transient fun s => (r, j) ∈ s.replied ∧ (r, j) ∉ s.delivered := by
  simp only [ReliableDelivery, unseen, undelivered, decide_eq_true_eq]

end RicartAgrawala
