import Raymond.Generated.Claims

/-! The claims that Python cannot say. -/

namespace Raymond
open Xval

/-- A simple graph on `n` nodes. -/
structure Graph (n : Nat) where
  Adjacent : Fin n → Fin n → Prop
  symm : ∀ {u v}, Adjacent u v → Adjacent v u
  irrefl : ∀ u, ¬Adjacent u u

namespace Graph

/-- `g.Walk u path v`: `path` lists the nodes of a walk from `u` to `v`, both ends included. -/
inductive Walk {n : Nat} (g : Graph n) : Fin n → List (Fin n) → Fin n → Prop
  | single (u) : Walk g u [u] u
  | cons {u v path w} : g.Adjacent u v → Walk g v path w → Walk g u (u :: path) w

def Connected {n : Nat} (g : Graph n) : Prop := ∀ u v, ∃ path, g.Walk u path v

/-- No walk through three or more nodes, all different, ends next to where it began. -/
def Acyclic {n : Nat} (g : Graph n) : Prop :=
  ¬∃ u path v, g.Walk u path v ∧ path.Nodup ∧ 3 ≤ path.length ∧ g.Adjacent v u

/-- A shortest walk from `u` to `v` has that many edges. -/
def Distance {n : Nat} (g : Graph n) (u v : Fin n) (edges : Nat) : Prop :=
  (∃ path, g.Walk u path v ∧ path.length = edges + 1) ∧
    ∀ path, g.Walk u path v → edges + 1 ≤ path.length

end Graph

/-- Every connected acyclic graph and choice of owner has its toward. -/
def Claim.tree_initialization_exists : Prop :=
  ∀ (n : Nat) (g : Graph n), g.Connected → g.Acyclic → ∀ (owner : Fin n) (budget : Option Int),
    ∃ toward : Table n (Fin n),
      let p : Params := { nodes := n, toward, budget, nodes_ne_zero := Nat.ne_of_gt owner.pos }
      toward_is_a_tree p ∧ toward owner = owner ∧ ∀ u v, adjacent p u v ↔ g.Adjacent u v

/-- The spec's machine, but `owner` starts with the privilege, wherever the pointers lead. -/
def ownedBy (p : Params) (owner : Fin p.nodes) : Machine (State p) (Action p) :=
  { machine p with
    initial := (machine p).initial.map fun s => { s with owners := FinSet.add ∅ owner } }

/-- Owners plus flights number exactly one, from any first owner and pointers, tree or not. -/
def Claim.privilege_conservation_for_any_pointers : Prop :=
  ∀ p owner, (ownedBy p owner).Invariant fun s => Holds.privilege_conservation_invariant s

/-- No two nodes are in the critical section, from any first owner and pointers, tree or not. -/
def Claim.mutual_exclusion_for_any_pointers : Prop :=
  ∀ p owner, (ownedBy p owner).Invariant fun s => Holds.mutual_exclusion_safety s

/-- If only `u` ever requests, requests and transfers each number the edges of a shortest walk from
`u` to the first owner. -/
def Claim.isolated_cost_is_graph_distance : Prop :=
  ∀ p : Params, toward_is_a_tree p →
    ∀ g : Graph p.nodes, (∀ u v, adjacent p u v ↔ g.Adjacent u v) →
      ∀ owner u, p.toward owner = owner →
        ((machine p).only (Allowed.isolated_request_message_bound u)).Invariant fun s =>
          in_cs s u → ∃ edges : Nat,
            g.Distance u owner edges ∧ s.request_sends = edges ∧ s.privilege_sends = edges

/-- On any tree, some run meets all three contracts and serves a client. -/
def Claim.contracts_satisfiable : Prop :=
  ∀ p : Params, toward_is_a_tree p → (∀ limit, p.budget = some limit → 0 < limit) →
    ∃ run : Run (machine p), ReliableDelivery run ∧ WeakFairness run ∧ FiniteCS run ∧
      ∃ k i, in_cs (run.state k) i

end Raymond
