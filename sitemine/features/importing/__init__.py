"""Store pages from files."""
