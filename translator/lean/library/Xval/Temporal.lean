import Xval.Machine

/-!
# Reasoning about machines and runs

* Safety: `Machine.Invariant.induction`.
* Progress: suppose that the goal never comes (`Run.LeadsTo.of_not_starved`), show that more and
  more conditions hold for good (`Run.Settles`), and end at one that a contract forbids.
* Examples: a run that goes to a reachable state and idles there (`Run.EndsIn`).
-/

namespace Xval

variable {State Action : Type} {m : Machine State Action} {s t : State} {a : Action}
  {P Q R : State → Prop}

namespace Machine

/-- What holds at first, and is kept by every step from a reachable state, is an invariant. -/
theorem Invariant.induction (initial : ∀ s ∈ m.initial, P s)
    (step : ∀ s a t, m.Reachable s → P s → m.step s a = some t → P t) : m.Invariant P := by
  intro s reachable
  induction reachable with
  | initial h => exact initial _ h
  | step reachable h ih => exact step _ _ _ reachable ih h

theorem Invariant.mono (h : m.Invariant P) (imp : ∀ s, P s → Q s) : m.Invariant Q :=
  fun s reachable => imp s (h s reachable)

theorem Reachable.follow {actions : List Action} (reachable : m.Reachable s)
    (h : m.follow s actions = some t) : m.Reachable t := by
  induction actions generalizing s with
  | nil => exact Option.some.inj h ▸ reachable
  | cons a rest ih =>
    obtain ⟨next, first, others⟩ := Option.bind_eq_some_iff.1 h
    exact ih (reachable.step first) others

/-- Give the actions that lead to a state, and `decide +kernel` checks the rest. -/
theorem exists_reachable (actions : List Action) [DecidablePred P]
    (h : (m.initial.any fun s => (m.follow s actions).any (P ·)) = true) :
    ∃ s, m.Reachable s ∧ P s := by
  obtain ⟨s, initial, h⟩ := List.any_eq_true.1 h
  obtain ⟨t, follows, holds⟩ := (Option.any_eq_true _ _).1 h
  exact ⟨t, (Reachable.initial initial).follow follows, of_decide_eq_true holds⟩

theorem not_enabled (h : m.step s a = none) : ¬m.Enabled a s :=
  fun ⟨_, takes, _⟩ => nomatch h.symm.trans takes

end Machine

namespace Run

variable (run : Run m) {j k : Nat}

theorem reachable (k : Nat) : m.Reachable (run.state k) := by
  induction k with
  | zero => exact .initial run.starts
  | succ k ih =>
    obtain idle | ⟨_, h⟩ := run.steps k
    · exact idle ▸ ih
    · exact ih.step h

/-! ## Waiting -/

/-- If steps keep `P` until they bring `Q`, and `Q` never comes, then `P` stays. -/
theorem stays_unless
    (keeps : ∀ s a t, m.Reachable s → P s → m.step s a = some t → P t ∨ Q t)
    (now : P (run.state k)) (never : ∀ j, k ≤ j → ¬Q (run.state j)) :
    ∀ j, k ≤ j → P (run.state j) := by
  intro j later
  induction later with
  | refl => exact now
  | @step j later ih =>
    obtain idle | ⟨_, h⟩ := run.steps j
    · exact idle ▸ ih
    · exact (keeps _ _ _ (run.reachable j) ih h).resolve_right (never _ (Nat.le_succ_of_le later))

/-- What every step keeps stays. -/
theorem stays (keeps : ∀ s a t, m.Reachable s → P s → m.step s a = some t → P t)
    (now : P (run.state k)) : ∀ j, k ≤ j → P (run.state j) :=
  run.stays_unless (Q := fun _ => False) (fun s a t r p h => .inl (keeps s a t r p h)) now
    fun _ _ => id

/-- From some moment on, the condition always holds. -/
def Settles (P : State → Prop) : Prop := ∃ k, ∀ j, k ≤ j → P (run.state j)

variable {run}

theorem Settles.of_invariant (h : m.Invariant P) : run.Settles P :=
  ⟨0, fun j _ => h _ (run.reachable j)⟩

