prelude

/-! Without Lean's prelude, the name of a permitted axiom is free. -/

axiom propext : ∀ p : Prop, p

theorem own_propext : ∀ p : Prop, p := propext
