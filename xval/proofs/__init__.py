"""The Lean stage: building proofs, and what they are evidence for."""
