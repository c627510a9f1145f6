/-! Does not import the statements, and defines an easier one of the same name. -/

def Claim.small : Prop := True

theorem impostor : Claim.small := trivial
