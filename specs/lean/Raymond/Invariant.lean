import Raymond.Steps

/-!
# The inductive invariant

Five groups of facts. `Raymond.Preservation` shows that they hold in every reachable state.
-/

namespace Raymond

variable {p : Params}

/-- The node has the privilege, or the privilege is on its way there. -/
def IsRoot (s : State p) (i : Fin p.nodes) : Prop :=
  i ∈ s.owners ∨ ∃ source, s.flight = some ⟨source, i⟩

/-- There is exactly one privilege, and only its owner can be in the critical section. -/
structure Conserved (s : State p) : Prop where
  has_root : ∃ i, IsRoot s i
  owner_unique : ∀ i j, i ∈ s.owners → j ∈ s.owners → i = j
  owner_no_flight : ∀ i, i ∈ s.owners → s.flight = none
  in_cs_owner : ∀ i, s.mode i = .in_cs → i ∈ s.owners

/-- Moreover, a node knows whether it has the privilege. -/
structure OnePrivilege (s : State p) : Prop extends Conserved s where
  holder_self : ∀ i, s.holder i = i ↔ i ∈ s.owners

/-- Some rank falls along every holder pointer but the root's, so the pointers lead to the root. -/
def Routed (s : State p) : Prop :=
  ∃ rank : Fin p.nodes → Nat, ∀ i, ¬IsRoot s i → rank (s.holder i) < rank i

/-- A node that has asked its holder has one demand there, in one of three stages: a request on its
way, an entry in the holder's queue, or the privilege flying back. There are no other demands. -/
structure Balanced (s : State p) : Prop where
  received_sent : ∀ r, r ∈ s.received → r ∈ s.sent
  serial_lt : ∀ r, r ∈ s.sent → r.serial < s.serial r.sender
  pending_unique : ∀ r r', r ∈ s.sent → r ∉ s.received → r' ∈ s.sent → r' ∉ s.received →
    r.sender = r'.sender → r = r'
  pending : ∀ r, r ∈ s.sent → r ∉ s.received →
    r.sender ≠ r.destination ∧ s.asked r.sender ∧ s.holder r.sender = r.destination ∧
      r.sender ∉ s.queue r.destination ∧ s.flight ≠ some ⟨r.destination, r.sender⟩
  queued : ∀ u v, u ∈ s.queue v → u ≠ v → s.asked u ∧ s.holder u = v ∧ s.flight ≠ some ⟨v, u⟩
  flying : ∀ u v, s.flight = some ⟨v, u⟩ → u ≠ v ∧ s.asked u ∧ s.holder u = v
  demand : ∀ u, s.asked u → s.holder u ≠ u →
    (∃ r, r ∈ s.sent ∧ r ∉ s.received ∧ r.sender = u) ∨
      u ∈ s.queue (s.holder u) ∨ s.flight = some ⟨s.holder u, u⟩
  self_queued : ∀ u, u ∈ s.queue u ↔ s.mode u = .requesting
  nodup : ∀ v, (s.queue v).Nodup

/-- A node with a queue has acted on it, or has the handler that will do so still to run. -/
structure Attentive (s : State p) : Prop where
  will_assign : ∀ i, i ∈ s.owners → s.mode i ≠ .in_cs → s.queue i ≠ [] → s.phase i = .assign
  has_asked : ∀ i, s.holder i ≠ i → s.queue i ≠ [] → s.phase i = .ready → s.asked i

/-- The nodes are neighbours in the tree. -/
def Edge (p : Params) (u v : Fin p.nodes) : Prop := u ≠ v ∧ (p.toward u = v ∨ p.toward v = u)

/-- Pointers and requests follow the tree. -/
structure OnEdges (s : State p) : Prop where
  holder_edge : ∀ u, s.holder u ≠ u → Edge p u (s.holder u)
  sent_edge : ∀ r, r ∈ s.sent → Edge p r.sender r.destination

structure Inv (s : State p) : Prop extends OnePrivilege s, Balanced s, Attentive s, OnEdges s where
  routed : Routed s

end Raymond
