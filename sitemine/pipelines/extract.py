from collections.abc import Mapping
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitemine import config
from sitemine.items import PageItem
from sitemine.output.terminal import say
from sitemine.page.extraction import extract


class ExtractPipeline:
    """Fill `item.extracted` with what the selectors of `--extract` match."""

    def __init__(self, xpaths: Mapping[str, str]) -> None:
        self._xpaths = xpaths
        self._failed: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (xpaths := config.extracted_fields(crawler.settings)):
            raise NotConfigured
        return cls(xpaths)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem) and item.parsed.html_page:
            for name, xpath in self._xpaths.items():
                try:
                    item.extracted[name] = extract(item.selector, xpath)
                except ValueError as error:
                    # A selector that fails on one page must not cost the page.
                    if name not in self._failed:
                        self._failed.add(name)
                        say(f"The selector of {name} failed on {item.url}: {error}")
        return item
