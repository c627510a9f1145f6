import Raymond.ProgressContracts

/-!
# A queue that moves serves everyone in it

Entries join at the back and leave from the front. So unless a node is stuck, with a queue that it
can never again serve, each entry comes to the front and is granted the privilege.
-/

namespace Raymond
open Xval

variable {p : Params} {s t : State p} {a : Action p} {run : Run (machine p)} {i u : Fin p.nodes}
  {rest : List (Fin p.nodes)}

/-- The node's next `assign` will serve the head of its queue. -/
def CanGrant (s : State p) (i : Fin p.nodes) : Prop :=
  i ∈ s.owners ∧ s.mode i ≠ .in_cs ∧ s.queue i ≠ []

/-- Node `i` has served `u`: it has entered, if `u` is itself, or else sent `u` the privilege. -/
def Granted (s : State p) (i u : Fin p.nodes) : Prop :=
  if u = i then s.mode i = .in_cs else s.flight = some ⟨i, u⟩

/-- From some moment on, the node has a queue and cannot serve it. -/
def Stuck (run : Run (machine p)) (i : Fin p.nodes) : Prop :=
  run.Settles fun s => s.queue i ≠ [] ∧ ¬CanGrant s i

/-- A step serves the head of a queue, or else at most adds to its end. -/
theorem Step.queue_cases (step : Step s a t) (i : Fin p.nodes) :
    (∃ u, s.queue i = u :: t.queue i ∧ Granted t i u) ∨
      s.queue i <+: t.queue i ∧ (CanGrant s i → CanGrant t i) := by
  unfold CanGrant Granted
  cases step with
  | enter j | pass j => by_cases same : i = j <;> simp_all
  | request j | leave j => by_cases same : i = j <;> simp +contextual [same]
  | receive r => by_cases same : i = r.destination <;> simp +contextual [same]
  | deliver => simp +contextual
  | _ => exact .inr ⟨List.prefix_rfl, id⟩

/-- The front of a queue stays as it is until its head is served. -/
theorem Step.front_cases (step : Step s a t) (front : u :: rest <+: s.queue i) :
    (u :: rest <+: t.queue i ∧ (CanGrant s i → CanGrant t i)) ∨
      Granted t i u ∧ rest <+: t.queue i := by
  obtain ⟨head, queue, granted⟩ | ⟨grows, keeps⟩ := step.queue_cases i
  · obtain ⟨rfl, behind⟩ := List.cons_prefix_cons.1 (queue ▸ front)
    exact .inr ⟨granted, behind⟩
  · exact .inl ⟨front.trans grows, keeps⟩

variable (inv : (machine p).Invariant Inv) (fair : WeakFairness run)
include inv fair

/-- A node that can serve its queue has `assign` still to run, so it does. -/
theorem grants : run.LeadsTo (fun s => u :: rest <+: s.queue i ∧ CanGrant s i)
    (fun s => Granted s i u ∧ rest <+: s.queue i) :=
  .of_not_starved
    (fun _ _ _ _ ⟨front, can⟩ step =>
      ((step_iff.1 step).front_cases front).imp_left (And.imp_right (· can)))
    fun lasts => fair.assigns i <| lasts.mono fun s reachable ⟨_, owner, outside, waiting⟩ =>
      (inv s reachable).will_assign i owner outside waiting

theorem head_served (moves : ¬Stuck run i) :
    run.LeadsTo (u :: rest <+: ·.queue i) (fun s => Granted s i u ∧ rest <+: s.queue i) := by
  refine fun k front => Classical.byContradiction fun never => moves ⟨k, fun j later => ?_⟩
  have front : u :: rest <+: (run.state j).queue i :=
    run.stays_unless (P := (u :: rest <+: ·.queue i))
      (Q := fun s => Granted s i u ∧ rest <+: s.queue i)
      (fun _ _ _ _ front step => ((step_iff.1 step).front_cases front).imp_left And.left)
      front (fun j later served => never ⟨j, later, served⟩) j later
  refine ⟨front.ne_nil nofun, fun can => ?_⟩
  obtain ⟨l, after, served⟩ := grants inv fair j ⟨front, can⟩
  exact never ⟨l, Nat.le_trans later after, served⟩

/-- By induction on the entries ahead of it, every entry is served. -/
theorem entry_served (moves : ¬Stuck run i) : run.LeadsTo (u ∈ ·.queue i) (Granted · i u) := by
  have behind (ahead) : run.LeadsTo (ahead ++ [u] <+: ·.queue i) (Granted · i u) := by
    induction ahead with
    | nil => exact (head_served inv fair moves).mono (fun _ _ => id) fun _ _ => And.left
    | cons _ _ ih =>
      exact ((head_served inv fair moves).mono (fun _ _ => id) fun _ _ => And.right).trans ih
  intro k queued
  obtain ⟨ahead, others, queue⟩ := List.append_of_mem queued
  exact behind ahead k ⟨others, by simp [queue]⟩

end Raymond
