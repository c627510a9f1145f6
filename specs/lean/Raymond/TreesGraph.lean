import Raymond.Statements

/-!
# Orienting a tree

In a connected graph, let each node point one hop nearer to the owner. The edges so used connect
the graph on their own, so any other edge would close a cycle.
-/

namespace Raymond.Graph

variable {n : Nat} {g h : Graph n} {u v w : Fin n} {path : List (Fin n)}

theorem Walk.snoc (walk : g.Walk u path v) (edge : g.Adjacent v w) : g.Walk u (path ++ [w]) w := by
  induction walk with
  | single => exact .cons edge (.single w)
  | cons first _ ih => exact .cons first (ih edge)

theorem Walk.mono (sub : ∀ {u v}, h.Adjacent u v → g.Adjacent u v) (walk : h.Walk u path v) :
    g.Walk u path v := by
  induction walk with
  | single => exact .single _
  | cons first _ ih => exact .cons (sub first) ih

/-- A walk can be joined at any of its nodes. -/
theorem Walk.suffix (walk : g.Walk u path w) (visited : v ∈ path) :
    ∃ rest, rest <:+ path ∧ g.Walk v rest w := by
  induction walk with
  | single => exact ⟨_, List.suffix_rfl, List.mem_singleton.1 visited ▸ .single v⟩
  | cons first walk ih =>
    rcases List.mem_cons.1 visited with rfl | later
    · exact ⟨_, List.suffix_rfl, .cons first walk⟩
    · obtain ⟨rest, suffix, walk⟩ := ih later
      exact ⟨rest, suffix.trans (List.suffix_cons ..), walk⟩

/-- Cutting out its loops leaves a walk that repeats no node. -/
theorem Walk.without_loops (walk : g.Walk u path v) :
    ∃ simple, g.Walk u simple v ∧ simple.Nodup := by
  induction walk with
  | single u => exact ⟨[u], .single u, by simp⟩
  | @cons u _ _ _ first _ ih =>
    obtain ⟨simple, walk, nodup⟩ := ih
    by_cases loop : u ∈ simple
    · obtain ⟨rest, suffix, walk⟩ := walk.suffix loop
      exact ⟨rest, walk, nodup.sublist suffix.sublist⟩
    · exact ⟨u :: simple, .cons first walk, List.nodup_cons.2 ⟨loop, nodup⟩⟩

/-- A connected subgraph of an acyclic graph has all of its edges. -/
theorem Acyclic.edge_of_connected (acyclic : g.Acyclic) (connected : h.Connected)
    (sub : ∀ {u v}, h.Adjacent u v → g.Adjacent u v) (edge : g.Adjacent u v) : h.Adjacent u v := by
  obtain ⟨_, walk⟩ := connected u v
  obtain ⟨simple, walk, nodup⟩ := walk.without_loops
  have short : ¬3 ≤ simple.length := fun long =>
    acyclic ⟨u, simple, v, walk.mono sub, nodup, long, g.symm edge⟩
  rcases walk with _ | ⟨first, _ | ⟨_, rest⟩⟩
  · exact (g.irrefl _ edge).elim
  · exact first
  · cases rest <;> simp at short

/-- The graph that joins each node to the one that it points at. -/
def ofPointers (pointer : Fin n → Fin n) : Graph n where
  Adjacent u v := u ≠ v ∧ (pointer u = v ∨ pointer v = u)
  symm edge := ⟨edge.1.symm, edge.2.symm⟩
  irrefl _ edge := edge.1 rfl

