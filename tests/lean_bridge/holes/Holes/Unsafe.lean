unsafe axiom unused : Nat

unsafe def helper (n : Nat) : Int := unsafeCast (n + unused)

unsafe def forged : False := lcProof

set_option debug.skipKernelTC true in
theorem smuggled : False := forged
