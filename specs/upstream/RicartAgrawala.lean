import XvalAdapter
import Verification.DistributedRicartAgrawalaMutex
open XvalAdapter DistributedRicartAgrawalaMutex

/-! Upstream's `initial`, `Enabled` and `next`, in the terms of ricart_agrawala.py. Upstream has no
budget, so the adapter withholds `request` from a node that has used its own. -/

deriving instance DecidableEq for State

/-- `Finset.toList` cannot be run. Nothing here depends on the order. -/
def membersOf {α : Type} (s : Finset α) : List α := unsafe s.val.unquot

instance {α : Type} [ToData α] : ToData (Finset α) := ⟨fun s => unordered (membersOf s)⟩
instance : ToData (Request n) := ⟨fun r => record [("timestamp", data r.ts), ("owner", data r.owner)]⟩
instance : ToData NodeState := ⟨fun
  | .released => data "Released"
  | .wanted t => record [("type", data "Wanted"), ("timestamp", data t)]
  | .held t => record [("type", data "Held"), ("timestamp", data t)]⟩

def model (nodes : Nat) (budget : Option Nat) : Model :=
  let used (s : State nodes) (i : Fin nodes) := (membersOf s.requests).countP (·.owner == i)
  let events (s : State nodes) (j : Fin nodes) : List (Data × Event nodes) :=
    (if budget.all (used s j < ·) then [(call "request" [data j], .request j)] else []) ++
    (membersOf s.requests).flatMap fun r =>
      [(call "receive" [data r, data j], .receive r j), (call "reply" [data r, data j], .reply r j),
       (call "deliver" [data r, data j], .deliver r j), (call "enter" [data j, data r.ts], .enter j r.ts),
       (call "leave" [data j, data r.ts], .leave j r.ts)]
  let steps (s : State nodes) := ((List.finRange nodes).flatMap (events s)).filterMap fun (name, e) =>
    if Enabled s e then some (name, next s e) else none
  .ofSteps [initial] steps fun s => record [("mode", data s.mode), ("clock", data s.clock),
    ("requests", data s.requests), ("seen", data s.seen), ("replied", data s.replied),
    ("delivered", data s.delivered), ("used", data (used s))]
