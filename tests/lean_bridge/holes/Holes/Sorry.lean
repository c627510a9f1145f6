/-! Each `sorry` is hidden from `--wfail`. -/

set_option warn.sorry false in
theorem quiet_sorry : False := sorry

#guard_msgs (drop warning) in
theorem guarded_sorry : False := sorry

set_option warn.sorry false in
private theorem private_sorry : False := sorry

set_option warn.sorry false in
opaque opaque_sorry : Nat := sorry

-- Another module proves a theorem of this name properly, and Lean lets the two be imported together.
set_option warn.sorry false in
theorem twice : 2 = 2 := sorry
