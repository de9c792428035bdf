"""Name the section of some pages, without building a map."""

from collections.abc import Collection

from sitemine.features.map.run import saved_map
from sitemine.snapshot.opening import open_snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import snapshot
from sitemine_analysis.pages import SHOWN_ROLES, Page
from sitemine_analysis.sitemap.top_sections import Guide, TopSection, top_sections_in_map


def top_sections_of(
    database: Database, crawl: Crawl, urls: Collection[str]
) -> dict[str, TopSection]:
    """From the saved map, if there is one."""
    if not urls:
        return {}
    if saved := saved_map(database, crawl):
        return top_sections_in_map(saved.root, urls)
    with open_snapshot(database, crawl) as reader:
        originals = {fetch.url: fetch for fetch in reader.originals}

        def read(url: str) -> Page | None:
            if url not in originals:
                return None
            [stored] = reader.contents([originals[url]])
            return reader.page(*stored, snapshot.links_of)

        shown = [url for url, fetch in originals.items() if fetch.role in SHOWN_ROLES]
        return Guide(shown, reader.home, read).top_sections_of(urls)
