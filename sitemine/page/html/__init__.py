"""Read HTML: the tree, and the walk over it that gathers blocks and links."""