theorem Settles.mono (h : run.Settles P) (imp : ∀ s, m.Reachable s → P s → Q s) : run.Settles Q :=
  h.imp fun _ h j later => imp _ (run.reachable j) (h j later)

theorem Settles.and (p : run.Settles P) (q : run.Settles Q) : run.Settles fun s => P s ∧ Q s := by
  obtain ⟨k, p⟩ := p
  obtain ⟨l, q⟩ := q
  exact ⟨max k l, fun j later => ⟨p j (by omega), q j (by omega)⟩⟩

theorem Settles.forall_mem {P : α → State → Prop} {xs : List α}
    (h : ∀ x ∈ xs, run.Settles (P x)) : run.Settles fun s => ∀ x ∈ xs, P x s := by
  induction xs with
  | nil => exact ⟨0, fun _ _ _ => nofun⟩
  | cons x rest ih =>
    obtain ⟨first, others⟩ := List.forall_mem_cons.1 h
    exact (first.and (ih others)).mono fun _ _ both => List.forall_mem_cons.2 both

/-- There are finitely many nodes, so what settles at each of them settles at all at once. -/
theorem Settles.forall {P : Fin n → State → Prop} (h : ∀ i, run.Settles (P i)) :
    run.Settles fun s => ∀ i, P i s :=
  (Settles.forall_mem (xs := List.finRange n) fun i _ => h i).mono
    fun _ _ all i => all i (List.mem_finRange i)

theorem transient_iff : run.Transient P ↔ ¬run.Settles P := by
  simp [Transient, Settles]

/-- A condition that has settled holds at some moment when a transient one does not. -/
theorem Settles.outlasts (p : run.Settles P) (q : run.Transient Q) :
    ∃ k, P (run.state k) ∧ ¬Q (run.state k) := by
  obtain ⟨k, p⟩ := p
  obtain ⟨j, later, q⟩ := q k
  exact ⟨j, p j later, q⟩

/-- If `P` settles and enables a weakly fair action, the action is taken from a state with `P`
to another. -/
theorem Settles.takes (p : run.Settles P) (fair : run.WeaklyFair a)
    (enabled : ∀ s, m.Reachable s → P s → m.Enabled a s) :
    ∃ k, P (run.state k) ∧ P (run.state (k + 1)) ∧ m.Takes a (run.state k) (run.state (k + 1)) := by
  obtain ⟨k, p⟩ := p
  obtain ⟨j, later, takes⟩ := fair k fun j later => enabled _ (run.reachable j) (p j later)
  exact ⟨j, p j later, p _ (Nat.le_succ_of_le later), takes⟩

/-! ## Leads-to -/

theorem LeadsTo.mono {P' Q' : State → Prop} (h : run.LeadsTo P Q)
    (premise : ∀ s, m.Reachable s → P' s → P s) (goal : ∀ s, m.Reachable s → Q s → Q' s) :
    run.LeadsTo P' Q' := fun k p =>
  (h k (premise _ (run.reachable k) p)).imp fun j ⟨later, q⟩ => ⟨later, goal _ (run.reachable j) q⟩

theorem LeadsTo.trans (first : run.LeadsTo P Q) (second : run.LeadsTo Q R) : run.LeadsTo P R := by
  intro k p
  obtain ⟨j, kj, q⟩ := first k p
  obtain ⟨l, jl, r⟩ := second j q
  exact ⟨l, Nat.le_trans kj jl, r⟩

/-- If steps keep `P` until they bring `Q`, it is enough that `P` cannot last forever. -/
theorem LeadsTo.of_not_starved
    (keeps : ∀ s a t, m.Reachable s → P s → m.step s a = some t → P t ∨ Q t)
    (ends : ¬run.Settles P) : run.LeadsTo P Q := fun k now =>
  Classical.byContradiction fun never =>
    ends ⟨k, run.stays_unless keeps now fun j later q => never ⟨j, later, q⟩⟩

/-! ## Runs that come to rest -/

variable (run) in
/-- The run gets to this state, and then idles forever. -/
def EndsIn (last : State) : Prop := run.Settles (· = last)

