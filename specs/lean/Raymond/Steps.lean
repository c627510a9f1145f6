import Raymond.Generated.Model
import Xval.Lemmas

/-!
# The steps, case by case

The generated `step` is a program. `Step` is the same thing as a relation, with a constructor for
each branch, so that proofs take cases on it and never unfold generated code.
-/

namespace Raymond
open Xval

variable {p : Params} {s t : State p} {a : Action p}

inductive Step (s : State p) : Action p → State p → Prop
  | request (i) (idle : s.mode i = .idle) (allowed : may_request s i) (ready : s.phase i = .ready) :
    Step s (.request i) { s with
      mode := s.mode.set i .requesting
      queue := s.queue.set i (s.queue i ++ [i])
      phase := s.phase.set i .assign
      used := if p.budget ≠ none then s.used.set i (s.used i + 1) else s.used }
  | receive (r) (sent : r ∈ s.sent) (fresh : r ∉ s.received)
      (ready : s.phase r.destination = .ready) :
    Step s (.receive r) { s with
      queue := s.queue.set r.destination (s.queue r.destination ++ [r.sender])
      phase := s.phase.set r.destination .assign
      received := s.received.add r }
  | deliver (source i) (flying : s.flight = some ⟨source, i⟩) (ready : s.phase i = .ready) :
    Step s .deliver { s with
      holder := s.holder.set i i
      phase := s.phase.set i .assign
      owners := s.owners.add i
      flight := none }
  | leave (i) (inside : s.mode i = .in_cs) (ready : s.phase i = .ready) :
    Step s (.leave i) { s with mode := s.mode.set i .idle, phase := s.phase.set i .assign }
  /-- The owner is first in its own queue. -/
  | enter (i rest) (due : s.phase i = .assign) (owner : i ∈ s.owners) (outside : s.mode i ≠ .in_cs)
      (queue : s.queue i = i :: rest) :
    Step s (.assign i) { s with
      mode := s.mode.set i .in_cs
      holder := s.holder.set i i
      queue := s.queue.set i rest
      asked := s.asked.set i false
      phase := s.phase.set i .make_request }
  /-- A neighbour is first in the owner's queue. -/
  | pass (i j rest) (due : s.phase i = .assign) (owner : i ∈ s.owners) (outside : s.mode i ≠ .in_cs)
      (queue : s.queue i = j :: rest) (other : j ≠ i) :
    Step s (.assign i) { s with
      holder := s.holder.set i j
      queue := s.queue.set i rest
      asked := s.asked.set i false
      phase := s.phase.set i .make_request
      owners := s.owners.discard i
      flight := some ⟨i, j⟩
      privilege_sends := s.privilege_sends + 1 }
  | skip_assign (i) (due : s.phase i = .assign)
      (nothing : ¬(i ∈ s.owners ∧ s.mode i ≠ .in_cs ∧ s.queue i ≠ [])) :
    Step s (.assign i) { s with phase := s.phase.set i .make_request }
  | ask (i) (due : s.phase i = .make_request) (away : s.holder i ≠ i) (waiting : s.queue i ≠ [])
      (unasked : s.asked i = false) :
    Step s (.make_request i) { s with
      asked := s.asked.set i true
      phase := s.phase.set i .ready
      serial := s.serial.set i (s.serial i + 1)
      sent := s.sent.add ⟨i, s.holder i, s.serial i⟩
      request_sends := s.request_sends + 1 }
  | skip_ask (i) (due : s.phase i = .make_request)
      (nothing : ¬(s.holder i ≠ i ∧ s.queue i ≠ [] ∧ s.asked i = false)) :
    Step s (.make_request i) { s with phase := s.phase.set i .ready }

theorem Step.of_step (h : step s a = some t) : Step s a t := by
  cases a with
  | request i =>
    obtain ⟨⟨idle, allowed, ready⟩, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
    exact .request i idle allowed ready
  | receive r =>
    obtain ⟨pending, h⟩ := Option.ite_none_right_eq_some.1 h
    obtain ⟨ready, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
    obtain ⟨sent, fresh⟩ := FinSet.mem_sdiff.1 pending
    exact .receive r sent fresh ready
  | deliver =>
    obtain ⟨flying, h⟩ := Option.ite_none_right_eq_some.1 h
    obtain ⟨ready, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
    exact .deliver s.flight.get!.source _
      (Option.some_get! _ (Option.isSome_iff_ne_none.2 flying)).symm ready
  | leave i =>
    obtain ⟨⟨inside, ready⟩, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
    exact .leave i inside ready
  | assign i =>
    obtain ⟨due, h⟩ := Option.ite_none_right_eq_some.1 h
    split at h
    next serves =>
      obtain ⟨owner, outside, waiting⟩ := serves
      obtain ⟨j, rest, queue⟩ := List.exists_cons_of_ne_nil waiting
      simp only [queue, Py.get_zero, Py.drop_one, List.tail_cons] at h
      split at h <;> cases h
      next self => subst self; exact .enter j rest due owner outside queue
      next other => exact .pass i j rest due owner outside queue other
    next nothing => cases h; exact .skip_assign i due nothing
  | make_request i =>
    obtain ⟨due, h⟩ := Option.ite_none_right_eq_some.1 h
    split at h <;> cases h
    next asks => exact .ask i due asks.1 asks.2.1 (by simpa using asks.2.2)
    next nothing => exact .skip_ask i due (by simpa using nothing)

theorem Step.to_step (h : Step s a t) : step s a = some t := by
  cases h with
  | skip_assign i due nothing => exact (if_pos due).trans (if_neg nothing)
  | skip_ask i due nothing => exact (if_pos due).trans (if_neg (by simpa using nothing))
  | _ => simp [step, Raymond.request, Raymond.receive, Raymond.deliver, Raymond.leave, assign,
      make_request, *]

theorem step_iff : (machine p).step s a = some t ↔ Step s a t := ⟨.of_step, Step.to_step⟩

def initialState (p : Params) : State p where
  mode := .of fun _ => .idle
  holder := p.toward
  queue := .of fun _ => []
  asked := .of fun _ => false
  phase := .of fun _ => .ready
  serial := .of fun _ => 0
  owners := (FinSet.of (List.finRange p.nodes)).filter fun i => p.toward i = i
  flight := none
  sent := ∅
  received := ∅
  request_sends := 0
  privilege_sends := 0
  used := .of fun _ => 0

theorem initial_iff : s ∈ (machine p).initial ↔ s = initialState p := List.mem_singleton

end Raymond
