import XvalAdapter
import Verification.DistributedRaymondTreeMutex
open XvalAdapter DistributedRaymondTreeMutex

/-! Upstream's `initial`, `Enabled` and `next`, in the terms of raymond.py. Upstream has no budget,
so the adapter counts requests, and withholds `request` from a node that has used its own. -/

deriving instance DecidableEq for State

/-- `Finset.toList` cannot be run. Nothing here depends on the order. -/
def membersOf {α : Type} (s : Finset α) : List α := unsafe s.val.unquot

instance {α : Type} [ToData α] : ToData (Finset α) := ⟨fun s => unordered (membersOf s)⟩
instance : ToData (Request n) :=
  ⟨fun r => record [("sender", data r.sender), ("destination", data r.dest), ("serial", data r.serial)]⟩
instance : ToData Mode := ⟨fun | .idle => data "idle" | .requesting => data "requesting" | .inCS => data "in_cs"⟩
instance : ToData Phase := ⟨fun | .ready => data "ready" | .assign => data "assign" | .makeRequest => data "make_request"⟩

def model (nodes : Nat) (toward : List (Fin nodes)) (budget : Option Nat) : Model :=
  let everyone := List.finRange nodes
  let route (i : Fin nodes) := toward.getD i.val i
  let starts := (everyone.filter fun i => route i == i).map fun i => (initial i route, everyone.map fun _ => 0)
  let steps (state : State nodes × List Nat) :=
    let (s, used) := state
    let step (name : Data) (e : Event nodes) (after : List Nat := used) :=
      if Enabled s e then [(name, (next s e, after))] else []
    (membersOf s.sent).flatMap (fun r => step (call "receive" [data r]) (.receive r)) ++
    everyone.flatMap fun i =>
      (if budget.all (used.getD i.val 0 < ·) then
        step (call "request" [data i]) (.request i) (used.modify i.val (· + 1)) else []) ++
      step (call "leave" [data i]) (.leave i) ++ step (call "assign" [data i]) (.assign i) ++
      step (call "make_request" [data i]) (.makeRequest i) ++
      everyone.flatMap fun j => step (call "deliver") (.deliver i j)
  .ofSteps starts steps fun (s, used) => record [("mode", data s.mode), ("holder", data s.holder),
    ("queue", data s.queue), ("asked", data s.asked), ("phase", data s.phase), ("serial", data s.serial),
    ("flight", data (s.flight.map fun (i, j) => record [("source", data i), ("destination", data j)])),
    ("owners", data s.owners), ("sent", data s.sent), ("received", data s.received), ("used", data used),
    ("request_sends", data s.requestSends), ("privilege_sends", data s.privilegeSends)]
