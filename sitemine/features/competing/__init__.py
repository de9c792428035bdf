"""Different pages that answer the same need."""
