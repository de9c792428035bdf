"""What to do about a site's content: pages that compete, links to add, and gaps."""
