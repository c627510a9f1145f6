import Raymond.Invariant
import Raymond.Walk

/-!
# The invariant holds in every reachable state

Each fact is proved by cases on the step. A step that leaves its variables alone keeps it as it is.
For the others, the facts that it rests on are named, and the rest is a matter of table look-ups.
-/

namespace Raymond
open Xval

variable {p : Params} {s t : State p} {a : Action p} {i j : Fin p.nodes}

theorem OnePrivilege.root_unique (h : OnePrivilege s) (first : IsRoot s i) (second : IsRoot s j) :
    i = j := by
  have := h.owner_unique; have := h.owner_no_flight
  grind [IsRoot]

/-- Cases on a step, with `old` as a hypothesis. The cases whose goal is still `old` are closed. -/
local macro "changed_cases " step:ident " keeping " old:term:max : tactic =>
  `(tactic| (have old := $old; cases $step:ident <;> dsimp only <;> try with_reducible exact old))

theorem Inv.step_onePrivilege (h : Inv s) (step : Step s a t) : OnePrivilege t where
  has_root := by
    cases step with
    | deliver _ i => exact ⟨i, .inl (by simp)⟩
    | pass i j => exact ⟨j, .inr ⟨i, rfl⟩⟩
    | _ => exact h.has_root
  owner_unique := by
    have := h.owner_no_flight
    changed_cases step keeping h.owner_unique <;> grind
  owner_no_flight := by
    have := h.owner_unique
    changed_cases step keeping h.owner_no_flight <;> grind
  in_cs_owner := by changed_cases step keeping h.in_cs_owner <;> grind
  holder_self := by changed_cases step keeping h.holder_self <;> grind

/-- Passing the privilege turns one pointer round: the new root goes below every other node. -/
theorem Inv.step_routed (h : Inv s) (step : Step s a t) : Routed t := by
  obtain ⟨rank, falls⟩ := h.routed
  cases step with
  | deliver source i flying => exact ⟨rank, fun k => by have := falls k; grind [IsRoot]⟩
  | enter => exact ⟨rank, fun k => by have := falls k; grind [IsRoot]⟩
  | pass i j _ _ owner =>
    refine ⟨fun k => if k = j then 0 else rank k + 1, fun k below => ?_⟩
    have : k ≠ j := fun same => below (.inr ⟨i, same ▸ rfl⟩)
    have : k ≠ i → rank (s.holder k) < rank k :=
      fun other => falls k fun root => other (h.root_unique root (.inl owner))
    grind only [Table.get_set]
  | _ => exact ⟨rank, falls⟩

/-- A demand moves from stage to stage, and ends when its node gets the privilege. -/
theorem Inv.step_balanced (h : Inv s) (step : Step s a t) : Balanced t where
  received_sent := by changed_cases step keeping h.received_sent <;> grind
  serial_lt := by changed_cases step keeping h.serial_lt <;> grind
  pending_unique := by
    have := h.pending
    changed_cases step keeping h.pending_unique <;> grind
  pending := by
    changed_cases step keeping h.pending
    case request => grind
    case receive => have := h.pending_unique; grind
    case deliver => have := h.flying; grind
    case enter | pass => have := h.holder_self; grind
    case ask => have := h.queued; have := h.flying; grind
  queued := by
    changed_cases step keeping h.queued
    case request | ask => grind
    case receive => have := h.pending; grind
    case deliver => have := h.flying; grind
    case enter i _ _ _ _ _ | pass i _ _ _ _ _ _ _ =>
      have := h.holder_self i; have := h.nodup i; grind
  flying := by
    changed_cases step keeping h.flying
    case deliver | ask => grind
    case enter => have := h.owner_no_flight; grind
    case pass i j _ _ _ _ _ _ => have := h.queued j i; grind
  demand := by
    changed_cases step keeping h.demand <;> intro u
    case request | deliver | enter => grind
    case receive r _ _ _ => have := h.pending r; grind
    case pass i _ _ _ _ _ _ _ => have := h.owner_no_flight i; grind
    case ask i _ _ _ _ =>
      by_cases same : u = i
      · have fresh : ⟨i, s.holder i, s.serial i⟩ ∉ s.received :=
          fun old => Int.lt_irrefl _ (h.serial_lt _ (h.received_sent _ old))
        exact fun _ _ => .inl ⟨_, FinSet.mem_add.2 (.inl rfl), fresh, same.symm⟩
      · grind
  self_queued := by
    changed_cases step keeping h.self_queued
    case receive => have := h.pending; grind
    case enter i _ _ _ _ _ => have := h.nodup i; grind
    all_goals grind
  nodup := by
    changed_cases step keeping h.nodup
    case request i _ _ _ => have := h.self_queued i; grind
    case receive r _ _ _ => have := h.pending r; grind
    all_goals grind

theorem Inv.step_attentive (h : Inv s) (step : Step s a t) : Attentive t where
  will_assign := by changed_cases step keeping h.will_assign <;> grind
  has_asked := by changed_cases step keeping h.has_asked <;> grind

/-- A pointer only ever turns toward a node whose own pointer led here. -/
theorem Inv.step_onEdges (h : Inv s) (step : Step s a t) : OnEdges t where
  holder_edge := by
    changed_cases step keeping h.holder_edge
    case pass i j _ _ _ _ _ _ => have := h.queued j i; have := h.holder_edge j; grind [Edge]
    all_goals grind
  sent_edge := by
    have := h.holder_edge
    changed_cases step keeping h.sent_edge <;> grind

theorem Inv.step (h : Inv s) (step : Step s a t) : Inv t :=
  ⟨h.step_onePrivilege step, h.step_balanced step, h.step_attentive step, h.step_onEdges step,
    h.step_routed step⟩

theorem isRoot_initial {owner} (tree : Rooted p.toward owner) :
    IsRoot (initialState p) i ↔ i = owner := by
  simp [IsRoot, initialState, tree.fixed_iff]

theorem Inv.initial {owner} (tree : Rooted p.toward owner) : Inv (initialState p) where
  toOnePrivilege := by
    refine ⟨⟨owner, (isRoot_initial tree).2 rfl⟩, ?_, ?_, ?_, ?_⟩ <;>
      simp +contextual [initialState, tree.fixed_iff]
  toBalanced := by constructor <;> simp [initialState]
  toAttentive := by constructor <;> simp [initialState]
  toOnEdges := ⟨fun _ away => ⟨Ne.symm away, .inl rfl⟩, by simp [initialState]⟩
  routed := tree.ranked.imp fun _ falls i below => falls i (mt (isRoot_initial tree).2 below)

theorem Inv.of_reachable (tree : toward_is_a_tree p) (reachable : (machine p).Reachable s) :
    Inv s := by
  obtain ⟨owner, tree⟩ := toward_is_a_tree_iff.1 tree
  induction reachable with
  | initial start => exact initial_iff.1 start ▸ .initial tree
  | step _ step ih => exact ih.step (step_iff.1 step)

end Raymond
