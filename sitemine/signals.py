"""Scrapy signals by which components learn of a crawl's snapshots without holding its spider."""

snapshot_opened = object()
"""A site's crawl has begun or resumed. The arguments are `site`, `writer` and `frontier`."""

snapshot_closed = object()
"""No more pages of a site will come. The argument is `site`."""
