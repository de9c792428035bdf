"""Finish a crawl with what depends on all its pages, and read a finished one."""
