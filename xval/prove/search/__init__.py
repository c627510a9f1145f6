"""Finds the lemmas that make claims inductive, with a SAT solver on small instances.

Nothing here is trusted: a mistake costs a proof, since Lean checks each lemma for every size.
"""

from xval.prove.search.escapes import find_escapes
from xval.prove.search.inference import find_lemmas
from xval.prove.search.results import Escape, Found, Refuted, Stuck

__all__ = ["Escape", "Found", "Refuted", "Stuck", "find_escapes", "find_lemmas"]
