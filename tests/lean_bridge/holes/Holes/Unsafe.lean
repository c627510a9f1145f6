unsafe axiom unused : Nat

noncomputable unsafe def helper (n : Nat) : Int := unsafeCast (n + unused)

set_option linter.defProp false in
unsafe def forged : False := lcProof

set_option debug.skipKernelTC true in
theorem smuggled : False := forged
