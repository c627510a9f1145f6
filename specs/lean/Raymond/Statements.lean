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

end Graph

/-- Every connected acyclic graph and choice of owner has its toward. -/
def Claim.tree_initialization_exists : Prop :=
  ∀ (n : Nat) (g : Graph n), g.Connected → g.Acyclic → ∀ (owner : Fin n) (budget : Option Int),
    ∃ toward : Table n (Fin n),
      let p : Params := { nodes := n, toward, budget, nodes_ne_zero := Nat.ne_of_gt owner.pos }
      toward_is_a_tree p ∧ toward owner = owner ∧ ∀ u v, adjacent p u v ↔ g.Adjacent u v

/-- On any tree, some run meets all three contracts and serves a client. -/
def Claim.contracts_satisfiable : Prop :=
  ∀ p : Params, toward_is_a_tree p → (∀ limit, p.budget = some limit → 0 < limit) →
    ∃ run : Run (machine p), ReliableDelivery run ∧ WeakFairness run ∧ FiniteCS run ∧
      ∃ k i, in_cs (run.state k) i

end Raymond
