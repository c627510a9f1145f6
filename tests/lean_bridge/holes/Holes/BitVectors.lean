import Std.Tactic.BVDecide

theorem by_bv_decide (x y : BitVec 2) : x &&& y ≤ x := by bv_decide
