"""Specs of models that TLC users know, each with the states of its module in tlaplus/Examples."""
