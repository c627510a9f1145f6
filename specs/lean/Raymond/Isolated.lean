import Raymond.Generated.Claims
import Raymond.Preservation

/-!
# The cost of a lone client

If only `u` ever requests, everything happens on its route to the first owner. The request climbs
the route, a hop per send, and then the privilege descends it, a hop per send. So the two counters
can be read off the depths that they have reached.
-/

namespace Raymond
open Xval

variable {p : Params} {s t : State p} {a : Action p} {owner u i j : Fin p.nodes}

/-- The number of hops to the first owner. -/
def depth (p : Params) (i : Fin p.nodes) : Int := Py.len (walk p p.toward i) - 1

/-- What matters of the nodes from `u` to the first owner: there is one at each depth. -/
structure Route (u : Fin p.nodes) (route : List (Fin p.nodes)) : Prop where
  start : u ∈ route
  range : ∀ i ∈ route, 0 ≤ depth p i ∧ depth p i ≤ depth p u
  next : ∀ i ∈ route, 0 < depth p i → p.toward i ∈ route ∧ depth p i = depth p (p.toward i) + 1
  unique : ∀ i ∈ route, ∀ j ∈ route, depth p i = depth p j → i = j

theorem Rooted.depth_root (tree : Rooted p.toward owner) : depth p owner = 0 := by
  simp [depth, tree.walk_root]

