from collections import defaultdict
from typing import Any, Self

from scrapy.crawler import Crawler

from sitemine import config, signals
from sitemine.items import Note, PageItem
from sitemine.page.document import Document
from sitemine.page.soft_404 import says_not_found
from sitemine.urls.dust import DustRules


class DustPipeline:
    """Take dust parameters off a page's links, and mark a page that repeats an earlier one.

    The frontier applies the rules for hosts and file types, to sitemaps and redirects too.
    """

    def __init__(self, rules: DustRules) -> None:
        self._rules = rules
        self._first_urls: defaultdict[str, dict[bytes, str]] = defaultdict(dict)
        """For each site, the first URL that had each fingerprint."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = cls(config.dust_rules(crawler.settings))
        crawler.signals.connect(pipeline._forget, signals.snapshot_closed)
        return pipeline

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            item.parsed.remove_dust(self._rules)
            item.links = list(item.parsed.targets)
            item.redirect_to = item.parsed.redirect_to
            item.canonical = item.canonical and self._rules.clean(item.canonical)
            if page := item.parsed.page:
                self._mark(item, page)
        return item

    def _mark(self, item: PageItem, page: Document) -> None:
        # Marked, not dropped: links to a duplicate count for its original, and auditors want both.
        url = item.parsed.url
        first = self._first_urls[item.site].setdefault(page.fingerprint, url)
        item.duplicate_of = first if first != url else None
        if (
            item.depth != 0
            and page.markup
            and says_not_found(url, page.title, page.blocks, lambda: page.main_text)
        ):
            item.note = Note.SOFT_404.value

    def _forget(self, site: str) -> None:
        self._first_urls.pop(site, None)
