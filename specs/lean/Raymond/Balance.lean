import Raymond.Invariant

/-!
# Every step keeps the requests in balance

`ask` makes a demand, `receive` and `pass` move it to its next stage, and `deliver` ends it. No
other demand is disturbed, since a node changes `holder` and `asked` only when it has none.
-/

namespace Raymond
open Xval

variable {p : Params} {s t : State p} {a : Action p} {i j u v : Fin p.nodes}
  {queue : Table p.nodes (List (Fin p.nodes))} {rest : List (Fin p.nodes)}

theorem mem_push : u ∈ (queue.set i (queue i ++ [j])) v ↔ u ∈ queue v ∨ u = j ∧ v = i := by
  by_cases same : v = i <;> simp [same]

theorem mem_pop (head : queue i = j :: rest) (nodup : (queue i).Nodup) :
    u ∈ (queue.set i rest) v ↔ u ∈ queue v ∧ ¬(u = j ∧ v = i) := by
  have once := (List.nodup_cons.1 (head ▸ nodup)).1
  by_cases same : v = i
  · by_cases first : u = j <;> simp [same, head, first, once]
  · simp [same]

namespace Balanced

theorem nodup_set (h : Balanced s) (nodup : rest.Nodup) (v) : ((s.queue.set i rest) v).Nodup := by
  rw [Table.get_set]
  split
  · exact nodup
  · exact h.nodup v

theorem nodup_push (h : Balanced s) (new : j ∉ s.queue i) :
    ∀ v, ((s.queue.set i (s.queue i ++ [j])) v).Nodup :=
  h.nodup_set ((List.perm_append_singleton ..).nodup_iff.2 (List.nodup_cons.2 ⟨new, h.nodup i⟩))

theorem nodup_pop (h : Balanced s) (head : s.queue i = j :: rest) :
    ∀ v, ((s.queue.set i rest) v).Nodup :=
  h.nodup_set (List.nodup_cons.1 (head ▸ h.nodup i)).2

theorem request (h : Balanced s) (step : Step s (.request i) t) : Balanced t := by
  cases step with | request _ idle
  have foreign {u v} (other : u ≠ v) :
      u ∈ (s.queue.set i (s.queue i ++ [i])) v ↔ u ∈ s.queue v :=
    mem_push.trans (or_iff_left fun both => other (both.1.trans both.2.symm))
  exact { h with
    pending := fun r sent fresh =>
      have ⟨other, asked, points, unqueued, grounded⟩ := h.pending r sent fresh
      ⟨other, asked, points, mt (foreign other).1 unqueued, grounded⟩
    queued := fun u v queued other => h.queued u v ((foreign other).1 queued) other
    demand := fun u asked away =>
      (h.demand u asked away).imp_right (.imp_left (foreign away.symm).2)
    self_queued := fun u => by by_cases same : u = i <;> simp [same, h.self_queued]
    nodup := h.nodup_push (by simp [h.self_queued, idle]) }

