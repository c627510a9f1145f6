"""The explorer: a breadth-first search of a spec that `translator.native` has compiled."""
