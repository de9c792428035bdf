"""Recognise a page that stands in the way of the content."""
