"""Saved results, and what users told sitemine about a site."""