theorem Rooted.route (tree : Rooted p.toward owner) (u : Fin p.nodes) :
    ∃ route, Route u route ∧ owner ∈ route := by
  induction u using tree.induction with
  | base => exact ⟨[owner], by constructor <;> simp [tree.depth_root], .head _⟩
  | hop u below ih =>
    obtain ⟨route, ⟨start, range, next, unique⟩, ends⟩ := ih
    have deeper : depth p u = depth p (p.toward u) + 1 := by simp [depth, tree.walk_hop below]
    have := range _ start
    refine ⟨u :: route, ⟨.head _, ?_, ?_, ?_⟩, .tail _ ends⟩
    · rintro i (_ | ⟨_, on⟩)
      · omega
      · have := range i on; omega
    · rintro i (_ | ⟨_, on⟩) positive
      · exact ⟨.tail _ start, deeper⟩
      · exact (next i on positive).imp_left (.tail _)
    · rintro i (_ | ⟨_, on⟩) j (_ | ⟨_, on'⟩) same
      · rfl
      · have := range j on'; omega
      · have := range i on; omega
      · exact unique i on j on' same

variable {route : List (Fin p.nodes)}

/-- `j` may want the privilege of `i`: it is the next node toward `u`, or both are `u`. The request
has climbed as far as `i`, and the privilege has not descended past it. -/
structure Wants (u : Fin p.nodes) (route : List (Fin p.nodes)) (requests transfers : Int)
    (j i : Fin p.nodes) : Prop where
  asker : j ∈ route
  asked : i ∈ route
  below : j = u ∧ i = u ∨ depth p j = depth p i + 1
  reached : depth p u - requests ≤ depth p i
  unserved : transfers ≤ depth p i

/-- The invariant of the runs in which only `u` requests. -/
structure Isolated (u : Fin p.nodes) (route : List (Fin p.nodes)) (s : State p) : Prop where
  root : ∀ i, IsRoot s i → i ∈ route ∧ depth p i = s.privilege_sends
  untouched : ∀ i, s.privilege_sends < depth p i → s.holder i = p.toward i
  queued : ∀ i j, j ∈ s.queue i → Wants u route s.request_sends s.privilege_sends j i
  pending : ∀ r, r ∈ s.sent → r ∉ s.received →
    Wants u route s.request_sends s.privilege_sends r.sender r.destination
  climbed : ∀ i ∈ route, depth p u - s.request_sends < depth p i → s.privilege_sends < depth p i →
    s.asked i
  requests : 0 ≤ s.request_sends ∧ s.request_sends ≤ depth p u
  in_turn : s.privilege_sends = 0 ∨ s.request_sends = depth p u

namespace Isolated

theorem initial (tree : Rooted p.toward owner) (line : Route u route) (ends : owner ∈ route) :
    Isolated u route (initialState p) where
  root _ root := (isRoot_initial tree).1 root ▸ ⟨ends, tree.depth_root⟩
  untouched _ _ := rfl
  queued := by simp [initialState]
  pending := by simp [initialState]
  climbed i on deeper := absurd (line.range i on).2 (by simpa [initialState] using deeper)
  requests := ⟨Int.le_refl 0, (line.range u line.start).1⟩
  in_turn := .inl rfl

/-- Deeper than the privilege, a change at the root makes no difference. -/
theorem get_set (h : Isolated u route s) (root : IsRoot s i) (deep : s.privilege_sends < depth p j)
    {α} (table : Table p.nodes α) (value : α) : (table.set i value) j = table j :=
  Table.get_set_of_ne fun same => Int.ne_of_gt deep (h.root j (same ▸ root)).2

theorem queued_set (h : Isolated u route s) {queue}
    (wants : ∀ j ∈ queue, Wants u route s.request_sends s.privilege_sends j i) (k j : Fin p.nodes) :
    j ∈ (s.queue.set i queue) k → Wants u route s.request_sends s.privilege_sends j k := by
  rw [Table.get_set]
  split
  next same => exact same ▸ wants j
  next => exact h.queued k j

theorem queued_append (h : Isolated u route s)
    (wants : Wants u route s.request_sends s.privilege_sends j i) :
    ∀ k l, l ∈ (s.queue.set i (s.queue i ++ [j])) k →
      Wants u route s.request_sends s.privilege_sends l k :=
  h.queued_set <| List.forall_mem_append.2 ⟨h.queued i, List.forall_mem_singleton.2 wants⟩

/-- The privilege descends one hop, and leaves no demand behind: the only one that the owner can
have had is the one that it answers. -/
theorem pass (h : Isolated u route s) (inv : Inv s) (line : Route u route) {rest}
    (owner : i ∈ s.owners) (queue : s.queue i = j :: rest) (other : j ≠ i) :
    Isolated u route { s with
      holder := s.holder.set i j
      queue := s.queue.set i rest
      asked := s.asked.set i false
      phase := s.phase.set i .make_request
      owners := s.owners.discard i
      flight := some ⟨i, j⟩
      privilege_sends := s.privilege_sends + 1 } := by
  have first : j ∈ s.queue i := queue ▸ .head _
  obtain ⟨onJ, onI, below, reached, -⟩ := h.queued i j first
  have deeper := below.resolve_left fun both => other (both.1.trans both.2.symm)
  have here := (h.root i (.inl owner)).2
  have still {k l} (wants : Wants u route s.request_sends s.privilege_sends l k)
      (unanswered : k = i → l ≠ j) :
      Wants u route s.request_sends (s.privilege_sends + 1) l k := by
    refine { wants with unserved := Decidable.byContradiction fun passed => ?_ }
    obtain rfl := line.unique k wants.asked i onI (by have := wants.unserved; omega)
    obtain ⟨-, rfl⟩ | next := wants.below
    · have := line.range j onJ; omega
    · exact unanswered rfl (line.unique l wants.asker j onJ (by omega))
  have kept {k} (deep : s.privilege_sends + 1 < depth p k) : s.privilege_sends < depth p k := by
    omega
  refine ⟨?_, ?_, ?_, ?_, ?_, h.requests, .inr ?_⟩ <;> dsimp only
  · rintro k (owns | ⟨_, ⟨⟩⟩)
    · obtain ⟨owns, other⟩ := FinSet.mem_discard.1 owns
      exact absurd (inv.owner_unique k i owns owner) other
    · exact ⟨onJ, by omega⟩
  · exact fun k deep => (h.get_set (.inl owner) (kept deep) ..).trans (h.untouched k (kept deep))
  · intro k l queued
    refine still (h.queued_set (fun l later => h.queued i l (queue ▸ .tail _ later)) k l queued) ?_
    rintro rfl rfl
    exact (List.nodup_cons.1 (queue ▸ inv.nodup k)).1 (by simpa using queued)
  · refine fun r sent fresh => still (h.pending r sent fresh) ?_
    rintro rfl rfl
    exact (inv.pending r sent fresh).2.2.2.1 first
  · exact fun k on low deep =>
      (h.get_set (.inl owner) (kept deep) ..).trans (h.climbed k on low (kept deep))
  · have := h.in_turn; have := h.requests; omega

/-- The request climbs one hop: the node that asks is the highest that it has reached, as those
below have asked already, and so has the root if it is no owner. -/
theorem ask (h : Isolated u route s) (inv : Inv s) (line : Route u route) (away : s.holder i ≠ i)
    (waiting : s.queue i ≠ []) (unasked : s.asked i = false) :
    Isolated u route { s with
      asked := s.asked.set i true
      phase := s.phase.set i .ready
      serial := s.serial.set i (s.serial i + 1)
      sent := s.sent.add ⟨i, s.holder i, s.serial i⟩
      request_sends := s.request_sends + 1 } := by
  obtain ⟨j, queued⟩ := List.exists_mem_of_ne_nil _ waiting
  obtain ⟨-, on, -, reached, unserved⟩ := h.queued i j queued
  obtain ⟨root, isRoot⟩ := inv.has_root
  obtain ⟨onRoot, rootDepth⟩ := h.root root isRoot
  have deep : s.privilege_sends < depth p i := Decidable.byContradiction fun _ => by
    obtain rfl := line.unique root onRoot i on (by omega)
    obtain owner | ⟨source, flying⟩ := isRoot
    · exact away ((inv.holder_self root).2 owner)
    · simpa [unasked] using inv.flying root source flying
  have highest : ¬depth p u - s.request_sends < depth p i := fun low => by
    simpa [unasked] using h.climbed i on low deep
  have := (line.range root onRoot).1
  obtain ⟨onNext, shallower⟩ := line.next i on (by omega)
  have still {k l} (wants : Wants u route s.request_sends s.privilege_sends l k) :
      Wants u route (s.request_sends + 1) s.privilege_sends l k :=
    { wants with reached := by have := wants.reached; omega }
  refine ⟨h.root, h.untouched, fun k l queued => still (h.queued k l queued), ?_, ?_, ?_, ?_⟩ <;>
    dsimp only
  · intro r sent fresh
    obtain rfl | sent := FinSet.mem_add.1 sent
    · simp only [h.untouched i deep]
      exact ⟨on, onNext, .inr shallower, by omega, by omega⟩
    · exact still (h.pending r sent fresh)
  · intro k onK low deep
    by_cases same : k = i
    · simp [same]
    · have := mt (line.unique k onK i on) same
      simpa [same] using h.climbed k onK (by omega) deep
  · have := h.requests; omega
  · have := h.in_turn; omega

theorem step (h : Isolated u route s) (inv : Inv s) (line : Route u route) (step : Step s a t)
    (alone : ∀ i, a = .request i → i = u) : Isolated u route t := by
  cases step with
  | request i =>
    obtain rfl := alone i rfl
    obtain ⟨root, isRoot⟩ := inv.has_root
    obtain ⟨on, rootDepth⟩ := h.root root isRoot
    have wants : Wants i route s.request_sends s.privilege_sends i i :=
      ⟨line.start, line.start, .inl ⟨rfl, rfl⟩, Int.sub_le_self _ h.requests.1,
        rootDepth ▸ (line.range root on).2⟩
    exact { h with queued := h.queued_append wants }
  | receive r sent fresh =>
    exact { h with
      queued := h.queued_append (h.pending r sent fresh)
      pending := fun r sent fresh => h.pending r sent (not_or.1 (mt FinSet.mem_add.2 fresh)).2 }
  | deliver source i flying =>
    have root : IsRoot s i := .inr ⟨source, flying⟩
    exact { h with
      root := fun k isRoot => h.root k <| by
        obtain rfl | owner : k = i ∨ k ∈ s.owners := by simpa [IsRoot] using isRoot
        · exact root
        · exact .inl owner
      untouched := fun k deep => (h.get_set root deep ..).trans (h.untouched k deep) }
  | enter i rest _ owner _ queue =>
    exact { h with
      untouched := fun k deep => (h.get_set (.inl owner) deep ..).trans (h.untouched k deep)
      queued := h.queued_set fun j later => h.queued i j (queue ▸ .tail _ later)
      climbed := fun k on low deep =>
        (h.get_set (.inl owner) deep ..).trans (h.climbed k on low deep) }
  | pass _ _ _ _ owner _ queue other => exact h.pass inv line owner queue other
  | ask _ _ away waiting unasked => exact h.ask inv line away waiting unasked
  | _ => exact { h with }

end Isolated

theorem isolated_request_message_bound : Claim.isolated_request_message_bound := by
  intro p tree u s reachable
  obtain ⟨owner, tree⟩ := toward_is_a_tree_iff.1 tree
  obtain ⟨route, line, ends⟩ := tree.route u
  obtain ⟨inv, h⟩ : Inv s ∧ Isolated u route s := by
    induction reachable with
    | initial start => exact initial_iff.1 start ▸ ⟨.initial tree, .initial tree line ends⟩
    | step _ step ih =>
      obtain ⟨allowed, step⟩ := Option.ite_none_right_eq_some.1 step
      refine ⟨ih.1.step (step_iff.1 step), ih.2.step ih.1 line (step_iff.1 step) ?_⟩
      rintro i rfl
      exact of_decide_eq_true allowed
  refine decide_eq_true (Decidable.not_or_of_imp fun inside => ?_)
  have arrived := (h.root u (.inl (inv.in_cs_owner u (of_decide_eq_true inside)))).2
  exact ⟨by have := h.in_turn; have := h.requests; omega, arrived.symm⟩

end Raymond
