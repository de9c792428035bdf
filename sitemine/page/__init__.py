"""From bytes to a parsed page, and from a page to Markdown."""
