"""Sets what setsight says against a known truth."""
