"""A snapshot's pages, with their bodies, links and roles."""
