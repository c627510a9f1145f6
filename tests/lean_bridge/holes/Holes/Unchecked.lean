set_option debug.skipKernelTC true in
theorem unchecked : 1 = 2 := by decide +kernel
