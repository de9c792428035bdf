"""Requests, responses and failures, between Scrapy's types and ours."""
