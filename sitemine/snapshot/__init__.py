"""What is settled when a crawl ends, because it depends on all the pages."""
