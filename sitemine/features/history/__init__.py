"""One page over time."""
