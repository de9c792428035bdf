"""Search the stored pages."""
