"""Crawl sites into the database."""
