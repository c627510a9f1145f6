import Raymond.Balance
import Raymond.Walk

/-!
# The invariant holds in every reachable state

Each group of facts is proved by cases on the step, and `{ h with .. }` carries over those whose
variables the step leaves alone. The largest group is in `Raymond.Balance`.
-/

namespace Raymond
open Xval

variable {p : Params} {s t : State p} {a : Action p} {i j : Fin p.nodes}

theorem OnePrivilege.root_unique (h : OnePrivilege s) (first : IsRoot s i) (second : IsRoot s j) :
    i = j := by
  obtain owner | ⟨_, flying⟩ := first <;> obtain owner' | ⟨_, flying'⟩ := second
  · exact h.owner_unique i j owner owner'
  · cases (h.owner_no_flight i owner).symm.trans flying'
  · cases (h.owner_no_flight j owner').symm.trans flying
  · cases flying.symm.trans flying'; rfl

theorem Conserved.step (h : Conserved s) (step : Step s a t) : Conserved t := by
  have set_mode {i mode} (owner : mode = .in_cs → i ∈ s.owners) (k) :
      (s.mode.set i mode) k = .in_cs → k ∈ s.owners := by
    rw [Table.get_set]
    split
    next same => exact same ▸ owner
    next => exact h.in_cs_owner k
  cases step with
  | request | leave => exact { h with in_cs_owner := set_mode nofun }
  | enter i _ _ owner => exact { h with in_cs_owner := set_mode fun _ => owner }
  | deliver _ i flying =>
    have nobody (k) : k ∉ s.owners :=
      fun owner => nomatch flying.symm.trans (h.owner_no_flight k owner)
    exact {
      has_root := ⟨i, .inl (by simp)⟩
      owner_unique := by simp +contextual [nobody]
      owner_no_flight := fun _ _ => rfl
      in_cs_owner := fun k inside => absurd (h.in_cs_owner k inside) (nobody k) }
  | pass i j _ _ owner outside =>
    have nobody (k) : k ∉ s.owners.discard i := fun owns =>
      (FinSet.mem_discard.1 owns).elim fun owns other => other (h.owner_unique k i owns owner)
    exact {
      has_root := ⟨j, .inr ⟨i, rfl⟩⟩
      owner_unique := fun k _ owns => absurd owns (nobody k)
      owner_no_flight := fun k owns => absurd owns (nobody k)
      in_cs_owner := fun k inside =>
        absurd (h.owner_unique k i (h.in_cs_owner k inside) owner ▸ inside) outside }
  | _ => exact { h with }

theorem OnePrivilege.step (h : OnePrivilege s) (step : Step s a t) : OnePrivilege t := by
  refine ⟨h.toConserved.step step, fun k => ?_⟩
  cases step with
  | enter i _ _ owner => by_cases same : k = i <;> simp [same, owner, h.holder_self]
  | deliver _ i => by_cases same : k = i <;> simp [same, h.holder_self]
  | pass i _ _ _ _ _ _ other => by_cases same : k = i <;> simp [same, other, h.holder_self]
  | _ => exact h.holder_self k

/-- Passing the privilege turns one pointer round: the new root goes below every other node. -/
theorem Routed.step (h : Routed s) (one : OnePrivilege s) (step : Step s a t) : Routed t := by
  obtain ⟨rank, falls⟩ := h
  cases step with
  | deliver _ i flying =>
    refine ⟨rank, fun k below => ?_⟩
    obtain ⟨other, unowned⟩ : k ≠ i ∧ k ∉ s.owners := by simpa [IsRoot] using below
    simpa [other] using falls k (by simp [IsRoot, flying, unowned, other.symm])
  | enter i _ _ owner =>
    refine ⟨rank, fun k below => ?_⟩
    have other : k ≠ i := fun same => below (.inl (same ▸ owner))
    simpa [other] using falls k below
  | pass i j _ _ owner =>
    refine ⟨fun k => if k = j then 0 else rank k + 1, fun k below => ?_⟩
    have other : k ≠ j := fun same => below (.inr ⟨i, same ▸ rfl⟩)
    by_cases same : k = i
    · simp [← same, other]
    · have := falls k fun root => same (one.root_unique root (.inl owner))
      simp only [Table.get_set_of_ne same, if_neg other]
      split <;> omega
  | _ => exact ⟨rank, falls⟩

/-- A step changes one node, so only that node needs looking at. -/
theorem Attentive.of_local (h : Attentive s) (i : Fin p.nodes)
    (others : ∀ k, k ≠ i → (k ∈ t.owners ↔ k ∈ s.owners) ∧ t.mode k = s.mode k ∧
      t.queue k = s.queue k ∧ t.phase k = s.phase k ∧ t.holder k = s.holder k ∧
      t.asked k = s.asked k)
    (will_assign : i ∈ t.owners → t.mode i ≠ .in_cs → t.queue i ≠ [] → t.phase i = .assign)
    (has_asked : t.holder i ≠ i → t.queue i ≠ [] → t.phase i = .ready → t.asked i) :
    Attentive t := by
  constructor <;> intro k <;> by_cases same : k = i
  · exact same ▸ will_assign
  · simpa only [others k same] using h.will_assign k
  · exact same ▸ has_asked
  · simpa only [others k same] using h.has_asked k

theorem Attentive.step (h : Attentive s) (step : Step s a t) : Attentive t := by
  cases step with
  | request i | deliver _ i | leave i | enter i | pass i =>
    exact h.of_local i (fun _ other => by simp [other]) (by simp) (by simp)
  | receive r => exact h.of_local r.destination (fun _ other => by simp [other]) (by simp) (by simp)
  | skip_assign i _ nothing =>
    exact h.of_local i (fun _ other => by simp [other]) (by simpa using nothing) (by simp)
  | ask i due =>
    exact h.of_local i (fun _ other => by simp [other]) (by simpa [due] using h.will_assign i)
      (by simp)
  | skip_ask i due nothing =>
    exact h.of_local i (fun _ other => by simp [other]) (by simpa [due] using h.will_assign i)
      (by simpa using nothing)

/-- A pointer only ever turns toward a node whose own pointer led here. -/
theorem OnEdges.step (h : OnEdges s) (balanced : Balanced s) (step : Step s a t) : OnEdges t := by
  have set_holder {i j} (edge : j ≠ i → Edge p i j) (u) :
      (s.holder.set i j) u ≠ u → Edge p u ((s.holder.set i j) u) := by
    rw [Table.get_set]
    split
    next same => exact same ▸ edge
    next => exact h.holder_edge u
  cases step with
  | deliver | enter => exact ⟨set_holder (absurd rfl), h.sent_edge⟩
  | pass i j _ _ _ _ queue other =>
    obtain ⟨-, rfl, -⟩ := balanced.queued j i (queue ▸ .head _) other
    exact ⟨set_holder fun _ => ⟨other.symm, (h.holder_edge j other.symm).2.symm⟩, h.sent_edge⟩
  | ask i _ away =>
    exact ⟨h.holder_edge, fun r sent =>
      (FinSet.mem_add.1 sent).elim (· ▸ h.holder_edge i away) (h.sent_edge r)⟩
  | _ => exact { h with }

theorem Inv.step (h : Inv s) (step : Step s a t) : Inv t where
  toOnePrivilege := h.toOnePrivilege.step step
  toBalanced := h.toBalanced.step h.toOnePrivilege step
  toAttentive := h.toAttentive.step step
  toOnEdges := h.toOnEdges.step h.toBalanced step
  routed := h.routed.step h.toOnePrivilege step

theorem isRoot_initial {owner} (tree : Rooted p.toward owner) :
    IsRoot (initialState p) i ↔ i = owner := by
  simp [IsRoot, initialState, tree.fixed_iff]

theorem Inv.initial {owner} (tree : Rooted p.toward owner) : Inv (initialState p) where
  toOnePrivilege := by
    refine ⟨⟨⟨owner, (isRoot_initial tree).2 rfl⟩, ?_, ?_, ?_⟩, ?_⟩ <;>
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
