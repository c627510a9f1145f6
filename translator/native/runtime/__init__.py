"""What compiled specs call, in low-level Python. None of it depends on the spec."""
