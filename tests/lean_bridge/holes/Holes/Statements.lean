/-! What the other modules are asked to prove. -/

def Claim.positive : Prop := ∀ n : Nat, 0 < n → n ≠ 0

def Claim.small : Prop := ∀ n : Fin 2, n.val < 2
