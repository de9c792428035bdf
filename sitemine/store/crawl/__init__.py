"""What a running crawl reads and writes."""
