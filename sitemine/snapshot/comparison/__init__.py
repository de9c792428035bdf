"""Compare a snapshot with those before it. `compare.compare` is the way in."""
