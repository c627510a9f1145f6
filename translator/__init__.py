"""From a Python spec to a typed IR, and from the IR to each target."""
