"""Results as text, JSON, CSV, Markdown and HTML. Nothing here computes a result."""
