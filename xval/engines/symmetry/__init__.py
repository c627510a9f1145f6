"""Renumberings of the nodes that change nothing about a machine.

States that they turn into one another form an *orbit*, and a search need store only one of each.
"""
