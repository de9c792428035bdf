from typing import Any, Self

from scrapy.crawler import Crawler

from sitemine.items import PageItem
from sitemine.page import meta
from sitemine.page.document import Document
from sitemine_analysis.pages import Kind


class MetaTagsPipeline:
    """Fill an item with what its page declares about itself."""

    def __init__(self, *, scores_text: bool = False) -> None:
        """With `scores_text`, the model chooses each item's text at once, which is slower."""
        self._scores_text = scores_text

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(scores_text=bool(crawler.settings.getdict("FEEDS")))

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            item.robots = list(item.parsed.robots)
            if document := item.parsed.document:
                _describe(item, document)
                if self._scores_text:
                    item.text = document.main_text
        return item


def _describe(item: PageItem, document: Document) -> None:
    tags = meta.first_values(document.meta_tags)
    item.meta_tags = list(document.meta_tags)
    item.title = document.title or None
    item.description = document.description or None
    item.keywords = list(document.keywords)
    item.text = document.text
    item.lang = document.lang
    item.h1 = document.h1
    item.author = document.author
    item.published_at = document.published_at
    item.modified_at = document.modified_at
    item.canonical = document.canonical
    item.open_graph = {name[3:]: tags[name] for name in sorted(tags) if name.startswith("og:")}
    item.json_ld = document.json_ld
    item.headings = [
        (int(block.kind[1]), block.text)
        for block in document.blocks
        if block.kind in Kind.HEADINGS and block.text
    ]
