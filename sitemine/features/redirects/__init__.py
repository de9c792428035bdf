"""Redirects for a site that moves."""
