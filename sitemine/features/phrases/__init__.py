"""The phrases that pages share, from a Document Index Graph."""
