# Found by xval prove, which starts from this file and rewrites it.
"""What is true of every reachable state, and lets Lean prove the claims below."""

from paxos import Paxos

# `xval run` fails if one of these loses its proof.
PROVED = [
    "agreement",
    "later_proposals_keep_the_choice",
    "proposals_are_in_range",
    "one_proposal_per_ballot",
    "accepted_was_proposed",
    "last_was_accepted",
    "last_is_the_latest",
    "promises_are_remembered",
    "reported_was_accepted",
    "reported_is_the_latest",
    "other_values_are_ruled_out",
    "no_step_raises",
]
# Tells whether the spec has changed since.
STAMP = "eb5b41112714cdc8"


class PaxosLemmas(Paxos):
    """No lemma is needed."""
