/-!
# Machines, runs and fairness

The words in which every claim is stated. Runs may idle, and fairness is read as TLA+ reads it.
-/

namespace Xval

/-- A transition system that can be run: `step` is `none` where the action is not enabled. -/
structure Machine (State Action : Type) where
  initial : List State
  step : State → Action → Option State
  /-- A list that holds every enabled action, and perhaps others. -/
  candidates : State → List Action
  complete : ∀ {s a t}, step s a = some t → a ∈ candidates s

/-- For proving `Machine.complete`: a step whose arguments are outside their domain is not taken. -/
theorem of_guard {guard : Prop} {_ : Decidable guard} {result : Option α} {t : α}
    (h : (if guard then result else none) = some t) : guard :=
  Decidable.byContradiction fun no => by simp [no] at h

/-- One line of a scenario. -/
inductive Line (State Action : Type) where
  | take (action : Action)
  | refused (action : Action)
  | expect (holds : State → Bool)
  | stuck

namespace Machine

variable {State Action : Type} (m : Machine State Action)

/-- Every enabled action of a state, with the state that it gives. -/
def successors (s : State) : List (Action × State) :=
  (m.candidates s).filterMap fun a => (m.step s a).map (a, ·)

/-- The state after these actions, if each is enabled in its turn. -/
def follow (s : State) (actions : List Action) : Option State := actions.foldlM m.step s

inductive Reachable : State → Prop
  | initial {s} : s ∈ m.initial → Reachable s
  | step {s a t} : Reachable s → m.step s a = some t → Reachable t

def Invariant (holds : State → Prop) : Prop := ∀ s, m.Reachable s → holds s

/-- The action leads from `s` to `t`, and that changes the state. -/
def Takes (a : Action) (s t : State) : Prop := m.step s a = some t ∧ t ≠ s

def Enabled (a : Action) (s : State) : Prop := ∃ t, m.Takes a s t

def StepProperty (holds : State → State → Prop) : Prop :=
  ∀ s a t, m.Reachable s → m.Takes a s t → holds s t

/-- The machine with only the steps that are `allowed`. -/
def only (allowed : State → Action → Bool) : Machine State Action where
  initial := m.initial
  step s a := if allowed s a then m.step s a else none
  candidates := m.candidates
  complete h := m.complete (by rwa [if_pos (of_guard h)] at h)

def plays : State → List (Line State Action) → Bool
  | _, [] => true
  | s, .take a :: rest => (m.step s a).any (plays · rest)
  | s, .refused a :: rest => (m.step s a).isNone && plays s rest
  | s, .expect holds :: rest => holds s && plays s rest
  | s, .stuck :: rest => (m.successors s).isEmpty && plays s rest

/-- The script can be followed from some initial state. -/
abbrev Scenario (script : List (Line State Action)) : Prop :=
  m.initial.any (m.plays · script) = true

end Machine

/-- An endless execution. At each moment it takes an enabled action, or idles. -/
structure Run {State Action : Type} (m : Machine State Action) where
  state : Nat → State
  starts : state 0 ∈ m.initial
  steps : ∀ k, state (k + 1) = state k ∨ ∃ a, m.step (state k) a = some (state (k + 1))

namespace Run

variable {State Action : Type} {m : Machine State Action} (run : Run m)

def LeadsTo (premise goal : State → Prop) : Prop :=
  ∀ k, premise (run.state k) → ∃ j, k ≤ j ∧ goal (run.state j)

/-- The condition never lasts forever. -/
def Transient (condition : State → Prop) : Prop := ∀ k, ∃ j, k ≤ j ∧ ¬condition (run.state j)

/-- If the action stays enabled, it is taken. -/
def WeaklyFair (a : Action) : Prop :=
  ∀ k, (∀ j, k ≤ j → m.Enabled a (run.state j)) →
    ∃ j, k ≤ j ∧ m.Takes a (run.state j) (run.state (j + 1))

/-- If the action is enabled again and again, it is taken. -/
def StronglyFair (a : Action) : Prop :=
  ∀ k, (∀ i, ∃ j, i ≤ j ∧ m.Enabled a (run.state j)) →
    ∃ j, k ≤ j ∧ m.Takes a (run.state j) (run.state (j + 1))

/-- Whenever the premise holds, the goal holds forever from then or from some later moment. -/
def LeadsToAlways (premise goal : State → Prop) : Prop :=
  ∀ k, premise (run.state k) → ∃ j, k ≤ j ∧ ∀ i, j ≤ i → goal (run.state i)

/-- If some action of the group is enabled at every moment, one of the group is taken. -/
def WeaklyFairGroup (group : Action → Prop) : Prop :=
  ∀ k, (∀ j, k ≤ j → ∃ a, group a ∧ m.Enabled a (run.state j)) →
    ∃ j, k ≤ j ∧ ∃ a, group a ∧ m.Takes a (run.state j) (run.state (j + 1))

/-- If some action of the group is enabled again and again, one of the group is taken. -/
def StronglyFairGroup (group : Action → Prop) : Prop :=
  ∀ k, (∀ i, ∃ j, i ≤ j ∧ ∃ a, group a ∧ m.Enabled a (run.state j)) →
    ∃ j, k ≤ j ∧ ∃ a, group a ∧ m.Takes a (run.state j) (run.state (j + 1))

end Run

end Xval
