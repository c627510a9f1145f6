"""The front end: from a spec's Python to its IR."""
