"""Find the language of each page of a snapshot."""

import sys

from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import derived
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine_analysis.content.selection import Split
from sitemine_analysis.text.detection import choose_languages, find_language


class Languages:
    """`read` each page, in any order, and then `save`."""

    def __init__(self) -> None:
        self._pages: dict[int, tuple[str | None, str]] = {}

    def read(self, fetch: Fetch, content: Content, split: Split) -> None:
        found = find_language(map(content.blocks.__getitem__, split.main), content.lang)
        self._pages[fetch.url_id] = found, sys.intern(content.lang)

    def save(self, connection: Connection, crawl: Crawl) -> None:
        derived.save_column(connection, crawl.id, "language", choose_languages(self._pages).items())
