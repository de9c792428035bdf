"""A site's topics."""
