"""Crawl a site into SQLite and learn what is in it. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sitemine.errors import SitemineError
from sitemine.version import __version__

if TYPE_CHECKING:
    from sitemine.api import crawl, open

__all__ = ["SitemineError", "__version__", "crawl", "open"]


def __getattr__(name: str) -> Any:
    # Lazy, so that the command line and Scrapy's settings do not wait for numpy and SQLAlchemy.
    if name in __all__:
        return getattr(import_module("sitemine.api"), name)
    raise AttributeError(f"module 'sitemine' has no attribute {name!r}")
