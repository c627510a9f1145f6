/-! Nothing imports this module, and no test names it. -/

axiom forgotten : False
