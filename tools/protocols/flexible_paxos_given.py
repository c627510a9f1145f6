"""Lemmas for Flexible Paxos: those of Paxos, read with its quorums."""

from basic_paxos_given import BasicPaxosGiven
from flexible_paxos import FlexiblePaxos


class FlexiblePaxosGiven(FlexiblePaxos, BasicPaxosGiven):
    pass
