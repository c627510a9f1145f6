"""The explorer: a breadth-first search, in machine code, of a spec compiled by `translator.native`."""
