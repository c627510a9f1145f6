import RicartAgrawala.Steps

/-! # Priority is a strict total order -/

namespace RicartAgrawala

variable {a b c : Request n}

theorem Earlier.asymm (h : Earlier a b) : ¬Earlier b a := by
  unfold Earlier at *
  omega

theorem Earlier.trans (first : Earlier a b) (second : Earlier b c) : Earlier a c := by
  unfold Earlier at *
  omega

theorem Earlier.trichotomy (a b : Request n) : Earlier a b ∨ a = b ∨ Earlier b a := by
  cases a; cases b
  simp only [Earlier, Request.mk.injEq]
  omega

theorem priority_irreflexive : Claim.priority_irreflexive := fun _ _ =>
  decide_eq_true fun h => (request_less_iff.1 h).asymm (request_less_iff.1 h)

theorem priority_asymmetric : Claim.priority_asymmetric := fun _ _ _ =>
  decide_eq_true fun ⟨ab, ba⟩ => (request_less_iff.1 ab).asymm (request_less_iff.1 ba)

theorem priority_transitive : Claim.priority_transitive := fun _ _ _ _ =>
  decide_eq_true <| Decidable.not_or_of_imp fun ⟨ab, bc⟩ =>
    request_less_iff.2 ((request_less_iff.1 ab).trans (request_less_iff.1 bc))

theorem priority_trichotomy : Claim.priority_trichotomy := fun _ a b =>
  decide_eq_true <| by simpa only [request_less_iff] using Earlier.trichotomy a b

end RicartAgrawala
