"""The corpus without its boilerplate, a page at a time."""

import json
from collections.abc import Iterator

from sitemine.crawling.finish import site_template
from sitemine.operations.sites import choose_crawls
from sitemine.report.corpus import ExportedPage
from sitemine.store import snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database


def exported_pages(database: Database, site: str | None) -> Iterator[ExportedPage]:
    chosen = choose_crawls(database, site)
    return (page for crawl in chosen for page in _pages(database, crawl))


def _pages(database: Database, crawl: Crawl) -> Iterator[ExportedPage]:
    with database.read() as connection:
        originals = [
            v for v in snapshot.visits(connection, crawl.id) if v.is_page and not v.duplicate_of_id
        ]
        template = site_template(connection, originals)
        for visit, content in snapshot.contents(connection, originals):
            furniture = template.find(content.blocks)
            yield ExportedPage(
                url=visit.url,
                title=content.title,
                description=content.description,
                keywords=content.keywords,
                lang=content.lang,
                depth=visit.depth,
                robots=json.loads(visit.robots),
                blocks=[block for at, block in enumerate(content.blocks) if at not in furniture],
            )
