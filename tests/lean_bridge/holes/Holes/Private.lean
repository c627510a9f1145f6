module

/-! Under the module system, a proof is kept apart from the file that importers read. -/

set_option warn.sorry false in
public theorem in_private_part : False := sorry