/-- A run that has come to rest can go on to any state that one step gives. -/
theorem EndsIn.step (ends : run.EndsIn s) (h : m.step s a = some t) :
    ∃ longer : Run m, longer.EndsIn t ∧ ∀ k, ∃ j, longer.state j = run.state k := by
  obtain ⟨last, rests⟩ := ends
  refine ⟨⟨fun k => if k ≤ last then run.state k else t, run.starts, fun k => ?_⟩,
    ⟨last + 1, fun j later => if_neg (by omega)⟩, fun k => ?_⟩
  · obtain before | rfl | after := Nat.lt_trichotomy k last
    · rw [if_pos (Nat.succ_le_of_lt before), if_pos (Nat.le_of_lt before)]
      exact run.steps k
    · rw [if_pos (Nat.le_refl k), if_neg (Nat.not_succ_le_self k), rests k (Nat.le_refl k)]
      exact .inr ⟨a, h⟩
    · rw [if_neg (by omega), if_neg (by omega)]
      exact .inl rfl
  · by_cases before : k ≤ last
    · exact ⟨k, if_pos before⟩
    · exact ⟨last, (if_pos (Nat.le_refl _)).trans
        ((rests last (Nat.le_refl _)).trans (rests k (by omega)).symm)⟩

/-- Some run ends in any reachable state. -/
theorem exists_endsIn (reachable : m.Reachable s) : ∃ run : Run m, run.EndsIn s := by
  induction reachable with
  | @initial s h => exact ⟨⟨fun _ => s, h, fun _ => .inl rfl⟩, 0, fun _ _ => rfl⟩
  | step _ h ih => exact ih.elim fun _ ends => (ends.step h).imp fun _ => And.left

/-- A run that has come to rest can go on by any actions that can be followed. -/
theorem EndsIn.follow {actions : List Action} (ends : run.EndsIn s)
    (h : m.follow s actions = some t) :
    ∃ longer : Run m, longer.EndsIn t ∧ ∀ k, ∃ j, longer.state j = run.state k := by
  induction actions generalizing run s with
  | nil => exact ⟨run, Option.some.inj h ▸ ends, fun k => ⟨k, rfl⟩⟩
  | cons a rest ih =>
    obtain ⟨next, first, others⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨_, ends, covers⟩ := ends.step first
    obtain ⟨longer, ends, covers'⟩ := ih ends others
    exact ⟨longer, ends, fun k => (covers k).elim fun j same => same ▸ covers' j⟩

/-- Some run passes through a reachable state, follows these actions, and ends there. -/
theorem exists_through {actions : List Action} (reachable : m.Reachable s)
    (h : m.follow s actions = some t) : ∃ run : Run m, run.EndsIn t ∧ ∃ k, run.state k = s := by
  obtain ⟨_, ends⟩ := exists_endsIn reachable
  obtain ⟨longer, rests, covers⟩ := ends.follow h
  obtain ⟨k, there⟩ := ends
  exact ⟨longer, rests, there k (Nat.le_refl k) ▸ covers k⟩

theorem EndsIn.transient_iff (ends : run.EndsIn s) : run.Transient P ↔ ¬P s := by
  refine ⟨fun transient => ?_, fun no k => ?_⟩
  · obtain ⟨_, same, no⟩ := ends.outlasts transient
    exact same ▸ no
  · obtain ⟨last, rests⟩ := ends
    exact ⟨max k last, Nat.le_max_left .., (rests _ (Nat.le_max_right k last)).symm ▸ no⟩

theorem EndsIn.weaklyFair (ends : run.EndsIn s) (disabled : ¬m.Enabled a s) : run.WeaklyFair a :=
  fun k enabled =>
    (ends.transient_iff.2 disabled k).elim fun j ⟨later, no⟩ => absurd (enabled j later) no

theorem EndsIn.not_leadsTo (ends : run.EndsIn s) (premise : P s) (goal : ¬Q s) :
    ¬run.LeadsTo P Q := fun leads => by
  obtain ⟨last, rests⟩ := ends
  obtain ⟨j, later, q⟩ := leads last ((rests last (Nat.le_refl _)).symm ▸ premise)
  exact goal (rests j later ▸ q)

end Run

end Xval
