from typing import Any, Self

from scrapy.crawler import Crawler

from sitemine import signals
from sitemine.items import PageItem
from sitemine.store.crawl.writer import SnapshotWriter


class StorePipeline:
    """Hand each page to the writer of its site's snapshot, which commits in batches."""

    def __init__(self) -> None:
        self._writers: dict[str, SnapshotWriter] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = cls()
        crawler.signals.connect(pipeline.open_snapshot, signals.snapshot_opened)
        crawler.signals.connect(pipeline.close_snapshot, signals.snapshot_closed)
        return pipeline

    def open_snapshot(self, site: str, writer: SnapshotWriter) -> None:
        self._writers[site] = writer

    def close_snapshot(self, site: str) -> None:
        self._writers.pop(site, None)

    def process_item(self, item: Any) -> Any:
        # A page from `scrapy parse` belongs to no snapshot.
        if isinstance(item, PageItem) and (writer := self._writers.get(item.site)):
            writer.add_page(item)
        return item
