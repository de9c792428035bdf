"""Tell a page that has gone from one that a crawl merely did not reach."""

from collections.abc import Callable

from sitemine.store.crawl import earlier
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages.snapshot import load_fetches


def gone_from(database: Database, crawl: Crawl) -> Callable[[str], bool]:
    """Gives a test for whether a URL of the site is no longer an original page of it."""
    with database.read(crawl) as connection:
        fetched = {fetch.url: fetch.is_original for fetch in load_fetches(connection, crawl.id)}
        unreached = earlier.unreached_urls(connection, crawl.id)

    def is_gone(url: str) -> bool:
        if url in unreached:
            return False
        return not fetched[url] if url in fetched else crawl.is_whole and url.startswith(crawl.site)

    return is_gone
