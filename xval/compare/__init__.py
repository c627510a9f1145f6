"""Hand-written models: checking them, and holding them against a spec."""
