"""Pages that repeat each other."""
