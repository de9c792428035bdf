"""Top-k lists."""
