"""The ways to run a machine: CPython, the explorer, TLC and Lean."""