theorem receive {r} (h : Balanced s) (step : Step s (.receive r) t) : Balanced t := by
  cases step with | receive _ sent fresh
  obtain ⟨other, asked, points, unqueued, grounded⟩ := h.pending r sent fresh
  have older {r'} (fresh' : r' ∉ s.received.add r) : r' ≠ r ∧ r' ∉ s.received :=
    not_or.1 (mt FinSet.mem_add.2 fresh')
  refine { h with
    received_sent := fun r' received =>
      (FinSet.mem_add.1 received).elim (· ▸ sent) (h.received_sent r')
    pending_unique := fun r₁ r₂ sent₁ fresh₁ sent₂ fresh₂ =>
      h.pending_unique r₁ r₂ sent₁ (older fresh₁).2 sent₂ (older fresh₂).2
    pending := fun r' sent' fresh' => ?pending
    queued := fun u v queued => ?queued
    demand := fun u asked away => ?demand
    self_queued := fun u => .trans
      (mem_push.trans (or_iff_left fun both => other (both.1.symm.trans both.2))) (h.self_queued u)
    nodup := h.nodup_push unqueued }
  case pending =>
    obtain ⟨another, fresh'⟩ := older fresh'
    obtain ⟨other, asked, points, unqueued, grounded⟩ := h.pending r' sent' fresh'
    refine ⟨other, asked, points, fun queued => (mem_push.1 queued).elim unqueued ?_, grounded⟩
    exact fun both => another (h.pending_unique r' r sent' fresh' sent fresh both.1)
  case queued =>
    obtain queued | ⟨rfl, rfl⟩ := mem_push.1 queued
    · exact h.queued u v queued
    · exact fun _ => ⟨asked, points, grounded⟩
  case demand =>
    obtain ⟨r', sent', fresh', rfl⟩ | later := h.demand u asked away
    · obtain rfl | another := Decidable.em (r' = r)
      · exact .inr (.inl (mem_push.2 (.inr ⟨rfl, points⟩)))
      · exact .inl ⟨r', sent', mt FinSet.mem_add.1 (not_or.2 ⟨another, fresh'⟩), rfl⟩
    · exact .inr (later.imp_left fun queued => mem_push.2 (.inl queued))

theorem deliver (h : Balanced s) (step : Step s .deliver t) : Balanced t := by
  cases step with | deliver source i flying
  have answered {v} (points : s.holder i = v) : s.flight = some ⟨v, i⟩ :=
    points ▸ (h.flying i source flying).2.2 ▸ flying
  have keeps {u v} (points : s.holder u = v) (grounded : s.flight ≠ some ⟨v, u⟩) :
      (s.holder.set i i) u = v :=
    (Table.get_set_of_ne fun same : u = i => grounded (same ▸ answered (same ▸ points))).trans
      points
  refine { h with
    pending := fun r sent fresh =>
      have ⟨other, asked, points, unqueued, grounded⟩ := h.pending r sent fresh
      ⟨other, asked, keeps points grounded, unqueued, nofun⟩
    queued := fun u v queued other =>
      have ⟨asked, points, grounded⟩ := h.queued u v queued other
      ⟨asked, keeps points grounded, nofun⟩
    flying := nofun
    demand := fun u => ?_ }
  by_cases same : u = i
  · simp [same]
  · simpa [same, flying, Ne.symm same] using h.demand u

/-- What `enter` and `pass` share. The owner `i` has no demand, so it may reset itself. The head `j`
of its queue is served: at once if it is `i`, or else by a flight. -/
theorem serve (h : Balanced s) (self : s.holder i = i) (grounded : s.flight = none)
    (head : s.queue i = j :: rest) {mode flight}
    (flight_iff : ∀ u v, flight = some ⟨v, u⟩ ↔ u ≠ v ∧ u = j ∧ v = i)
    (mode_iff : ∀ u, mode.get u = .requesting ↔ s.mode u = .requesting ∧ ¬(u = j ∧ u = i)) :
    Balanced { s with
      mode, flight
      holder := s.holder.set i j
      queue := s.queue.set i rest
      asked := s.asked.set i false } := by
  have popped {u v} := mem_pop (u := u) (v := v) head (h.nodup i)
  have first : j ∈ s.queue i := head ▸ .head _
  have keeps {u v} (other : u ≠ v) (asked : s.asked u) (points : s.holder u = v) :
      (s.asked.set i false) u ∧ (s.holder.set i j) u = v := by
    have : u ≠ i := by rintro rfl; exact other (self.symm.trans points)
    simp [this, asked, points]
  refine { h with
    pending := fun r sent fresh => ?pending
    queued := fun u v queued other => ?queued
    flying := fun u v flying => ?flying
    demand := fun u => ?demand
    self_queued := fun u => by simp only [popped, mode_iff, h.self_queued]
    nodup := h.nodup_pop head }
  case pending =>
    obtain ⟨other, asked, points, unqueued, -⟩ := h.pending r sent fresh
    obtain ⟨asked, points⟩ := keeps other asked points
    refine ⟨other, asked, points, fun queued => unqueued (popped.1 queued).1, fun flying => ?_⟩
    obtain ⟨-, rfl, rfl⟩ := (flight_iff ..).1 flying
    exact unqueued first
  case queued =>
    obtain ⟨queued, later⟩ := popped.1 queued
    obtain ⟨asked, points, -⟩ := h.queued u v queued other
    obtain ⟨asked, points⟩ := keeps other asked points
    exact ⟨asked, points, fun flying => later ((flight_iff ..).1 flying).2⟩
  case flying =>
    obtain ⟨other, rfl, rfl⟩ := (flight_iff ..).1 flying
    obtain ⟨asked, points, -⟩ := h.queued u v first other
    exact ⟨other, keeps other asked points⟩
  case demand =>
    by_cases same : u = i
    · simp [same]
    simp only [Table.get_set_of_ne same, popped, flight_iff]
    refine fun asked away => (h.demand u asked away).imp_right fun later => ?_
    have queued := later.resolve_right (by simp [grounded])
    exact (Decidable.em _).symm.imp (⟨queued, ·⟩) (⟨away.symm, ·⟩)

theorem assign (h : Balanced s) (one : OnePrivilege s) (step : Step s (.assign i) t) :
    Balanced t := by
  cases step with
  | enter _ rest _ owner _ head =>
    have grounded := one.owner_no_flight i owner
    exact { h.serve ((one.holder_self i).2 owner) grounded head
      (mode := s.mode.set i .in_cs) (flight := s.flight)
      (fun u v => grounded ▸ ⟨nofun, fun ⟨other, hu, hv⟩ => absurd (hu.trans hv.symm) other⟩)
      (fun u => by by_cases same : u = i <;> simp [same]) with }
  | pass _ j rest _ owner _ head other =>
    exact { h.serve ((one.holder_self i).2 owner) (one.owner_no_flight i owner) head
      (mode := s.mode) (flight := some ⟨i, j⟩)
      (fun u v => ⟨by rintro ⟨⟩; exact ⟨other, rfl, rfl⟩, by rintro ⟨-, rfl, rfl⟩; rfl⟩)
      (fun u => (and_iff_left fun both => other (both.1.symm.trans both.2)).symm) with }
  | skip_assign => exact { h with }

theorem make_request (h : Balanced s) (step : Step s (.make_request i) t) : Balanced t := by
  cases step with
  | skip_ask => exact { h with }
  | ask _ _ away _ unasked =>
    have silent : ¬s.asked i := by simp [unasked]
    have keeps {u} (asked : s.asked u) : (s.asked.set i true) u := by simp [asked]
    refine {
      received_sent := fun r received => FinSet.mem_add.2 (.inr (h.received_sent r received))
      serial_lt := fun r sent => ?serial_lt
      pending_unique := fun r r' sent fresh sent' fresh' same => ?pending_unique
      pending := fun r sent fresh => ?pending
      queued := fun u v queued other => (h.queued u v queued other).imp_left keeps
      flying := fun u v flying => (h.flying u v flying).imp_right (.imp_left keeps)
      demand := fun u asked away => ?demand
      self_queued := h.self_queued
      nodup := h.nodup }
    case serial_lt =>
      obtain rfl | sent := FinSet.mem_add.1 sent
      · simp [Int.lt_succ]
      · have earlier := h.serial_lt r sent
        simp only [Table.get_set]
        split
        next same => exact Int.lt_trans (same ▸ earlier) (Int.lt_succ _)
        next => exact earlier
    case pending_unique =>
      obtain rfl | sent := FinSet.mem_add.1 sent <;> obtain rfl | sent' := FinSet.mem_add.1 sent'
      · rfl
      · exact absurd (h.pending r' sent' fresh').2.1 (same ▸ silent)
      · exact absurd (h.pending r sent fresh).2.1 (same ▸ silent)
      · exact h.pending_unique r r' sent fresh sent' fresh' same
    case pending =>
      obtain rfl | sent := FinSet.mem_add.1 sent
      · exact ⟨away.symm, by simp, rfl, fun queued => silent (h.queued _ _ queued away.symm).1,
          fun flying => silent (h.flying _ _ flying).2.1⟩
      · exact (h.pending r sent fresh).imp_right (.imp_left keeps)
    case demand =>
      by_cases same : u = i
      · have fresh : ⟨i, s.holder i, s.serial i⟩ ∉ s.received :=
          fun old => Int.lt_irrefl _ (h.serial_lt _ (h.received_sent _ old))
        exact .inl ⟨_, FinSet.mem_add.2 (.inl rfl), fresh, same.symm⟩
      · exact (h.demand u ((Table.get_set_of_ne same).symm.trans asked) away).imp_left
          (.imp fun _ => .imp_left fun sent => FinSet.mem_add.2 (.inr sent))

theorem step (h : Balanced s) (one : OnePrivilege s) (step : Step s a t) : Balanced t := by
  cases a with
  | request => exact h.request step
  | receive => exact h.receive step
  | deliver => exact h.deliver step
  | assign => exact h.assign one step
  | make_request => exact h.make_request step
  | leave i =>
    cases step with | leave _ inside
    exact { h with
      self_queued := fun u => by by_cases same : u = i <;> simp [same, h.self_queued, inside] }

end Balanced

end Raymond
