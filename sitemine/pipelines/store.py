from collections.abc import Mapping
from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitemine.frontier.queue import Frontier
from sitemine.items import PageItem


class StorePipeline:
    """Save each page through its site's frontier.

    A page, its links, the URLs that it adds and its done mark then commit together, in batches.
    """

    def __init__(self, frontiers: Mapping[str, Frontier]) -> None:
        self._frontiers = frontiers

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        frontiers = getattr(crawler.spider, "frontiers", None)
        if frontiers is None:
            raise NotConfigured("the spider has no frontier to store pages through")
        return cls(frontiers)

    def process_item(self, item: PageItem) -> PageItem:
        self._frontiers[item.site].record(item)
        return item
