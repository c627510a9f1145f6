import XvalAdapter
open XvalAdapter

/-! Ricart–Agrawala by hand, with functions and unordered lists where the spec has dicts and sets. -/

inductive Mode
  | released | wanted (t : Nat) | held (t : Nat)
  deriving DecidableEq

abbrev Request (n : Nat) := Nat × Fin n

structure State (n : Nat) where
  mode : Fin n → Mode := fun _ => .released
  clock : Fin n → Nat := fun _ => 0
  requests : List (Request n) := []
  seen : List (Request n × Fin n) := []
  replied : List (Request n × Fin n) := []
  delivered : List (Request n × Fin n) := []
  deriving DecidableEq

def put (f : Fin n → α) (i : Fin n) (x : α) : Fin n → α := fun j => if j = i then x else f j

def mayReply (r : Request n) (j : Fin n) : Mode → Bool
  | .released => true
  | .wanted t => r.1 < t || (r.1 = t && r.2 < j)
  | .held _ => false

def used (s : State n) (i : Fin n) : Nat := s.requests.countP (·.2 = i)

def request (r : Request n) : Data := record [("timestamp", data r.1), ("owner", data r.2)]

def clientSteps (budget : Option Nat) (s : State n) (i : Fin n) : List (Data × State n) :=
  match s.mode i with
  | .released =>
    let t := s.clock i + 1
    if budget.any (· ≤ used s i) then [] else
      [(call "request" [data i], { s with
        mode := put s.mode i (.wanted t), clock := put s.clock i t, requests := (t, i) :: s.requests })]
  | .wanted t =>
    if (List.finRange n).all fun j => j = i || s.delivered.contains ((t, i), j) then
      [(call "enter" [data i, data t], { s with mode := put s.mode i (.held t) })]
    else []
  | .held t => [(call "leave" [data i, data t], { s with mode := put s.mode i .released })]

def messageSteps (s : State n) (r : Request n) (j : Fin n) : List (Data × State n) :=
  let step action (next : State n) := [(call action [request r, data j], next)]
  if j = r.2 || s.delivered.contains (r, j) then []
  else if s.replied.contains (r, j) then step "deliver" { s with delivered := (r, j) :: s.delivered }
  else if !s.seen.contains (r, j) then
    step "receive" { s with seen := (r, j) :: s.seen, clock := put s.clock j (max (s.clock j) r.1 + 1) }
  else if mayReply r j (s.mode j) then step "reply" { s with replied := (r, j) :: s.replied }
  else []

def encode (s : State n) : Data :=
  let pairs (all : List (Request n × Fin n)) := data (all.map fun (r, j) => (request r, j))
  let mode : Mode → Data
    | .released => data "Released"
    | .wanted t => record [("type", data "Wanted"), ("timestamp", data t)]
    | .held t => record [("type", data "Held"), ("timestamp", data t)]
  record [("mode", data (mode ∘ s.mode)), ("clock", data s.clock),
    ("requests", data (s.requests.map request)), ("seen", pairs s.seen),
    ("replied", pairs s.replied), ("delivered", pairs s.delivered), ("used", data (used s))]

def model (nodes : Nat) (budget : Option Nat) : Model :=
  let steps (s : State nodes) := (List.finRange nodes).flatMap fun i =>
    clientSteps budget s i ++ s.requests.flatMap (messageSteps s · i)
  .ofSteps [{}] steps encode