/-- Any two nodes are joined by going down the pointers to the root and up again. -/
theorem ofPointers_connected {pointer : Fin n → Fin n} {root : Fin n} (rank : Fin n → Nat)
    (falls : ∀ u, u ≠ root → rank (pointer u) < rank u) (u v : Fin n) :
    ∃ path, (ofPointers pointer).Walk u path v :=
  have edge (u) (away : u ≠ root) : (ofPointers pointer).Adjacent u (pointer u) :=
    ⟨fun same => Nat.ne_of_gt (falls u away) (congrArg rank same), .inl rfl⟩
  if hu : u ≠ root then
    have ⟨_, walk⟩ := ofPointers_connected rank falls (pointer u) v
    ⟨_, .cons (edge u hu) walk⟩
  else if hv : v ≠ root then
    have ⟨_, walk⟩ := ofPointers_connected rank falls u (pointer v)
    ⟨_, walk.snoc (Graph.symm _ (edge v hv))⟩
  else ⟨[u], (show u = v by omega) ▸ .single u⟩
termination_by rank u + rank v
decreasing_by
  · exact Nat.add_lt_add_right (falls u hu) _
  · exact Nat.add_lt_add_left (falls v hv) _

theorem Walk.shortest {path} (walk : g.Walk u path v) :
    ∃ best, g.Walk u best v ∧ ∀ other, g.Walk u other v → best.length ≤ other.length := by
  by_cases shorter : ∃ other, g.Walk u other v ∧ other.length < path.length
  · obtain ⟨other, walk, _⟩ := shorter
    exact walk.shortest
  · exact ⟨path, walk, fun other walk => Nat.le_of_not_lt fun less => shorter ⟨other, walk, less⟩⟩
termination_by path.length

/-- Each node can point at the next on a shortest walk to the root, whose length is its rank. -/
theorem Connected.exists_pointers (connected : g.Connected) (root : Fin n) :
    ∃ (pointer : Fin n → Fin n) (rank : Fin n → Nat), pointer root = root ∧
      ∀ u, u ≠ root → g.Adjacent u (pointer u) ∧ rank (pointer u) < rank u := by
  obtain ⟨best, shortest⟩ := Classical.axiomOfChoice fun u =>
    (connected u root).elim fun _ walk => walk.shortest
  have nearer (u) : ∃ v, (u = root → v = root) ∧
      (u ≠ root → g.Adjacent u v ∧ (best v).length < (best u).length) := by
    by_cases here : u = root
    · exact ⟨root, fun _ => rfl, (absurd here ·)⟩
    · have walk := (shortest u).1
      generalize best u = path at walk
      cases walk with
      | single => exact absurd rfl here
      | cons first rest =>
        exact ⟨_, (absurd · here), fun _ => ⟨first, Nat.lt_succ_of_le ((shortest _).2 _ rest)⟩⟩
  obtain ⟨pointer, spec⟩ := Classical.axiomOfChoice nearer
  exact ⟨pointer, fun u => (best u).length, (spec root).1 rfl, fun u => (spec u).2⟩

/-- A tree is the graph of pointers that lead to any chosen root. -/
theorem exists_orientation (connected : g.Connected) (acyclic : g.Acyclic) (root : Fin n) :
    ∃ (pointer : Fin n → Fin n) (rank : Fin n → Nat), pointer root = root ∧
      (∀ u, u ≠ root → rank (pointer u) < rank u) ∧
      ∀ u v, (ofPointers pointer).Adjacent u v ↔ g.Adjacent u v := by
  obtain ⟨pointer, rank, fixed, nearer⟩ := connected.exists_pointers root
  have falls (u) (away : u ≠ root) := (nearer u away).2
  have edge (u) (moves : u ≠ pointer u) : g.Adjacent u (pointer u) :=
    (nearer u fun here => moves (here ▸ fixed.symm)).1
  have sub {u v} : (ofPointers pointer).Adjacent u v → g.Adjacent u v := by
    rintro ⟨different, rfl | rfl⟩
    · exact edge _ different
    · exact g.symm (edge _ different.symm)
  exact ⟨pointer, rank, fixed, falls, fun _ _ =>
    ⟨sub, acyclic.edge_of_connected (ofPointers_connected rank falls) sub⟩⟩

end Raymond.Graph
