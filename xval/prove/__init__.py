"""`xval prove`: from a spec to lemmas in Python and a proof that Lean has checked."""
