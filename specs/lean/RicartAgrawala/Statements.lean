import RicartAgrawala.Generated.Claims

/-! The claims that Python cannot say. Their proofs are in `Witnesses.lean`. -/

namespace RicartAgrawala
open Xval

/-- On two or more nodes, any node can make one request, after which the run idles forever. That run
meets `WeakFairness` and `FiniteCS` and breaks `ReliableDelivery`. The node waits for good, and no
node ever enters. -/
def Claim.withheld_run : Prop :=
  ∀ p : Params, 2 ≤ p.nodes → (∀ limit, p.budget = some limit → 0 < limit) →
    ∀ i : Fin p.nodes, ∃ run : Run (machine p),
      step (run.state 0) (.request i) = some (run.state 1) ∧
      (∀ k, 1 ≤ k → run.state k = run.state 1) ∧
      WeakFairness run ∧ FiniteCS run ∧ ¬ReliableDelivery run ∧
      (∀ k, 1 ≤ k → wanted (run.state k) i) ∧
      ∀ k j, ¬held (run.state k) j

/-- On any number of nodes, some run meets all three contracts and serves a client. -/
def Claim.contracts_satisfiable : Prop :=
  ∀ p : Params, 1 ≤ p.nodes → (∀ limit, p.budget = some limit → 0 < limit) →
    ∃ run : Run (machine p),
      ReliableDelivery run ∧ WeakFairness run ∧ FiniteCS run ∧ ∃ k i, held (run.state k) i

end RicartAgrawala
