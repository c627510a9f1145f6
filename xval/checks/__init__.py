"""Judging the claims of one instance, or the scenarios of one spec."""
