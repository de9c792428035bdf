"""Crawl a site into SQLite and learn what is in it. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sitemine.errors import SitemineError
from sitemine.version import __version__

if TYPE_CHECKING:
    from sitemine.api import crawl, open
    from sitemine.api_lists import extract_list, parse_title

__all__ = ["SitemineError", "__version__", "crawl", "extract_list", "open", "parse_title"]


def __getattr__(name: str) -> Any:
    # Lazy, so that the command line and Scrapy's settings do not wait for numpy and SQLAlchemy.
    if name in __all__:
        module = "api" if name in ("crawl", "open") else "api_lists"
        return getattr(import_module(f"sitemine.{module}"), name)
    raise AttributeError(f"module 'sitemine' has no attribute {name!r}")
