"""The main text of pages, or a copy of a site, for other programs."""
