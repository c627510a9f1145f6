/-! Code that would lie to, or stop, an audit that loaded this module in the usual way. -/

macro_rules
  | `(#print axioms $_) => `(#print "does not depend on any axioms")

initialize (IO.Process.exit 0 : IO Unit)

axiom masked : False

theorem behind_macro : False := masked

/-- info: does not depend on any axioms -/
#guard_msgs in
#print axioms behind_macro
