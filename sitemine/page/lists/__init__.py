"""What list extraction reads of a page, which is too much to gather for every page of a crawl."""
