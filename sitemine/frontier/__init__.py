"""Which URLs a crawl fetches, in what order, and what became of each."""
