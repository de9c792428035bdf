"""One row for each URL."""
