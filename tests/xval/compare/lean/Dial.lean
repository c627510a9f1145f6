import XvalAdapter
open XvalAdapter

/-! A model of dial.py. Each value of `fault` but `none` plants one difference. -/

inductive Fault
  | none | start | extra | missing | renamed | hidden | endless | ghost

/-- The encoding leaves out the second number. -/
def steps (fault : Fault) : Int × Nat → List (Data × Int × Nat)
  | (k, hidden) =>
    let up := if k < 3 then [(call "up", k + 1, hidden)] else []
    let reset hidden := if k = 3 then [(call "reset", 0, hidden)] else []
    match fault with
    | .extra => up ++ reset 0 ++ (if k = 2 then [(call "reset", 0, 0)] else [])
    | .missing => up
    | .renamed => up ++ (reset 0).map fun (_, next) => (call "up", next)
    | .hidden => (if hidden = 1 ∧ k = 1 then [] else up) ++ reset 1
    | .endless => (call "up", k + 1, 0) :: reset 0
    | .ghost => up ++ reset (hidden + 1)
    | _ => (call "up", k, hidden) :: up ++ reset 0

def model (fault : Fault) (label : String) (marks : List (Int × Bool)) : Model :=
  let isAsGiven := label = "a \"b\"\n\\ é" ∧ marks = [(-1, true)]
  let first : Int := if fault matches .start ∨ ¬isAsGiven then 1 else 0
  .ofSteps [(first, 0)] (steps fault) fun (k, _) => record [("at", data k), ("text", data label)]
