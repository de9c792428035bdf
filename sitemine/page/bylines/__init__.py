"""Who wrote a page, and when it was published."""
