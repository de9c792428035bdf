"""Tell a page's main text from the rest."""
