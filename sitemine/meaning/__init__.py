"""The sentence-embedding model. `stored.StoredMeaning` is the way in."""
